import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { asMetric, type Metric, type MetricFunction } from "../metrics/metric.ts";
import type { Node, Prompts, Workflow } from "./forward.ts";
import { type Layout, layoutSchema, namedFields, promptFields, request } from "./layout.ts";
import { type Blueprint, kindOf, type NodeRecord, nodesOf, type Part, seedOf } from "./nodes.ts";
import { fields } from "./placeholders.ts";
import { blueprintOf, type FunctionNode, type ModelNode, type Nodes } from "./workflow.ts";

/** A prompt to improve, and the way to score it. */
export interface Task extends Layout {
  metric: Metric | MetricFunction;
  /** Set by `workflow()`. The layouts are then the nodes' own, and `prompt` is their prompts as one text. */
  nodes?: Nodes;
}

/** A task as the evaluator takes it. */
export interface Program {
  workflow: Workflow;
  seed: Prompts;
  metric: Metric;
}

/** A task that has been checked. */
export interface Compiled extends Program {
  layout: Blueprint;
  parts: Readonly<Record<string, Part>>;
}

/** Checks a task against its examples before anything is spent, and makes it a workflow, of one node or more. */
export function compile(task: Task, examples: readonly Example[]): Compiled {
  const { metric, nodes: declared, ...rest } = task;
  const { data, error } = layoutSchema.safeParse(rest);
  if (error) throw new TypeError(`The task is not valid:\n${z.prettifyError(error)}`);
  const layout = { ...data, ...declared && blueprintOf(declared) } as Blueprint;
  const stray = declared &&
    Object.entries(data).find(([key, value]) =>
      key === "prompt" ? value !== layout.prompt : key !== "description" && value !== undefined
    );
  if (stray) throw new TypeError(`In a workflow, '${stray[0]}' belongs to a node: give it to workflow() there.`);

  const workflow: Record<string, Node> = {}, parts: Record<string, Part> = {};
  for (const [name, node] of Object.entries(nodesOf(layout))) {
    const { needs, description } = node, kind = kindOf(node);
    if ("prompt" in node) {
      const { prompt, template, frozen } = node;
      const placeholders = checkFields(declared ? `Node "${name}"` : "The task", node, examples);
      const model = (declared?.[name] as ModelNode | undefined)?.model;
      workflow[name] = { needs, model, request: (tuned, given) => request(node, frozen ? prompt : tuned, given) };
      parts[name] = { kind, needs, description, placeholders, prompt, template };
    } else {
      workflow[name] = { needs, run: (given) => (declared![name] as FunctionNode).run(given) };
      parts[name] = { kind, needs, description, placeholders: [] };
    }
  }
  return { layout, workflow, parts, seed: seedOf(layout), metric: asMetric(metric) };
}

/** Checks that every example can fill a node's placeholders, and gives those of its prompt. */
function checkFields(owner: string, node: NodeRecord & Layout, examples: readonly Example[]): string[] {
  const outputs = Object.fromEntries(node.needs.map((need) => [need, ""])), first = { ...examples[0], outputs };
  const needed = namedFields(node, first);
  for (const example of examples) {
    const known = fields({ ...example, outputs }), unknown = needed.find((name) => !known.has(name));
    if (unknown) {
      const choices = [...known.keys()].map((name) => `{${name}}`).join(", ");
      throw new Error(`${owner} has {${unknown}}, which example ${example.id} lacks. It has ${choices}.`);
    }
  }
  if (node.template && needed.length + node.needs.length === 0) {
    throw new Error(`${owner}'s template must show the input: add {input} or {column}.`);
  }
  return promptFields(node, first);
}
