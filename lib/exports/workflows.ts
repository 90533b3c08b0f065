import type { RunRecord } from "../run/record.ts";
import { displayAs } from "../views/kernel.ts";
import { workflowView } from "../views/graph.ts";
import { propagationSummary, propagationView } from "../views/propagation.ts";
import { blueprintOf, workflow as declare, type WorkflowOptions } from "../workflow/declare.ts";
import { layered as layer, type LayerOptions } from "../workflow/layered.ts";
import type { Step } from "../workflow/step.ts";
import type { Task } from "../workflow/task.ts";

export { convergenceTable } from "../analysis/convergence.ts";
export { costTable, ratioTable } from "../analysis/costs.ts";
export { gtbpPaper } from "../analysis/gtbp.ts";
export { versusTable } from "../analysis/versus.ts";
export { gtbp } from "../search/gtbp.ts";
export { convergenceChart } from "../views/convergence.ts";
export { costChart } from "../views/costs.ts";
export { groupChart } from "../views/gtbp.ts";

export type { FunctionNode, ModelNode } from "../workflow/declare.ts";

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
  return displayAs(task, ({ nodes }) => workflowView(blueprintOf(nodes!).nodes));
}

/** An iteration of GTBP, which displays as its graph with this example of its batch followed forward and back. */
export function followExample(run: RunRecord, { iteration, example }: { iteration: number; example: string }): Step {
  const step = run.steps.find((step) => step.iteration === iteration && step.targets);
  if (!step) throw new RangeError(`The run has no iteration ${iteration} of GTBP`);
  const view = propagationView(step, run, propagationSummary(step), example);
  return displayAs({ ...step }, () => view);
}
