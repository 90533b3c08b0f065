import type { Benchmark } from "../benchmarks/benchmark.ts";
import { type BenchmarkName, type BenchmarkOptions, loadBenchmark as load } from "../benchmarks/load.ts";
import { examplesView } from "../display/tables.ts";
import { transferProgress } from "../display/transfer.ts";
import { displayAs, inKernel, interruptSignal } from "../output/kernel.ts";
export type { Benchmark, LoaderOptions } from "../benchmarks/benchmark.ts";
export type { FileOptions } from "../benchmarks/files.ts";
export { constraintsMet } from "../benchmarks/graders/ifbench.ts";
export type { BenchmarkName, BenchmarkOptions } from "../benchmarks/load.ts";
export { squadForm } from "../metrics/forms.ts";

/**
 * A public benchmark's task and examples. It is downloaded once, unless `from` names a folder that holds it.
 *
 * ```ts ignore
 * import { loadBenchmark } from "reflectory";
 *
 * const { task, examples } = await loadBenchmark("hotpotqa", { variant: "top-three" });
 * ```
 */
export async function loadBenchmark(name: BenchmarkName, options: BenchmarkOptions = {}): Promise<Benchmark> {
  const signal = inKernel() ? interruptSignal() : undefined;
  const benchmark = await load(name, { progress: transferProgress(), signal, ...options });
  displayAs(benchmark.examples, examplesView);
  return displayAs(benchmark, ({ examples }) => examplesView(examples));
}
