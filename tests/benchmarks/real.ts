import type { BenchmarkOptions } from "../../lib/benchmarks/load.ts";
import type { BenchmarkName } from "../../lib/mod.ts";

/** The benchmarks that the reference folder has real rows of, and how many examples those make. */
export const REAL: [name: BenchmarkName, options: BenchmarkOptions, examples: number][] = [
  ["2wikimultihopqa", {}, 500],
  ["2wikimultihopqa", { variant: "retrieval" }, 500],
  ["boolq", {}, 3270],
  ["clinc150", {}, 750 + 300 + 450],
  ["goemotions", {}, 43_410 + 5426 + 5427 - 170], // Less the comments that a later split repeats.
  ["hotpotqa", {}, 500],
  ["hotpotqa", { train: true }, 800],
  ["hotpotqa", { variant: "top-three" }, 500],
  ["hotpotqa", { variant: "retrieval" }, 500],
  ["ifbench", {}, 300],
  ["livebench-math", {}, 368],
  ["livebench-math", { variant: "current" }, 182],
  ["livebench-math", { variant: "equivalence" }, 296],
  ["math-500", {}, 500],
  ["medqa", {}, 1273],
  ["musique", {}, 100],
  ["natural-questions", {}, 3610],
  ["olympiadbench", {}, 675],
  ["pubmedqa", {}, 1000],
  ["restaurants-8k", {}, 4099 + 3731 - 123], // Less the training rows that the test set repeats.
  ["squad-v2", {}, 6078],
  ["squad-v2", { variant: "answerable" }, 6078 - 3168],
  ["sst-5", {}, 8544 + 1101 + 2210 - 4],
  ["subj", {}, 10_000],
  ["tau2-bench", {}, 235],
  ["tau2-bench", { variant: "airline" }, 67],
  ["trec", {}, 5452 + 500 - 11],
  ["triviaqa", {}, 1000],
];

/** Such as "hotpotqa top-three". */
export function labelOf(name: string, { variant, train }: BenchmarkOptions): string {
  return [name, variant, train && "train"].filter(Boolean).join(" ");
}
