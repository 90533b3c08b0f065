import { z } from "zod";
import { type Example, inputText } from "../examples/example.ts";
import { adopted } from "../models/adopt.ts";
import { type ModelRecord, modelRecordSchema } from "../models/model.ts";
import { codeOf } from "../text/code.ts";
import { type App, checkApp } from "./app/declare.ts";
import { layoutSchema, type MessageLayout, type PlacedLayout, shown } from "./layout.ts";
import {
  checkNode,
  checkNodes,
  type FunctionNode,
  functionNodeSchema,
  type ModelNode,
  modelNodeSchema,
  type Nodes,
  type Prompts,
  promptsText,
} from "./nodes.ts";
import type { Output } from "./outcome.ts";

/** A node as a journal holds it: its model by name, and its function by a mark of the code. */
export type NodeRecord =
  & { needs: readonly string[] }
  & (Omit<ModelNode & PlacedLayout, "model"> & { model?: ModelRecord } | Omit<FunctionNode, "run"> & { code: string });

/** All of a task but its metric: plain data, from which the messages can be made again. */
export interface Blueprint extends MessageLayout, Pick<PlacedLayout, "former"> {
  /** A workflow's nodes, each after those it needs. */
  nodes?: Readonly<Record<string, NodeRecord>>;
  /** Set if the nodes are only the prompts of a user's own program. */
  app?: { code: string; settings?: unknown; maxCalls?: number };
}

/** The name of the node in a task of one prompt. */
const ONLY_NODE = "main";

const { needs, settings, description } = functionNodeSchema.shape;
const nodeRecordSchema = z.union([
  z.strictObject({ needs, code: z.string(), settings, description }),
  z.strictObject({ ...modelNodeSchema.shape, model: modelRecordSchema.optional() }),
]);

/** Checks a blueprint. */
export const blueprintSchema = layoutSchema.safeExtend({
  nodes: z.record(z.string(), nodeRecordSchema).optional(),
  app: z.object({ code: z.string(), settings: z.json().optional(), maxCalls: z.int().optional() }).optional(),
}) as z.ZodType<Blueprint>;

/** Checks a workflow's nodes, and gives them as plain data, with their prompts as one text. */
export function blueprintOf(declared: Nodes): Required<Pick<Blueprint, "prompt" | "nodes">> {
  const nodes = Object.fromEntries(Object.entries(checkNodes(declared)).map(([name, node]) => [name, recordOf(node)]));
  return { prompt: promptsText(seedOf({ prompt: "", nodes })), nodes };
}

/** Checks a user's program, and gives it as plain data. */
export function appBlueprint(app: App): Required<Pick<Blueprint, "prompt" | "nodes" | "app">> {
  const { prompts, run, settings, maxCalls } = checkApp(app);
  const nodes = Object.fromEntries(
    Object.entries(prompts).map(([name, node]) => [name, recordOf(checkNode(name, node, true))]),
  );
  return { prompt: promptsText(seedOf({ prompt: "", nodes })), nodes, app: { code: codeOf(run)!, settings, maxCalls } };
}

function recordOf({ needs = [], ...node }: Nodes[string]): NodeRecord {
  if ("run" in node) {
    const { run, ...rest } = node;
    return { ...rest, needs, code: codeOf(run)! };
  }
  const model = node.model && adopted(node.model);
  const record = model && { name: model.name, identity: model.identity };
  return { ...node, needs, model: record, frozen: node.frozen || undefined };
}

/** The nodes of a task, which is one node if it has one prompt. */
export function nodesOf({ nodes, ...layout }: Blueprint): Readonly<Record<string, NodeRecord>> {
  const { former } = layout;
  if (!nodes) return { [ONLY_NODE]: { ...layout, description: undefined, needs: [], alone: true } };
  return former ? Object.fromEntries(Object.entries(nodes).map(([name, node]) => [name, { ...node, former }])) : nodes;
}

/** The first prompts of the tunable nodes. */
export function seedOf(task: Blueprint): Prompts {
  return Object.fromEntries(
    Object.entries(nodesOf(task)).flatMap(([name, node]) =>
      "prompt" in node && !node.frozen ? [[name, node.prompt]] : []
    ),
  );
}

/** What a node was given on an example. Without the trace, it is only the part that came from the example. */
export function inputOf(
  task: Blueprint,
  name: string,
  { input, column }: Example,
  trace?: Readonly<Record<string, Output>>,
): string {
  if (task.app) return inputText(input);
  const node = nodesOf(task)[name];
  const outputs = Object.fromEntries(node.needs.map((need) => [need, trace?.[need]?.text ?? ""]));
  const { own, received } = shown("prompt" in node ? node : undefined, { input, column, outputs });
  return [...own, ...trace ? received : []].filter(Boolean).join("\n\n");
}
