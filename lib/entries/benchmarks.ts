export { constraintsMet } from "../benchmarks/graders/ifbench.ts";

export type { Benchmark, LoaderOptions } from "../benchmarks/benchmark.ts";
export type { FileOptions } from "../benchmarks/files.ts";
export type { BenchmarkName, BenchmarkOptions } from "../benchmarks/load.ts";
