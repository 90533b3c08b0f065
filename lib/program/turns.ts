// The example turns that a search chose for a node. They are one more text of the candidate, with a line of JSON for
// each, so they are compared, stored and shown as its prompts are.
import type { Input } from "../examples/example.ts";
import type { PlacedLayout } from "./layout.ts";

type Texts = Readonly<Record<string, string>>;

/** A training example as a user's message and the assistant's reply. */
export interface ExampleTurn {
  example: string;
  input: Input;
  output: string;
}

/** No node's name has a colon. */
const SUFFIX = ":turns";

/** A candidate's texts, with these turns for a node. */
export function withTurns(prompts: Texts, node: string, turns: readonly ExampleTurn[]): Texts {
  if (turns.length === 0) return prompts;
  return { ...prompts, [node + SUFFIX]: turns.map((turn) => JSON.stringify(turn)).join("\n") };
}

/** The turns that a candidate has for a node. */
export function turnsOf(prompts: Texts, node: string): ExampleTurn[] {
  return prompts[node + SUFFIX]?.split("\n").map((line) => JSON.parse(line)) ?? [];
}

/** A candidate's prompts by node, without its turns. */
export function withoutTurns(prompts: Texts): Texts {
  return Object.fromEntries(Object.entries(prompts).filter(([name]) => !name.endsWith(SUFFIX)));
}

/** How many turns a candidate has in all. */
export function turnCount(prompts: Texts): number {
  return Object.keys(withoutTurns(prompts)).flatMap((node) => turnsOf(prompts, node)).length;
}

/** A node's layout under a candidate, whose turns follow the task's own. */
export function layoutUnder(layout: PlacedLayout, prompts: Texts, node: string): PlacedLayout {
  return { ...layout, turns: [...layout.turns ?? [], ...turnsOf(prompts, node)] };
}
