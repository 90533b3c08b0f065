import { type BenchmarkName, loaderFor } from "../benchmarks/load.ts";
import { loadBenchmark, split, type Splits, type Task } from "../mod.ts";
import { usage, UsageError } from "./command.ts";
import type { Flags } from "./flags.ts";

const OWN_DATA = ["file", "input", "target", "group", "split-column", "blank-targets", "metric"] as const;

/** Checks the flags about a benchmark. If they name one, gives the way to load it, for when all others are checked. */
export function benchmarkOf(
  flags: Flags,
  signal?: AbortSignal,
): (() => Promise<{ task: Task; data: Splits }>) | undefined {
  const { benchmark, from, variant, seed } = flags;
  if (benchmark === undefined) {
    if (from !== undefined || variant !== undefined) throw new UsageError("--from and --variant need --benchmark");
    return undefined;
  }
  const clash = OWN_DATA.find((flag) => flags[flag] !== undefined);
  if (clash) {
    const name = clash === "file" ? "a FILE" : `--${clash}`;
    throw new UsageError(`--benchmark brings its own examples and metric, so it cannot go with ${name}`);
  }
  const { takes } = usage(() => loaderFor(benchmark, { from, variant }));
  return async () => {
    const options = { from, variant, signal, ...takes?.includes("seed") && { seed } };
    const { task, examples } = await loadBenchmark(benchmark as BenchmarkName, options);
    const { train, calibration, test } = split(examples, { sizes: flags.split, seed });
    if (flags.split) return { task, data: { train, calibration, test } };
    // A benchmark's own splits hold thousands, and every candidate is scored on all of calibration.
    const data = { train: train.slice(0, 100), calibration: calibration.slice(0, 150), test: test.slice(0, 150) };
    return { task, data };
  };
}
