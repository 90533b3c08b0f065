import { isSuccess } from "../metrics/metric.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { answerBatch } from "./parts/batch.ts";
import { BlockCalibrator } from "./parts/blocks.ts";
import { type ChildrenSettings, childrenShape, quick, writeChildren } from "./parts/children.ts";
import type { PresetOption } from "./parts/presets.ts";
import { checkSettings } from "./parts/settings.ts";
import { markOf, strategies, type Strategy, type StrategyName } from "./parts/strategies.ts";
import { eliminate, FEWEST, mostInElimination } from "./race/elimination.ts";
import { chooseParent, type Memo, memoOf, PATIENCE } from "./race/parent.ts";

/** Settings of `raceSearch()`. */
export interface RaceOptions extends Partial<ChildrenSettings>, PresetOption {
  /** The evidence and the template come from this: "failures-only" by default. The race does the selecting. */
  strategy?: StrategyName | Strategy;
}

const standard: ChildrenSettings = {
  iterations: 10,
  batch: 12,
  children: 4,
  groupSize: 3,
  temperature: 1,
  maxTokens: 2048,
  addRules: false,
};

/**
 * Rewrites the best prompt from its failures, and races the rewrites against it on blocks of
 * calibration examples, so that each is scored only as far as it takes to tell.
 *
 * ```ts
 * import { raceSearch } from "reflectory";
 *
 * const optimizer = raceSearch({ iterations: 20, maxWords: 300 });
 * ```
 */
export function raceSearch(options: RaceOptions = {}): Optimizer {
  const { strategy, ...settings } = checkSettings("raceSearch()", childrenShape, { standard, quick }, options);
  if (!strategy.evidence) {
    throw new RangeError(
      `The race gates each child on examples, and "${strategy.name}" draws none. Try "no-examples+val".`,
    );
  }
  const gated = { ...strategy, select: strategies["failures-only"].select };
  const { iterations, ...fixed } = settings;
  const { batch, children, groupSize, maxWords } = settings;
  return defineOptimizer("race", (search) => iterate(search, gated, settings), {
    guessesLimits: options.maxTokens === undefined,
    iterations,
    settings: { ...fixed, strategy: markOf(strategy) ?? strategy.name },
    plan({ train, calibration }) {
      const trials = children * groupSize;
      const revived = Math.ceil(calibration / (Math.ceil(PATIENCE / children) + 1));
      const raced = mostInElimination(children, calibration);
      return {
        least: { evaluations: Math.min(train, batch) + trials, reflections: children },
        most: { evaluations: train + trials + raced + revived, reflections: children },
        shown: groupSize,
        maxWords,
      };
    },
  });
}

async function iterate(search: Iteration, strategy: Strategy, settings: ChildrenSettings): Promise<void> {
  const { history, metric, step } = search;
  const memo = memoOf(search);
  const parent = chooseParent(search, memo);
  const isBest = parent.id === memo.best;
  step.parents.push(parent.id);

  const answered = await answerBatch(search, parent, search.train, settings);
  if (isBest && answered.batch.filter(isSuccess).length === search.train.length) {
    search.stop("The best prompt gets every training example right.");
  } else {
    const written = await writeChildren(search, answered, strategy, settings, true);
    const trials = await written?.selecting.trials(written.children) ?? [];
    const passed = trials.filter(({ passed, candidate }) => passed && !history.calibrations.has(candidate));
    step.accepted = [...new Set(passed.map(({ candidate }) => candidate))];
  }

  const blocks = new BlockCalibrator(search);
  const candidates = [...history.candidates, ...step.candidates];
  const winner = await eliminate(search, blocks, parent, step.accepted.map((id) => candidates[id]));
  // A best prompt that has held its place is worth knowing well, as its early lead may have been luck.
  await blocks.run(parent, isBest && !winner ? Infinity : FEWEST);
  step.evaluations.push(...blocks.calibrations);
  const best = history.best(step, metric);
  const next: Memo = best !== memo.best
    ? { best, misses: 0 }
    : { best, misses: isBest ? memo.misses + settings.children : 0, rising: winner?.id };
  step.chosen = best;
  search.remember(next);
}
