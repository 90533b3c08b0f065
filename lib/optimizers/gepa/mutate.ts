import { isSuccess } from "../../metrics/metric.ts";
import { observations } from "../../reflection/evidence.ts";
import { insistOnReply, rewrite } from "../../reflection/reflect.ts";
import { addedRules, wholePrompt } from "../../reflection/templates.ts";
import { weightedChoice } from "../../statistics/random.ts";
import { compare, type History } from "../history.ts";
import type { Iteration } from "../iteration.ts";
import { atNode, briefOf, nodeInTurn, reaching } from "../parts/nodes.ts";
import type { ReflectorSettings } from "../parts/settings.ts";
import { epochBatch } from "./batches.ts";
import { survivors } from "./survivors.ts";
import { isApp } from "../../program/nodes.ts";

const TEMPLATE = "Write a better instruction. From the cases, work out what the task is and what its inputs look " +
  "like, and say so. The assistant will never see the feedback, so pass on the facts about the subject that it " +
  "reveals, and any approach that worked and would work again.";

/** The numbers of a rewrite. */
export interface MutationSettings extends ReflectorSettings {
  /** Training examples in each iteration. */
  batch: number;
  /** Ask for a rule for each case and add them to the prompt, in place of a whole rewrite: for small models. */
  addRules: boolean;
}

/** Rewrites one prompt of a survivor from one batch, and accepts the child if it does better on that batch. */
export async function mutate(search: Iteration, settings: MutationSettings): Promise<void> {
  const { iteration, history, random, reflector, step } = search;
  const drawn = weightedChoice(
    survivors(history.calibrations.values()),
    ({ leads }) => leads,
    random("parent", iteration),
  );
  const parent = history.candidates[drawn.candidate];
  step.parents.push(parent.id);
  // In a program, a prompt whose own calls never fail would keep its turn for ever.
  const node = isApp(search.nodes) ? nodeInTurn(search) : nextNode(history, parent.id);
  const batch = epochBatch(await reaching(search, parent, search.train, node), settings.batch, iteration, random);
  const before = await search.evaluate(parent, batch, "gepa", iteration);
  step.evaluations.push({ candidate: parent.id, purpose: "batch", ...before });

  const evidence = atNode(search, node, observations(before.outcomes, batch), before.outcomes);
  if (evidence.every(isSuccess)) return search.note("The parent's batch gave no failure to reflect on.");
  const { temperature, maxTokens, maxWords } = settings;
  const brief = { ...briefOf(search, parent, node), maxWords };
  const written = await rewrite(
    { reflector, node, brief, evidence, temperature, maxTokens, labels: ["gepa", iteration] },
    settings.addRules ? addedRules : wholePrompt(TEMPLATE),
  );
  insistOnReply([written]);
  if (written.prompt === undefined) return void step.reflections.push(written.record);

  const child = search.admit({ ...parent.prompts, [node]: written.prompt }, [parent.id]);
  step.reflections.push({ ...written.record, candidate: child.id });
  const after = await search.evaluate(child, batch, "gepa", iteration);
  step.evaluations.push({ candidate: child.id, purpose: "trial", ...after });
  step.trials.push({ candidate: child.id, examples: batch.map(({ id }) => id), ...compare(before, after, {}) });
  if (step.trials[0].passed) step.accepted.push(child.id);
}

/**
 * Each candidate takes its own turn through the nodes, moving on whenever it is rewritten. A child starts where the
 * furthest of its parents stands.
 */
export function nextNode({ steps, candidates }: History, candidate: number): string {
  const nodes = Object.keys(candidates[0].prompts);
  const turns = new Map<number, number>();
  const turn = (id: number) => turns.get(id) ?? 0;
  for (const { parents, reflections, accepted } of steps) {
    if (reflections.length > 0) turns.set(parents[0], (turn(parents[0]) + 1) % nodes.length);
    for (const child of accepted) turns.set(child, Math.max(0, ...parents.map(turn)));
  }
  return nodes[turn(candidate)];
}
