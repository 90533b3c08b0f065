import { z } from "zod";
import type { Input } from "../examples/example.ts";
import { type AnyModel, modelSchema } from "../models/model.ts";
import { NEAREST } from "../text/options.ts";
import { inOrder } from "./graph.ts";
import { layoutSchema, type MessageLayout, type PlacedLayout } from "./layout.ts";
import { withoutTurns } from "./turns.ts";

/** What a search changes: the prompt of each tunable node by name, and any turns for one under "name:turns". */
export type Prompts = Readonly<Record<string, string>>;

/** Checks prompts. */
export const promptsSchema: z.ZodType<Prompts> = z.record(z.string(), z.string());

/** What a node is given: an example less its target, and the outputs of the nodes that it needs. */
export interface FunctionInput {
  input: Input;
  column?: string;
  outputs: Readonly<Record<string, string>>;
}

/** A node that asks a model. It sees the input and the outputs that it needs, which are placeholders too. */
export interface ModelNode extends MessageLayout {
  needs?: readonly string[];
  /** By default, the run's. */
  model?: AnyModel;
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
  run(given: FunctionInput): string | Promise<string>;
}

/** Nodes by name, in any order. The one that no other needs gives the output. */
export type Nodes = Readonly<Record<string, ModelNode | FunctionNode>>;

/** A node as it was declared, with what follows from that and from the examples. */
export interface ProgramNode extends Partial<ModelNode & FunctionNode & PlacedLayout> {
  kind: "tunable" | "frozen" | "function";
  needs: readonly string[];
  /** Those that its prompt must keep. */
  placeholders: readonly string[];
  /** The spans that a rewrite must hold word for word: those of `keep`, and the seed's variables and template blocks. */
  kept?: readonly string[];
  /** It is a prompt of a user's own program, which makes the calls. */
  inApp?: boolean;
}

const needs = z.array(z.string()).default([]).transform((names) => [...new Set(names)]);

/** Checks a function node. */
export const functionNodeSchema = z.strictObject({
  needs,
  description: z.string().optional(),
  settings: z.json().optional(),
  run: z.instanceof(Function),
});

/** Checks a model node. */
export const modelNodeSchema = layoutSchema.safeExtend({
  needs,
  model: modelSchema.optional(),
  frozen: z.boolean().optional(),
});

/** Checks some nodes, and puts each after those it needs. */
export function checkNodes(declared: Nodes): Nodes {
  const checked = Object.entries(declared ?? {}).map(([name, node]) => [name, checkNode(name, node)]);
  const nodes = inOrder<Nodes[string]>(Object.fromEntries(checked));
  if (Object.values(nodes).some((node) => kindOf(node) === "tunable")) return nodes;
  throw new Error("A workflow needs at least one node with a prompt that is not frozen.");
}

/** Checks a node. A prompt of a user's program fills no placeholder, so it may have any name. */
export function checkNode(name: string, node: Nodes[string], isPrompt?: boolean): Nodes[string] {
  if (!/^\p{L}[\p{L}\p{N}_-]{0,60}$/u.test(name) || (!isPrompt && ["input", "prompt"].includes(name))) {
    const rule = isPrompt
      ? "A prompt's name is one word that starts with a letter"
      : `A node's name is one word that starts with a letter, and not "input" or "prompt"`;
    throw new Error(`${rule}: received "${name}"`);
  }
  const schema = "run" in Object(node) ? functionNodeSchema : modelNodeSchema;
  const { data, error } = schema.safeParse(node, NEAREST);
  if (error) throw new TypeError(`Node "${name}" is not valid:\n${z.prettifyError(error)}`);
  return data as Nodes[string];
}

/** Whether a node's prompt is searched, is fixed, or does not exist. */
export function kindOf(node: Pick<ModelNode, "prompt" | "frozen"> | Pick<FunctionNode, "needs">): ProgramNode["kind"] {
  if (!("prompt" in node)) return "function";
  return node.frozen ? "frozen" : "tunable";
}

/** Whether a node is a model call, and so has a layout. */
export function asksModel(node: ProgramNode): node is ProgramNode & ModelNode {
  return node.kind !== "function";
}

/** Whether these are the prompts of a user's own program, and no graph. */
export function isApp(nodes: Readonly<Record<string, ProgramNode>>): boolean {
  return Object.values(nodes).some(({ inApp }) => inApp);
}

/** The node whose replies the targets stand for: the last of a graph, or the first prompt of a program. */
export function outputName(nodes: Readonly<Record<string, ProgramNode>>): string {
  return Object.keys(nodes).at(isApp(nodes) ? 0 : -1)!;
}

/** Prompts as one text. If there are several, each stands under the name of its node. */
export function promptsText(prompts: Prompts): string {
  const entries = Object.entries(withoutTurns(prompts));
  return entries.map(([name, prompt]) => entries.length > 1 ? `[${name}]\n${prompt}` : prompt).join("\n\n");
}
