import { observations } from "../reflection/evidence.ts";
import { sample, weightedChoice } from "../statistics/random.ts";
import type { Optimizer, Search } from "./optimizer.ts";
import { breed, breedSchema, type BreedSettings, quick } from "./parts/children.ts";
import { paretoFront } from "./parts/front.ts";
import { lookUp, settle } from "./parts/settings.ts";
import { markOf, strategies, type Strategy, type StrategyName, strategyOf } from "./parts/strategies.ts";
import { emptyProposal, type Proposal } from "./step.ts";

/** Settings of `paretoSearch()`. */
export interface ParetoOptions extends Partial<BreedSettings> {
  strategy?: StrategyName | Strategy;
  /** The numbers to start from: the paper's by default, or "quick" ones for a model on a small machine. */
  preset?: "paper" | "quick";
}

const presets: Record<string, BreedSettings> = {
  paper: { iterations: 20, batch: 20, children: 5, groupSize: 3, temperature: 1, maxTokens: 2048, addRules: false },
  quick,
};

/** The single-parent search of "What Should the Reflector See?", by default on failures only. */
export function paretoSearch(
  { strategy = "failures-only", preset = "paper", ...given }: ParetoOptions = {},
): Optimizer {
  const chosen = strategyOf(strategy);
  const settings = settle("the search", breedSchema, lookUp(presets, preset, "preset"), given);
  const { iterations, ...fixed } = settings, { name, evidence, select } = chosen;
  return {
    name,
    settings: { ...fixed, strategy: markOf(chosen) },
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

async function step(search: Search, strategy: Strategy, settings: BreedSettings): Promise<Proposal> {
  const { iteration, history, random, metric } = search;
  const front = paretoFront(history.calibrations.values());
  const parent =
    history.candidates[weightedChoice(front, ({ score }) => score!, random("parent", iteration)).candidate];
  const step = emptyProposal(history.chosen, [parent.id]);

  const examples = strategy.evidence ? sample(search.train, settings.batch, random("batch", iteration)) : [];
  if (examples.length > 0) {
    step.evaluations.push({ candidate: parent.id, purpose: "batch", ...await search.evaluate(parent, examples) });
  }
  const outcomes = step.evaluations[0]?.outcomes ?? [], batch = observations(outcomes, examples);
  const brood = await breed(search, step, { parent, outcomes, batch }, strategy, settings);
  const winner = brood && await strategy.select(brood.children, brood.selecting);
  if (!winner) return step;

  step.accepted.push(winner.candidate.id);
  if (!history.calibrations.has(winner.candidate.id)) step.evaluations.push(await search.calibrate(winner.candidate));
  return { ...step, chosen: history.best(step, metric) };
}
