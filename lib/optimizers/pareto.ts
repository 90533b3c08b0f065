import { observations } from "../reflection/evidence.ts";
import { sample, weightedChoice } from "../statistics/random.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { type ChildrenSettings, childrenShape, quick, writeChildren } from "./parts/children.ts";
import { paretoFront } from "./parts/front.ts";
import type { PresetOption } from "./parts/presets.ts";
import { checkSettings } from "./parts/settings.ts";
import { markOf, strategies, type Strategy, type StrategyName } from "./parts/strategies.ts";
import { hasFormerRules, reaching } from "./parts/nodes.ts";

/** Settings of `paretoSearch()`. */
export interface ParetoOptions extends Partial<ChildrenSettings>, PresetOption {
  strategy?: StrategyName | Strategy;
}

const standard: ChildrenSettings = {
  iterations: 20,
  batch: 20,
  children: 5,
  groupSize: 3,
  temperature: 1,
  maxTokens: 2048,
  addRules: false,
};

/** The single-parent search of "What Should the Reflector See?", by default on failures only. */
export function paretoSearch(options: ParetoOptions = {}): Optimizer {
  const { strategy, ...settings } = checkSettings("paretoSearch()", childrenShape, { standard, quick }, options);
  const { iterations, ...fixed } = settings;
  const { name, evidence, select } = strategy;
  return defineOptimizer(name, (search) => iterate(search, strategy, settings), {
    guessesLimits: options.maxTokens === undefined,
    iterations,
    settings: { ...fixed, strategy: markOf(strategy) },
    plan({ train, calibration }) {
      const batch = evidence ? Math.min(train, settings.batch) : 0;
      const children = evidence ? settings.children : 1;
      const shown = evidence ? settings.groupSize : 0;
      const judged = select === strategies["llm-judge"].select;
      const least = { evaluations: batch + (judged ? 1 : children) * shown, reflections: children + Number(judged) };
      const most = { ...least, evaluations: least.evaluations + calibration };
      return { least, most, shown, maxWords: settings.maxWords };
    },
  });
}

async function iterate(search: Iteration, strategy: Strategy, settings: ChildrenSettings): Promise<void> {
  const { iteration, history, random, step } = search;
  const front = paretoFront(history.calibrations.values());
  const drawn = weightedChoice(front, ({ score }) => score!, random("parent", iteration));
  const parent = history.candidates[drawn.candidate];
  step.parents.push(parent.id);

  const pool = strategy.evidence ? await reaching(search, parent, search.train) : [];
  const examples = sample(pool, settings.batch, random("batch", iteration));
  if (examples.length > 0) {
    step.evaluations.push({ candidate: parent.id, purpose: "batch", ...await search.evaluate(parent, examples) });
  }
  const outcomes = step.evaluations[0]?.outcomes ?? [];
  const batch = observations(outcomes, examples);
  const written = await writeChildren(search, { parent, outcomes, batch }, strategy, settings, hasFormerRules(search));
  const winner = written && await strategy.select(written.children, written.selecting);
  await search.offer(winner?.candidate);
}
