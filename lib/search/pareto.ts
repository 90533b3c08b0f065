import { z } from "zod";
import { codeOf } from "../metrics/metric.ts";
import { type Observation, observations } from "../reflection/evidence.ts";
import { atNode, briefOf } from "../reflection/nodes.ts";
import { choose, insistOnReply, rewrite } from "../reflection/reflect.ts";
import { addedRules, templates, wholePrompt } from "../reflection/templates.ts";
import { sample, weightedChoice } from "../statistics/random.ts";
import { compare } from "../workflow/history.ts";
import type { Optimizer, Search } from "../workflow/optimizer.ts";
import { emptyProposal, type Outcome, type Proposal } from "../workflow/step.ts";
import { paretoFront } from "./front.ts";
import { count, lookUp, type ReflectorSettings, reflectorShape, settle } from "./settings.ts";
import { type Child, strategies, type Strategy, type StrategyName } from "./strategies.ts";

/** The numbers of a Pareto search. */
export interface ParetoSettings extends ReflectorSettings {
  iterations: number;
  /** Training examples that the parent answers in each iteration. */
  batch: number;
  /** Groups of evidence, and so children, in each iteration. */
  children: number;
  groupSize: number;
  /** In place of the neutral template, ask for a rule for each case and add them to the prompt: for small models. */
  addRules: boolean;
}

/** Settings of `paretoSearch()`. */
export interface ParetoOptions extends Partial<ParetoSettings> {
  strategy?: StrategyName | Strategy;
  /** The numbers to start from: the paper's by default, or "quick" ones for a model on a small machine. */
  preset?: "paper" | "quick";
}

const presets: Record<string, ParetoSettings> = {
  paper: { iterations: 20, batch: 20, children: 5, groupSize: 3, temperature: 1, maxTokens: 2048, addRules: false },
  quick: { iterations: 5, batch: 15, children: 1, groupSize: 5, temperature: 0.3, maxTokens: 256, addRules: true },
};

const settingsSchema = z.strictObject({
  iterations: z.int().nonnegative(),
  batch: count,
  children: count,
  groupSize: count,
  ...reflectorShape,
  addRules: z.boolean(),
});

/** The single-parent search of "What Should the Reflector See?", by default on failures only. */
export function paretoSearch(
  { strategy = "failures-only", preset = "paper", ...given }: ParetoOptions = {},
): Optimizer {
  const chosen = typeof strategy === "string" ? lookUp(strategies, strategy, "strategy") : strategy;
  const settings = settle("the search", settingsSchema, lookUp(presets, preset, "preset"), given);
  const { iterations, ...fixed } = settings, { name, evidence, blind, template, select } = chosen;
  const own = chosen === strategies[name as StrategyName] ? undefined : codeOf([evidence, blind, template, select]);
  return {
    name,
    settings: { ...fixed, strategy: own },
    iterations,
    step: (search) => step(search, chosen, settings),
    plan({ train, calibration }) {
      const batch = evidence ? Math.min(train, settings.batch) : 0, children = evidence ? settings.children : 1;
      const shown = evidence ? settings.groupSize : 0, judged = select === strategies["llm-judge"].select;
      const least = { evaluations: batch + (judged ? 1 : children) * shown, reflections: children + Number(judged) };
      return {
        least,
        most: { ...least, evaluations: least.evaluations + calibration },
        shown,
        maxWords: settings.maxWords,
      };
    },
  };
}

/** Random streams and draws are named by the iteration alone, so that strategies differ only by their parts. */
async function step(search: Search, strategy: Strategy, settings: ParetoSettings): Promise<Proposal> {
  const { iteration, history, random, metric, reflector } = search;
  const front = paretoFront(history.calibrations.values());
  const parent =
    history.candidates[weightedChoice(front, ({ score }) => score!, random("parent", iteration)).candidate];
  const step = emptyProposal(history.chosen, [parent.id]);

  let groups: Observation[][] = [[]], answered: Outcome[] = [];
  if (strategy.evidence) {
    const examples = sample(search.train, settings.batch, random("batch", iteration));
    step.evaluations.push({ candidate: parent.id, purpose: "batch", ...await search.evaluate(parent, examples) });
    const batch = observations(answered = step.evaluations[0].outcomes, examples);
    groups = Array.from(
      { length: settings.children },
      (_, i) => strategy.evidence!(batch, settings.groupSize, random("group", iteration, i)),
    )
      .filter((group) => group.length > 0);
    if (groups.length === 0) return { ...step, note: "The parent's batch gave no evidence to reflect on." };
  }

  const nodes = Object.keys(parent.prompts), node = nodes[(iteration - 1) % nodes.length];
  const brief = { ...briefOf(search, parent, node), maxWords: settings.maxWords };
  const consultation = { reflector, node, brief, temperature: settings.temperature, maxTokens: settings.maxTokens };
  const rewrites = await search.all(groups.map((group, i) => {
    const blind = strategy.blind?.(iteration, (iteration - 1) * settings.children + i + 1);
    const template = blind ? templates.blind : strategy.template;
    const form = settings.addRules && template === templates.neutral ? addedRules : wholePrompt(template);
    return rewrite({
      ...consultation,
      evidence: blind ? [] : atNode(search, node, group, answered),
      labels: ["rewrite", iteration, i],
    }, form);
  }));
  insistOnReply(rewrites);
  const children = rewrites.flatMap(({ record, prompt }, i): Child[] => {
    const candidate = prompt === undefined
      ? undefined
      : history.admit(step, { ...parent.prompts, [node]: prompt }, [parent.id]);
    step.reflections.push({ ...record, candidate: candidate?.id });
    return candidate ? [{ candidate, group: groups[i] }] : [];
  });
  if (children.length === 0) return step;

  const winner = await strategy.select(children, {
    async trials(children) {
      const results = await search.all(
        children.map(({ candidate, group }) =>
          search.evaluate(candidate, [...new Set(group.map(({ example }) => example))])
        ),
      );
      const trials = children.map(({ candidate: { id: candidate }, group }, i) => {
        step.evaluations.push({ candidate, purpose: "trial", ...results[i] });
        const examples = group.map(({ example }) => example.id); // A repeated example counts each time, on both sides.
        const outcomes = examples.map((id) => answered.find(({ example }) => example === id)!);
        return { candidate, examples, ...compare({ outcomes }, results[i], metric) };
      });
      step.trials.push(...trials);
      return trials;
    },
    async judge(children) {
      const evidence = atNode(search, node, [...new Set(groups.flat())], answered);
      const prompts = children.map(({ candidate }) => candidate.prompts[node]);
      const { record, index } = await choose({ ...consultation, evidence, labels: ["judge", iteration] }, prompts);
      step.reflections.push({ ...record, candidate: children[index].candidate.id });
      return children[index];
    },
  });
  if (!winner) return step;

  step.accepted.push(winner.candidate.id);
  if (!history.calibrations.has(winner.candidate.id)) step.evaluations.push(await search.calibrate(winner.candidate));
  return { ...step, chosen: history.best(step, metric) };
}
