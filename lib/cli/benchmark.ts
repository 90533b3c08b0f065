import { type BenchmarkName, loaderFor } from "../benchmarks/load.ts";
import { PAPER } from "../examples/split.ts";
import { loadBenchmark, split } from "../mod.ts";
import { usage } from "./command.ts";
import { FILE_FLAGS, type Material } from "./file.ts";
import { type Flags, refuse } from "./flags.ts";
import { JUDGE_FLAGS } from "./metrics.ts";

/** The benchmark that the flags name. */
export async function fromBenchmark(benchmark: string, flags: Flags, signal?: AbortSignal): Promise<Material> {
  const { from, variant, seed } = flags;
  const clash = (name: string) => `--benchmark brings its own examples and metric, so it cannot go with ${name}`;
  refuse(flags, [...FILE_FLAGS, "metric", ...JUDGE_FLAGS, "known-grade", "known-output", "extend"], clash);
  const { takes } = usage(() => loaderFor(benchmark, { from, variant }));
  const options = { from, variant, signal, ...takes?.includes("seed") && { seed } };
  const { task, examples } = await loadBenchmark(benchmark as BenchmarkName, options);
  const { train, calibration, test } = split(examples, { sizes: flags.split, seed });
  // A benchmark's own splits hold thousands, and every candidate is scored on all of calibration.
  const [a, b, c] = flags.split ? [] : PAPER;
  const data = { train: train.slice(0, a), calibration: calibration.slice(0, b), test: test.slice(0, c) };
  return { name: variant ? `${benchmark}-${variant}` : benchmark, task, splits: [() => data] };
}
