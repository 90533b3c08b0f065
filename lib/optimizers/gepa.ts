import { z } from "zod";
import { defineOptimizer } from "./define.ts";
import { evaluationsIn, type GepaBudget } from "./gepa/budget.ts";
import { isMergeDue, merge } from "./gepa/merge.ts";
import { mutate, type MutationSettings } from "./gepa/mutate.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { type PresetOption, SHORT_REPLY } from "./parts/presets.ts";
import { checkSettings, count, reflectorShape } from "./parts/settings.ts";
import { evaluationsOf } from "./step.ts";

/** The numbers of GEPA. */
export interface GepaSettings extends MutationSettings {
  /** It stops once it has made this many evaluations, the seed's included: "light" by default. */
  budget: GepaBudget;
  /** Stops it sooner. Unlike the budget, this may change on reopening. */
  iterations: number;
  /** After this many accepted merges no more are earned. 0 turns merging off. */
  merges: number;
}

/** Settings of `gepa()`. */
export type GepaOptions = Partial<GepaSettings> & PresetOption;

/** DSPy's numbers. */
const standard: GepaSettings = {
  budget: "light",
  iterations: Infinity,
  batch: 3,
  merges: 5,
  temperature: 1,
  maxTokens: 2048,
  addRules: false,
};
const quick = { iterations: 5, batch: 5, ...SHORT_REPLY, addRules: true };

const shape = {
  budget: z.union(
    [z.enum(["light", "medium", "heavy"]), count],
    "Expected light, medium, heavy or a number of evaluations",
  ),
  iterations: z.union([z.int().nonnegative(), z.literal(Infinity)], "Expected a whole number"),
  batch: count,
  merges: z.int().nonnegative(),
  ...reflectorShape,
  addRules: z.boolean(),
};

/**
 * GEPA (Agrawal and others, 2025), as DSPy runs it: reflective rewrites of one prompt at a time, and merges.
 *
 * ```ts
 * import { gepa } from "reflectory";
 *
 * const optimizer = gepa({ budget: "medium", maxWords: 300 });
 * ```
 */
export function gepa(options: GepaOptions = {}): Optimizer {
  const settings = checkSettings("gepa()", shape, { standard, quick }, options);
  const { iterations, ...fixed } = settings;
  const { batch, maxWords } = settings;
  return defineOptimizer("gepa", (search) => iterate(search, settings), {
    guessesLimits: options.maxTokens === undefined,
    iterations,
    settings: fixed,
    plan: ({ calibration, nodes }) => ({
      least: { evaluations: 2 * batch, reflections: 1 },
      most: { evaluations: 2 * batch + calibration, reflections: 1 },
      shown: batch,
      budget: evaluationsIn(settings.budget, nodes, calibration),
      maxWords,
    }),
  });
}

/** It keeps no memo: all follows from the history, so that a fork with a larger budget simply goes on. */
async function iterate(search: Iteration, settings: GepaSettings): Promise<void> {
  const { history, metric, step } = search;
  const nodes = Object.keys(history.candidates[0].prompts).length;
  const budget = evaluationsIn(settings.budget, nodes, search.calibration.length);
  const spent = history.evaluations;
  if (spent >= budget && !history.done) {
    return search.stop(`The budget of ${budget} evaluations allows no iteration, as ${spent} have been made.`);
  }
  const merged = isMergeDue(history, settings.merges) && await merge(search);
  if (!merged) await mutate(search, settings);
  // A candidate that was calibrated before is charged again, as in GEPA, though its replies come from the cache.
  for (const id of step.accepted) {
    step.evaluations.push(await search.calibrate(step.candidates[0] ?? history.candidates[id]));
  }
  step.chosen = history.best(step, metric);
  if (spent + evaluationsOf([step]) >= budget) search.stop();
}
