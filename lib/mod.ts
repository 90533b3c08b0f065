/**
 * Reflectory improves a prompt from labelled examples, one visible step at a time, and says whether the gain is real.
 *
 * @module
 */
import { ColumnTable } from "arquero";
import type { Benchmark } from "./benchmarks/benchmark.ts";
import { type BenchmarkName, type BenchmarkOptions, loadBenchmark as fetchBenchmark } from "./benchmarks/load.ts";
import type { Example, Splits } from "./examples/example.ts";
import { type Columns, type ExampleSource, readExamples as read } from "./examples/read.ts";
import { split as splitExamples, type SplitOptions } from "./examples/split.ts";
import { embedded as load, type EmbeddedModel, type EmbeddedOptions } from "./models/embedded.ts";
import { evaluate as score, type Evaluated, type EvaluateOptions } from "./run/evaluate.ts";
import { readFindings, type Rewriting } from "./run/findings.ts";
import type { StudyOptions } from "./run/grid.ts";
import { Journal } from "./run/journal.ts";
import { RunRecord } from "./run/record.ts";
import { StudyRecord } from "./run/recording.ts";
import { type RewritingOptions, runRewriting as experiment } from "./run/rewriting.ts";
import { Run } from "./run/run.ts";
import type { RunOptions } from "./run/setup.ts";
import { Study } from "./run/study.ts";
import { displayAs, inKernel, interruptSignal } from "./views/kernel.ts";
import { screen, transferProgress } from "./views/screen.ts";
import { examplesView, splitsView, tableView } from "./views/tables.ts";

export { multipleChoice } from "./metrics/choice.ts";
export { rankMatch, wasserstein } from "./metrics/distribution.ts";
export { constraintsMet } from "./metrics/ifbench.ts";
export { judge } from "./metrics/judge.ts";
export { labelSet } from "./metrics/labels.ts";
export { mathEquivalence } from "./metrics/math.ts";
export { retrievalAndGeneration } from "./metrics/retrieval.ts";
export { exactMatch, tokenF1 } from "./metrics/text.ts";
export { toolCall } from "./metrics/tools.ts";
export { endpoint } from "./models/endpoint.ts";
export { CapReached } from "./models/meter.ts";
export { bm25 } from "./retrieval/bm25.ts";
export { paretoSearch } from "./search/pareto.ts";
export { strategies } from "./search/strategies.ts";
export { candidateTable, outcomeTable } from "./analysis/tables.ts";
export { correlation, differenceTable, wideTable } from "./analysis/comparisons.ts";
export { powerTable, significanceTable } from "./analysis/power.ts";
export { friedmanTest, rankTable, roundsTable } from "./analysis/ranks.ts";
export { reflectorPaper } from "./analysis/reflector.ts";
export { gainChart, heatmapChart, transferChart } from "./views/gains.ts";
export { radarChart, rankChart } from "./views/ranks.ts";
export { provenance } from "./views/study.ts";
export { afcPaper } from "./analysis/afc.ts";
export { contrastMeans, contrastTable, fateTable, leakTable } from "./analysis/contrasts.ts";
export { rewriteQuestion, rewriteThenAnswer } from "./rewriting/use.ts";
export { alignmentChart, contrastChart, identityChart, violinChart } from "./views/contrasts.ts";
export { authorship } from "./views/rewriting.ts";
export { published } from "./analysis/published.ts";
export { rounded } from "./analysis/rows.ts";
export { resultTable } from "./analysis/results.ts";
export { exportRun } from "./views/report.ts";
export * from "./exports/workflows.ts";
export * from "./exports/baselines.ts";
export * from "./exports/flare.ts";

export type { Example, Input, Splits } from "./examples/example.ts";
export type { Metric, MetricFunction, Score } from "./metrics/metric.ts";
export type { Budget } from "./models/meter.ts";
export type { Message, Model } from "./models/model.ts";
export type { RunEvent } from "./run/screen.ts";
export type { Verdict } from "./run/verdict.ts";
export type { Strategy } from "./search/strategies.ts";
export type { Optimizer } from "./workflow/optimizer.ts";
export type { Step } from "./workflow/step.ts";
export type { Task } from "./workflow/task.ts";
export type { Figure } from "./views/figure.ts";
export type {
  Benchmark,
  BenchmarkName,
  Rewriting,
  RewritingOptions,
  Run,
  RunOptions,
  RunRecord,
  Study,
  StudyOptions,
  StudyRecord,
};

// In a kernel, Interrupt must never cost the user their variables, and any table that a cell ends in should show.
if (inKernel()) {
  interruptSignal();
  displayAs(ColumnTable.prototype, tableView);
}

/**
 * Reads examples from CSV, TSV, JSON, JSON Lines, Parquet or xlsx, from a list of objects, or from an Arquero table.
 *
 * ```ts
 * import { readExamples } from "reflectory";
 *
 * const examples = await readExamples([{ text: "Where is my parcel?", team: "Shipping" }], { input: "text", target: "team" });
 * ```
 */
export async function readExamples(source: ExampleSource, columns: Columns): Promise<Example[]> {
  return displayAs(await read(source, columns), examplesView);
}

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
  const benchmark = await fetchBenchmark(name, { progress: transferProgress(), signal, ...options });
  displayAs(benchmark.examples, examplesView);
  return displayAs(benchmark, ({ examples }) => examplesView(examples));
}

/**
 * Splits examples at random into training, calibration and test: 100/150/150, or thirds of a smaller set. Examples
 * with the same input or `group` stay together, and those that name their `split` go there.
 *
 * ```ts
 * import { split } from "reflectory";
 *
 * const sums = Array.from({ length: 30 }, (_, i) => ({ id: `${i}`, input: `${i} + 1`, target: `${i + 1}` }));
 * const { train, calibration, test } = split(sums, { sizes: [5, 10, 15], seed: 7 });
 * ```
 */
export function split(examples: readonly Example[], options?: SplitOptions): Splits {
  return displayAs(splitExamples(examples, options), splitsView);
}

/**
 * A model that runs on this machine with no key, SmolLM3-3B by default. It is downloaded at the first call.
 *
 * ```ts
 * import { embedded } from "reflectory";
 *
 * const tiny = embedded({ model: "HuggingFaceTB/SmolLM2-135M-Instruct", quantization: "Q8_0" });
 * ```
 */
export function embedded(options: EmbeddedOptions = {}): EmbeddedModel {
  return load({ progress: transferProgress(), ...options });
}

/** Starts a run in a folder, or resumes the one that is there. Nothing is spent until it is asked to work. */
export function openRun(folder: string, options: RunOptions): Promise<Run> {
  return Promise.try(() => Run.open(folder, options, screen));
}

/** Reads a run for analysis, with no model and no key. */
export function loadRun(folder: string): Promise<RunRecord> {
  return Promise.try(() => new RunRecord(Journal.read(folder), screen));
}

/** Starts a grid of runs in a folder, or resumes the one that is there. Nothing is spent until `finish()`. */
export function openStudy(folder: string, options: StudyOptions): Promise<Study> {
  return Promise.try(() => new Study(folder, options, screen));
}

/** Reads a study, or a copy that `save()` wrote, with no model and no key. */
export function loadStudy(folder: string): Promise<StudyRecord> {
  return Promise.try(() => StudyRecord.read(folder, screen));
}

/** Rewrites questions from answer-free context, and has models answer them in every condition. Calling it again resumes it. */
export function runRewriting(folder: string, options: RewritingOptions): Promise<Rewriting> {
  return experiment(folder, options, screen);
}

/** Reads a finished rewriting experiment, or a copy that `save()` wrote, with no model and no key. */
export function loadRewriting(folder: string): Promise<Rewriting> {
  return Promise.try(() => readFindings(folder, screen));
}

/** Scores a task's prompt on some examples, without a search. */
export function evaluate(options: EvaluateOptions): Promise<Evaluated> {
  return score(options, screen);
}
