import { z } from "zod";
import type { Prompts } from "../../program/nodes.ts";
import type { Scores } from "../../program/outcome.ts";
import type { Observation } from "../../reflection/evidence.ts";
import { choose, insistOnReply, rewrite } from "../../reflection/reflect.ts";
import { addedRules, CAUTIOUS, templates, wholePrompt } from "../../reflection/templates.ts";
import { compare } from "../history.ts";
import type { Iteration } from "../iteration.ts";
import type { ParentBatch } from "./batch.ts";
import { atNode, briefOf, nodeInTurn } from "./nodes.ts";
import { SHORT_REPLY } from "./presets.ts";
import { count, type ReflectorSettings, reflectorShape } from "./settings.ts";
import {
  type ChildOption,
  type SelectionContext,
  strategies,
  type Strategy,
  type StrategyName,
  strategyOf,
} from "./strategies.ts";

/** The numbers of a search that writes several children of one parent in each iteration. */
export interface ChildrenSettings extends ReflectorSettings {
  iterations: number;
  /** Training examples that the parent answers in each iteration. */
  batch: number;
  /** Groups of evidence, and so children, in each iteration. */
  children: number;
  groupSize: number;
  /** In place of the neutral template, ask for a rule for each case and add them to the prompt: for small models. */
  addRules: boolean;
}

/** Checks those numbers, and the strategy. */
export const childrenShape = {
  iterations: z.int().nonnegative(),
  batch: count,
  children: count,
  groupSize: count,
  ...reflectorShape,
  addRules: z.boolean(),
  strategy: z.custom<StrategyName | Strategy>().default("failures-only").transform(strategyOf),
};

/** The quick preset of such a search. */
export const quick: ChildrenSettings = {
  iterations: 5,
  batch: 15,
  children: 1,
  groupSize: 5,
  ...SHORT_REPLY,
  addRules: true,
};

/**
 * Writes a child for each group of evidence, and records them in the step. Random streams and draws are named by the
 * iteration alone, so that strategies differ only by their parts.
 */
export async function writeChildren(
  search: Iteration,
  { parent, outcomes, batch }: ParentBatch,
  strategy: Strategy,
  settings: ChildrenSettings,
  isCautious: boolean,
): Promise<{ children: ChildOption[]; selecting: SelectionContext } | undefined> {
  const { iteration, step, random, metric, reflector } = search;
  const { evidence } = strategy;
  const groups = !evidence ? [[]] : Array
    .from({ length: settings.children }, (_, i) => evidence(batch, settings.groupSize, random("group", iteration, i)))
    .filter((group) => group.length > 0);
  if (groups.length === 0) return void search.note("The parent's batch gave no evidence to reflect on.");

  const node = nodeInTurn(search);
  const brief = { ...briefOf(search, parent, node), maxWords: settings.maxWords };
  const request = { reflector, node, brief, temperature: settings.temperature, maxTokens: settings.maxTokens };
  const attempt = (prompts: Prompts, group: readonly Observation[]) =>
    search.evaluate({ prompts }, [...new Set(group.map(({ example }) => example))]);
  // Where every child is sure to be tried, none waits for its siblings to be written.
  const eager = evidence && strategy.select === strategies["failures-only"].select;
  const written = await search.all(groups.map(async (group, i) => {
    const blind = strategy.blind?.(iteration, (iteration - 1) * settings.children + i + 1);
    const template = blind ? templates.blind : strategy.template;
    const neutral = settings.addRules ? addedRules : wholePrompt(isCautious ? CAUTIOUS : template);
    const { prompt, ...rest } = await rewrite({
      ...request,
      evidence: blind ? [] : atNode(search, node, group, outcomes),
      labels: ["rewrite", iteration, i],
    }, template === templates.neutral ? neutral : wholePrompt(template));
    const prompts = prompt === undefined ? undefined : { ...parent.prompts, [node]: prompt };
    return { ...rest, group, prompts, scores: prompts && eager ? await attempt(prompts, group) : undefined };
  }));
  insistOnReply(written);

  const tried = new Map<ChildOption, Scores | undefined>();
  for (const { record, group, prompts, scores } of written) {
    const candidate = prompts && search.admit(prompts, [parent.id]);
    step.reflections.push({ ...record, candidate: candidate?.id });
    if (candidate) tried.set({ candidate, group }, scores);
  }
  if (tried.size === 0) return undefined;

  const selecting: SelectionContext = {
    async trials(children) {
      const results = await search.all(
        children.map(async (child) => tried.get(child) ?? await attempt(child.candidate.prompts, child.group)),
      );
      const trials = children.map(({ candidate: { id: candidate }, group }, i) => {
        step.evaluations.push({ candidate, purpose: "trial", ...results[i] });
        const examples = group.map(({ example }) => example.id); // A repeated example counts each time, on both sides.
        const before = examples.map((id) => outcomes.find(({ example }) => example === id)!);
        return { candidate, examples, ...compare({ outcomes: before }, results[i], metric) };
      });
      step.trials.push(...trials);
      return trials;
    },
    async judge(children) {
      const evidence = atNode(search, node, [...new Set(groups.flat())], outcomes);
      const prompts = children.map(({ candidate }) => candidate.prompts[node]);
      const { record, index } = await choose({ ...request, evidence, labels: ["judge", iteration] }, prompts);
      step.reflections.push({ ...record, candidate: children[index].candidate.id });
      return children[index];
    },
  };
  return { children: [...tried.keys()], selecting };
}
