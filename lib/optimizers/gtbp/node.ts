import type { Example } from "../../examples/example.ts";
import type { Prompts } from "../../program/nodes.ts";
import { outputText, type Scored } from "../../program/outcome.ts";
import type { Observation } from "../../reflection/evidence.ts";
import type { Context } from "./consult.ts";
import type { NodeBrief } from "./templates.ts";

/** One example's forward pass, and the outputs that its nodes should have given. */
export interface Passage {
  example: Example;
  outcome: Scored;
  targets: Record<string, string>;
}

/** A node under some prompts. */
export function nodeBriefOf(
  { search: { nodes, description }, maxWords }: Context,
  prompts: Prompts,
  name: string,
): NodeBrief {
  const part = nodes[name];
  const prompt = part.kind === "tunable" ? prompts[name] : part.prompt;
  return { ...part, name, prompt, maxWords, task: description, isOutput: name === Object.keys(nodes).at(-1) };
}

/** Whether two texts differ only in their spacing. */
export function isSame(a: string, b: string): boolean {
  return a.trim().replace(/\s+/g, " ") === b.trim().replace(/\s+/g, " ");
}

/** A node's input, output and target, as evidence that can be cut to fit. The target takes the feedback's place. */
export function tripleOf(
  { name, isOutput }: NodeBrief,
  { example, outcome, targets }: Passage,
  input: string,
): Observation {
  const { text, finish } = outcome.trace[name];
  const target = targets[name] ?? "";
  return {
    example: { ...example, input },
    output: `${isOutput ? outputText(outcome) : text}${finish === "length" ? " [cut off by the token limit]" : ""}`,
    score: isOutput ? outcome.score : Number(isSame(text, target)),
    feedback: target,
  };
}
