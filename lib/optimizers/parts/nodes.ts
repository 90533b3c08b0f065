import type { Example } from "../../examples/example.ts";
import { quoted } from "../../metrics/metric.ts";
import { placeOf, showsCalls, storyOf, unusedOf } from "../../program/app/usage.ts";
import { isApp } from "../../program/nodes.ts";
import { isScored, type Outcome } from "../../program/outcome.ts";
import type { Brief } from "../../reflection/brief.ts";
import type { Observation } from "../../reflection/evidence.ts";
import type { Search } from "../optimizer.ts";
import type { Candidate } from "../step.ts";

/** The node to rewrite in an iteration, when each takes its turn. */
export function nodeInTurn(search: Search): string {
  const nodes = nodesInUse(search);
  return nodes[(search.iteration - 1) % nodes.length];
}

/** The tunable nodes. A prompt that a program has never sent is left alone. */
function nodesInUse({ history, nodes }: Search): string[] {
  const names = Object.keys(history.candidates[0].prompts);
  if (!isApp(nodes)) return names;
  const unused = unusedOf(names, [...history.calibrations.values()].flatMap(({ outcomes }) => outcomes));
  return unused.length < names.length ? names.filter((name) => !unused.includes(name)) : names;
}

/** Whether a prompt is one that a program sends for under half of its inputs. */
export function isRare({ history, nodes }: Search, node: string): boolean {
  const outcomes = isApp(nodes) ? history.calibrations.get(0)?.outcomes.filter(isScored) ?? [] : [];
  return showsCalls(outcomes) && 2 * outcomes.filter((outcome) => placeOf(node, outcome)).length < outcomes.length;
}

/**
 * Those of some training examples that can be evidence on a node. To find the ones that bring out a rare prompt, the
 * parent answers them all. The cache has those answers afterwards.
 */
export async function reaching(
  search: Search,
  parent: Candidate,
  examples: readonly Example[],
  node: string = nodeInTurn(search),
): Promise<readonly Example[]> {
  if (!isRare(search, node)) return examples;
  const { outcomes } = await search.evaluate(parent, examples);
  const found = examples.filter((_, i) => placeOf(node, outcomes[i]));
  return found.length > 0 ? found : examples;
}

/** What the reflector is told of a node. In a workflow, that includes its place there. */
export function briefOf({ description, nodes, history }: Search, { prompts }: Candidate, node: string): Brief {
  const names = Object.keys(nodes);
  const { placeholders, kept, description: own } = nodes[node];
  if (isApp(nodes)) {
    const place = history.calibrations.get(0)?.outcomes.map((outcome) => placeOf(node, outcome)).find(Boolean);
    const role = `The instruction is the text "${node}" of a program${place ? `, which sends it in ${place}` : ""}.`;
    // A short description would take the place of the prompt in some of the reflector's messages.
    const isPlain = names.length === 1 && !description && !own;
    const sentences = isPlain ? undefined : [description, role, own].filter(Boolean).join(" ");
    return { description: sentences, placeholders, kept, prompt: prompts[node] };
  }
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
  if (isApp(search.nodes)) return inApp(node, observations, outcomes);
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

/** Each with what the program did. Those in which the prompt had no part are left out, unless that leaves none. */
function inApp(node: string, observations: readonly Observation[], outcomes: readonly Outcome[]): Observation[] {
  const scored = new Map(outcomes.filter(isScored).map((outcome) => [outcome.example, outcome]));
  const known = observations.filter(({ example }) => scored.has(example.id));
  const own = known.filter(({ example }) => placeOf(node, scored.get(example.id)!));
  return (own.length > 0 ? own : observations).map((seen) => {
    const outcome = scored.get(seen.example.id);
    return { ...seen, story: outcome && storyOf(node, outcome) || undefined };
  });
}

/** Whether version 0.1.0 began the run, which then goes on with that version's messages. */
export function hasFormerRules({ nodes }: Pick<Search, "nodes">): boolean {
  return Object.values(nodes).some(({ former }) => former);
}
