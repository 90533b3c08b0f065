import { z } from "zod";
import { roughTokens } from "../../models/model.ts";
import { outputName, type Prompts, promptsSchema } from "../../program/nodes.ts";
import { withTurns } from "../../program/turns.ts";
import type { Search } from "../optimizer.ts";
import { demonstratedInput, isPrivate } from "../parts/demonstrations.ts";
import { inline, INLINE_FORMATS } from "./formats.ts";

/** Checks a recipe. */
export const recipeSchema = z.object({
  instructions: promptsSchema,
  /** The training examples that the output node is shown, in order. */
  shown: z.array(z.object({ id: z.string(), reply: z.string() })),
  format: z.enum([...INLINE_FORMATS, "turns"]),
});

/** What a candidate is made from. The reflector changes the instructions, and never sees the demonstrations in them. */
export type Recipe = z.infer<typeof recipeSchema>;

/** A recipe, and how it differs from its parent's. */
export interface Variant {
  recipe: Recipe;
  /** In a few words that quote no example. */
  change: string;
  /** The gain in score that such a change is expected to bring, before it is measured. */
  hope: number;
}

/** Whether turns could stand for a node's calls: they cannot hold another node's output, or a call to a tool. */
export function suitsTurns(search: Search): boolean {
  const { needs, tools, inApp } = search.nodes[outputName(search.nodes)];
  return needs.length === 0 && !tools && !inApp;
}

/** The ways in which the task lets examples be shown. There are none for private data, or if the output is frozen. */
export function formatsOf(search: Search): Recipe["format"][] {
  const { kind, demonstrations } = search.nodes[outputName(search.nodes)];
  if (kind !== "tunable" || isPrivate(search.nodes)) return [];
  return demonstrations === "turns" && suitsTurns(search) ? ["turns"] : INLINE_FORMATS;
}

/** A recipe as the texts of a candidate. */
export function promptsOf(search: Search, { instructions, shown, format }: Recipe): Prompts {
  if (shown.length === 0) return instructions;
  const node = outputName(search.nodes);
  const examples = new Map(search.train.map((example) => [example.id, example]));
  if (format === "turns") {
    const turns = shown.map(({ id, reply }) => ({ example: id, input: examples.get(id)!.input, output: reply }));
    return withTurns(instructions, node, turns);
  }
  const written = shown.map(({ id, reply }) => ({ input: demonstratedInput(search, node, examples.get(id)!), reply }));
  return { ...instructions, [node]: inline(instructions[node], written, format, search.nodes[node]) };
}

/** About how many tokens a recipe puts in each call. As turns, examples take about as many as they do in a dialogue. */
export function tokensOf(search: Search, recipe: Recipe): number {
  const format = recipe.format === "turns" ? "dialogue" : recipe.format;
  return roughTokens(Object.values(promptsOf(search, { ...recipe, format })).join(""));
}
