import { z } from "zod";
import { type Model, modelSchema } from "../models/model.ts";
import { codeOf } from "../text/code.ts";
import type { Given } from "./forward.ts";
import { inOrder } from "./graph.ts";
import { type Layout, layoutSchema } from "./layout.ts";
import { type Blueprint, type NodeRecord, promptsText, seedOf } from "./nodes.ts";
import type { Task } from "./task.ts";

/** A node that asks a model. It sees the input and the outputs that it needs, which are placeholders too. */
export interface ModelNode extends Layout {
  needs?: readonly string[];
  /** By default, the run's. */
  model?: Model;
  /** No optimizer changes its prompt. */
  frozen?: boolean;
}

/** A node that is plain code, such as a retriever. Its output is not cached. */
export interface FunctionNode {
  needs?: readonly string[];
  /** What it does, for the reflector. */
  description?: string;
  /** Any JSON that decides its outputs besides its code. A run refuses to reopen if either changes. */
  settings?: unknown;
  run(given: Given): string | Promise<string>;
}

/** Nodes by name, in any order. The one that no other needs gives the output. */
export type Nodes = Readonly<Record<string, ModelNode | FunctionNode>>;

/** What `workflow()` takes. */
export interface WorkflowOptions extends Pick<Task, "description" | "metric"> {
  nodes: Nodes;
}

/** A task of several model calls and functions. */
export function workflow({ nodes, ...rest }: WorkflowOptions): Task {
  return { ...rest, prompt: blueprintOf(nodes).prompt, nodes };
}

const needs = z.array(z.string()).default([]).transform((names) => [...new Set(names)]);
const functionNode = z.strictObject({
  needs,
  description: z.string().optional(),
  settings: z.json().optional(),
  run: z.instanceof(Function),
});
const modelNode = layoutSchema.safeExtend({
  needs,
  model: modelSchema.optional(),
  frozen: z.boolean().optional(),
});

/** Checks some nodes, and gives them as plain data. */
export function blueprintOf(declared: Nodes): Required<Pick<Blueprint, "prompt" | "nodes">> {
  const nodes = inOrder<NodeRecord>(
    Object.fromEntries(Object.entries(declared ?? {}).map(([name, node]) => [name, recordOf(name, node)])),
  );
  const prompt = promptsText(seedOf({ prompt: "", nodes }));
  if (!prompt) throw new Error("A workflow needs at least one node with a prompt that is not frozen.");
  return { prompt, nodes };
}

function recordOf(name: string, node: ModelNode | FunctionNode): NodeRecord {
  if (!/^\p{L}[\p{L}\p{N}_-]{0,60}$/u.test(name) || name === "input" || name === "prompt") {
    throw new Error(
      `A node's name is one word that starts with a letter, and not "input" or "prompt": received "${name}"`,
    );
  }
  const { data, error } = (node && "run" in Object(node) ? functionNode : modelNode).safeParse(node);
  if (error) throw new TypeError(`Node "${name}" is not valid:\n${z.prettifyError(error)}`);
  if ("run" in data) {
    const { run, ...rest } = data;
    return { ...rest, code: codeOf(run)! };
  }
  const { model, frozen, ...layout } = data;
  const own = model && { name: model.name, identity: model.identity };
  return { ...layout, model: own, frozen: frozen || undefined } as NodeRecord;
}
