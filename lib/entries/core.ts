/**
 * Reflectory improves a prompt from labelled examples, one visible step at a time, and says whether the gain is real.
 *
 * @module
 */
import { join } from "node:path";
import type { ColumnTable } from "arquero";
import { Run } from "../ablation/run.ts";
import { examplesView, splitsView } from "../display/tables.ts";
import { transferProgress } from "../display/transfer.ts";
import type { Example, Splits } from "../examples/example.ts";
import { type Columns, type ExampleSource, readExamples as read } from "../examples/read.ts";
import { split as splitExamples, type SplitOptions } from "../examples/split.ts";
import { embedded as load, type EmbeddedModel, type EmbeddedOptions } from "../models/embedded.ts";
import { embedder as loadEmbedder, type EmbedderOptions, type LocalEmbedder } from "../models/embedder.ts";
import { displayAs, inKernel, interruptSignal } from "../output/kernel.ts";
import { blueprintOf } from "../program/blueprint.ts";
import { layered as layer, type LayerOptions } from "../program/layered.ts";
import type { Task } from "../program/task.ts";
import { workflow as declare, type WorkflowOptions } from "../program/workflow.ts";
import { check as checkRun, type CheckOptions } from "../run/check.ts";
import { compare as compareSides, type CompareOptions } from "../run/compare.ts";
import type { SideBySide } from "../run/compare/finding.ts";
import {
  evaluate as score,
  type Evaluated,
  type EvaluateOptions,
  headToHead as scoreBoth,
  type HeadToHeadOptions,
} from "../run/evaluate.ts";
import { opening } from "../run/extension.ts";
import { RunRecord } from "../run/record.ts";
import { RUN_OPTIONS, type RunOptions } from "../run/setup.ts";
import { Journal } from "../store/journal.ts";
import type { StudyOptions } from "../study/grid.ts";
import { StudyRecord, type StudyScreen } from "../study/record.ts";
import { Study } from "../study/study.ts";
import { checkOptions } from "../text/options.ts";
import { Terminal } from "../output/terminal.ts";
import { replacing } from "../run/outdated.ts";

export type * from "./core-types.ts";
export { expectedCalls } from "../examples/calls.ts";
export { multipleChoice } from "../metrics/choice.ts";
export { balancedAccuracy, macroF1 } from "../metrics/classes.ts";
export { fields } from "../metrics/fields.ts";
export { rankMatch, wasserstein } from "../metrics/distribution.ts";
export { judge } from "../metrics/judge.ts";
export { labelSet } from "../metrics/labels.ts";
export { mathEquivalence } from "../metrics/math.ts";
export { retrievalAndGeneration } from "../metrics/retrieval.ts";
export { exactMatch, tokenF1 } from "../metrics/text.ts";
export { toolCall } from "../metrics/tools.ts";
export { aiSdk } from "../models/ai-sdk.ts";
export { defineModel } from "../models/define.ts";
export { endpoint } from "../models/endpoint.ts";
export { CapReached } from "../models/meter.ts";
export { ModelError } from "../models/model.ts";
export { relay } from "../models/relay.ts";
export { defineOptimizer } from "../optimizers/define.ts";
export { program } from "../program/app.ts";
export { retrievalWorkflow } from "../program/retrieving.ts";
export { bm25 } from "../retrieval/bm25.ts";
export { embeddings } from "../retrieval/embeddings.ts";
export { SearchFailed } from "../run/barren.ts";

// In a kernel, Interrupt must never cost the user their variables.
if (inKernel()) interruptSignal();

/** The screen brings the charts and the tables with it, so it is loaded when it is first needed. */
async function loadScreen(): Promise<StudyScreen> {
  return (await import("../display/screen.ts")).screen;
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
  return displayAs(await read(source, { notify: (message) => new Terminal().say(message), ...columns }), examplesView);
}

/**
 * Splits examples at random into training, calibration and test: 100/150/150, or thirds of a smaller set. Examples
 * with the same input or `group` stay together, and those that name their `split` go there. With `nearDuplicates`, so
 * do those that nearly repeat each other. With `stratify`, each part gets its share of every label.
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

/** An embedding model that runs on this machine, all-MiniLM-L6-v2 by default. It is downloaded at the first call. */
export function embedder(options: EmbedderOptions = {}): LocalEmbedder {
  return loadEmbedder({ progress: transferProgress(), ...options });
}

/**
 * A task of several model calls and functions. Nodes run as soon as those they need have given their outputs.
 *
 * ```ts
 * import { exactMatch, workflow } from "reflectory";
 *
 * const task = workflow({
 *   metric: exactMatch(),
 *   nodes: {
 *     topic: { prompt: "Say in a few words what this ticket is about." },
 *     team: { needs: ["topic"], prompt: "Name the team for this ticket." },
 *   },
 * });
 * ```
 */
export function workflow(options: WorkflowOptions): Task {
  return drawn(declare(options));
}

/**
 * Makes a task of one prompt into the workflow of the GTBP paper. The nodes `hidden1` to `hiddenK` each write notes on
 * the input, and `output` answers from the input and all the notes, with the task's own prompt and format.
 *
 * ```ts
 * import { exactMatch, layered } from "reflectory";
 *
 * const task = layered({ prompt: "Answer the question.", metric: exactMatch() }, { hidden: 4, maxTokens: 300 });
 * ```
 */
export function layered(task: Task, options?: LayerOptions): Task {
  return drawn(layer(task, options));
}

function drawn(task: Task): Task {
  return displayAs(task, async ({ nodes }) => {
    const { workflowView } = await import("../display/graph.ts");
    return workflowView(blueprintOf(nodes!).nodes);
  });
}

/** Starts a run in a folder, or resumes the one that is there. Nothing is spent until it is asked to work. */
export async function openRun(folder: string, options: RunOptions): Promise<Run> {
  const screen = await loadScreen();
  return replacing(folder, () => {
    // The `examples` of evaluate() are let through, so that one object can serve for both.
    checkOptions("openRun()", { ...options, examples: undefined } as RunOptions, RUN_OPTIONS);
    const { setup, notes } = opening(folder, options, join(folder, "replies.sqlite"));
    return new Run(folder, setup, screen, notes && { entries: notes });
  });
}

/** Reads a run for analysis, with no model and no key. */
export async function loadRun(folder: string): Promise<RunRecord> {
  return new RunRecord(Journal.read(folder), await loadScreen());
}

/** Starts a grid of runs in a folder, or resumes the one that is there. Nothing is spent until `finish()`. */
export async function openStudy(folder: string, options: StudyOptions): Promise<Study> {
  const screen = await loadScreen();
  return replacing(folder, () => new Study(folder, options, screen));
}

/** Reads a study, or a copy that `save()` wrote, with no model and no key. */
export async function loadStudy(folder: string): Promise<StudyRecord> {
  return StudyRecord.read(folder, await loadScreen());
}

/** Scores a task's prompt on some examples, without a search. */
export async function evaluate(options: EvaluateOptions): Promise<Evaluated> {
  return score(options, await loadScreen());
}

/** Scores two prompts on the same examples, on any model. The one row has the second's gain, with a paired interval. */
export async function headToHead(options: HeadToHeadOptions): Promise<ColumnTable> {
  const { from } = await import("arquero");
  return from([await scoreBoth(options, await loadScreen())]);
}

/**
 * Sets two prompts or two models side by side on the same examples, and says whether the second is better, worse, or
 * no worse than a margin. The result has what each costs, and the rows that changed.
 */
export async function compare(options: CompareOptions): Promise<SideBySide> {
  return compareSides(options, await loadScreen());
}

/** Asks afresh for a finished run's test examples, with no cache, and says whether the result has got worse. */
export async function check(folder: string, options: CheckOptions = {}): Promise<SideBySide> {
  return checkRun(folder, options, await loadScreen());
}
