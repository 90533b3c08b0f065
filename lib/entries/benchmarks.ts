export { constraintsMet } from "../benchmarks/graders/ifbench.ts";
