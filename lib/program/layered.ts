import { checkOptions } from "../text/options.ts";
import { type ModelNode, modelNodeSchema } from "./nodes.ts";
import type { Task } from "./task.ts";
import { workflow } from "./workflow.ts";

/** Settings of `layered()`. Those of a node apply to each hidden node. */
export interface LayerOptions extends Partial<Omit<ModelNode, "needs">> {
  /** How many hidden nodes there are: 2 by default. */
  hidden?: number;
}

/** A task of one prompt as the GTBP paper's workflow: some hidden nodes, and an output node that reads them all. */
export function layered(task: Task, options: LayerOptions = {}): Task {
  checkOptions("layered()", options, ["hidden", ...Object.keys(modelNodeSchema.shape)]);
  const { hidden = 2, ...settings } = options;
  const { metric, description, demonstrations, nodes, app, ...output } = task;
  if (app) throw new TypeError("layered() takes a task of one prompt, and a program() makes its own calls.");
  if (nodes) throw new TypeError("layered() takes a task of one prompt, and this is a workflow already.");
  if (!Number.isInteger(hidden) || hidden < 1) throw new RangeError(`'hidden' must be 1 or more: received ${hidden}`);
  const needs = Array.from({ length: hidden }, (_, i) => `hidden${i + 1}`);
  const node: ModelNode = {
    description: "It writes notes on the input, for the node that answers.",
    prompt: `Another assistant has this task: ${description ?? task.prompt}\nWrite brief notes that will help it.`,
    temperature: task.temperature,
    ...settings,
  };
  // The notes go straight after the input, so that a request for a format still comes last.
  const notes = needs.map((name) => `\n\nNotes from ${name}: {${name}}`).join("");
  const template = output.template?.replace(/\{\{ *input *\}\}|\{input\}/, (input) => input + notes);
  return workflow({
    description,
    demonstrations,
    metric,
    nodes: { ...Object.fromEntries(needs.map((name) => [name, node])), output: { ...output, template, needs } },
  });
}
