import { quoted } from "../../metrics/metric.ts";
import { isScored, type Outcome } from "../../program/outcome.ts";
import { withoutTurns } from "../../program/turns.ts";
import type { Brief } from "../../reflection/brief.ts";
import type { Observation } from "../../reflection/evidence.ts";
import type { Search } from "../optimizer.ts";
import type { Candidate } from "../step.ts";

/** The node to rewrite in an iteration, when each takes its turn. */
export function nodeInTurn({ prompts }: Candidate, iteration: number): string {
  const nodes = Object.keys(withoutTurns(prompts));
  return nodes[(iteration - 1) % nodes.length];
}

/** What the reflector is told of a node. In a workflow, that includes its place there. */
export function briefOf({ description, nodes }: Search, { prompts }: Candidate, node: string): Brief {
  const names = Object.keys(nodes);
  const { placeholders, kept, description: own } = nodes[node];
  if (names.length === 1) return { description: description ?? own, placeholders, kept, prompt: prompts[node] };
  const place = node === names.at(-1) ? "which gives the final answer" : "whose reply goes to a later step";
  const sentences = [description, `This is the step "${node}" of a workflow, ${place}.`, own];
  return { description: sentences.filter(Boolean).join(" "), placeholders, kept, prompt: prompts[node] };
}

/**
 * Observations as one node had them: its own input and output, with the feedback on the final answer. They are for
 * the reflector to read, and their examples cannot be evaluated.
 */
export function atNode(
  search: Search,
  node: string,
  observations: readonly Observation[],
  outcomes: readonly Outcome[],
): Observation[] {
  const names = Object.keys(search.nodes);
  if (names.length === 1) return [...observations];
  return observations.map((seen) => {
    const outcome = outcomes.filter(isScored).find(({ example }) => example === seen.example.id);
    if (!outcome) return seen;
    const example = { ...seen.example, input: search.inputOf(node, seen.example, outcome) };
    if (node === names.at(-1)) return { ...seen, example };
    const feedback = `The workflow went on to answer ${quoted(seen.output)}. ${seen.feedback}`;
    return { ...seen, example, output: outcome.trace[node].text, feedback };
  });
}
