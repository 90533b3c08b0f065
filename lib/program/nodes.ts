import { z } from "zod";
import type { Example } from "../examples/example.ts";
import type { Model } from "../models/model.ts";
import type { Output, Prompts } from "./forward.ts";
import { type Layout, layoutSchema, shown } from "./layout.ts";

/** A node as plain data. A function is known by a mark of its code. */
export type NodeRecord =
  & { needs: readonly string[] }
  & (Layout & { model?: Pick<Model, "name" | "identity">; frozen?: boolean } | {
    code: string;
    settings?: unknown;
    description?: string;
  });

/** All of a task but its metric: plain data, from which the messages can be made again. */
export interface Blueprint extends Layout {
  /** A workflow's nodes, each after those it needs. */
  nodes?: Readonly<Record<string, NodeRecord>>;
}

/** A node, as an optimizer sees it. */
export interface Part extends Partial<Pick<Layout, "prompt" | "description" | "template">> {
  kind: "tunable" | "frozen" | "function";
  needs: readonly string[];
  /** Those that its prompt must keep. */
  placeholders: readonly string[];
}

/** The name of the node in a task of one prompt. */
const NODE = "main";

const needs = z.array(z.string());

/** Checks a blueprint. */
export const blueprintSchema: z.ZodType<Blueprint> = layoutSchema.safeExtend({
  nodes: z.record(
    z.string(),
    z.union([
      z.strictObject({ needs, code: z.string(), settings: z.json().optional(), description: z.string().optional() }),
      layoutSchema.safeExtend({
        needs,
        model: z.object({ name: z.string(), identity: z.record(z.string(), z.json()) }).optional(),
        frozen: z.boolean().optional(),
      }),
    ]),
  ).optional(),
}) as z.ZodType<Blueprint>;

/** The nodes of a task, which is one node if it has one prompt. */
export function nodesOf({ nodes, ...layout }: Blueprint): Readonly<Record<string, NodeRecord>> {
  return nodes ?? { [NODE]: { ...layout, description: undefined, needs: [] } };
}

/** Whether a node's prompt is searched, is fixed, or does not exist. */
export function kindOf(node: NodeRecord): Part["kind"] {
  return "prompt" in node ? node.frozen ? "frozen" : "tunable" : "function";
}

/** The first prompts of the tunable nodes. */
export function seedOf(task: Blueprint): Prompts {
  return Object.fromEntries(
    Object.entries(nodesOf(task)).flatMap(([name, node]) =>
      "prompt" in node && !node.frozen ? [[name, node.prompt]] : []
    ),
  );
}

/** Prompts as one text. If there are several, each stands under the name of its node. */
export function promptsText(prompts: Prompts): string {
  const entries = Object.entries(prompts);
  return entries.map(([name, prompt]) => entries.length > 1 ? `[${name}]\n${prompt}` : prompt).join("\n\n");
}

/** What a node was given on an example. Without the trace, it is only the part that came from the example. */
export function inputOf(
  task: Blueprint,
  name: string,
  { input, column }: Example,
  trace?: Readonly<Record<string, Output>>,
): string {
  const node = nodesOf(task)[name];
  const outputs = Object.fromEntries(node.needs.map((need) => [need, trace?.[need]?.text ?? ""]));
  const { own, received } = shown("prompt" in node ? node : undefined, { input, column, outputs });
  return [...own, ...trace ? received : []].filter(Boolean).join("\n\n");
}
