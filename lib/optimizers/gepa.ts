import { z } from "zod";
import { evaluationsIn, evaluationsOf, evaluationsSpent, type GepaBudget } from "./gepa/budget.ts";
import { isMergeDue, merge } from "./gepa/merge.ts";
import { mutate } from "./gepa/mutate.ts";
import type { Optimizer, Search } from "./optimizer.ts";
import { count, lookUp, type ReflectorSettings, reflectorShape, settle } from "./parts/settings.ts";
import { emptyProposal, type Proposal } from "./step.ts";

/** The numbers of GEPA. */
export interface GepaSettings extends ReflectorSettings {
  /** It stops once it has made this many evaluations, the seed's included: "light" by default. */
  budget: GepaBudget;
  /** Stops it sooner. Unlike the budget, this may change on reopening. */
  iterations: number;
  /** Training examples in each iteration. */
  batch: number;
  /** After this many accepted merges no more are earned. 0 turns merging off. */
  merges: number;
  /** Ask for a rule for each case and add them to the prompt, in place of a whole rewrite: for small models. */
  addRules: boolean;
}

/** Settings of `gepa()`. */
export interface GepaOptions extends Partial<GepaSettings> {
  /** The numbers to start from: DSPy's by default, or "quick" ones for a model on a small machine. */
  preset?: "paper" | "quick";
}

const paper: GepaSettings = {
  budget: "light",
  iterations: Infinity,
  batch: 3,
  merges: 5,
  temperature: 1,
  maxTokens: 2048,
  addRules: false,
};
const presets = {
  paper,
  quick: { ...paper, iterations: 5, batch: 5, temperature: 0.3, maxTokens: 256, addRules: true },
};

const schema = z.strictObject({
  budget: z.union(
    [z.enum(["light", "medium", "heavy"]), count],
    "Expected light, medium, heavy or a number of evaluations",
  ),
  iterations: z.union([z.int().nonnegative(), z.literal(Infinity)], "Expected a whole number"),
  batch: count,
  merges: z.int().nonnegative(),
  ...reflectorShape,
  addRules: z.boolean(),
});

/**
 * GEPA (Agrawal and others, 2025), as DSPy runs it: reflective rewrites of one prompt at a time, and merges.
 *
 * ```ts
 * import { gepa } from "reflectory";
 *
 * const optimizer = gepa({ budget: "medium", maxWords: 300 });
 * ```
 */
export function gepa({ preset = "paper", ...given }: GepaOptions = {}): Optimizer {
  const settings = settle("GEPA", schema, lookUp(presets, preset, "preset"), given);
  const { iterations, ...fixed } = settings, { batch, maxWords } = settings;
  return {
    name: "gepa",
    settings: fixed,
    iterations,
    step: (search) => step(search, settings),
    plan: ({ calibration, nodes }) => ({
      least: { evaluations: 2 * batch, reflections: 1 },
      most: { evaluations: 2 * batch + calibration, reflections: 1 },
      shown: batch,
      budget: evaluationsIn(settings.budget, nodes, calibration),
      maxWords,
    }),
  };
}

/** It keeps no memo: all follows from the history, so that a fork with a larger budget simply goes on. */
async function step(search: Search, settings: GepaSettings): Promise<Proposal> {
  const { history, metric } = search;
  const budget = evaluationsIn(
    settings.budget,
    Object.keys(history.candidates[0].prompts).length,
    search.calibration.length,
  );
  const spent = evaluationsSpent(history);
  if (spent >= budget && !history.done) {
    const note = `The budget of ${budget} evaluations allows no iteration, as ${spent} have been made.`;
    return { ...emptyProposal(history.chosen, [history.chosen]), note, done: true };
  }
  const step = isMergeDue(history, settings.merges) && await merge(search) || await mutate(search, settings);
  // A candidate that was calibrated before is charged again, as in GEPA, though its replies come from the cache.
  for (const id of step.accepted) {
    step.evaluations.push(await search.calibrate(step.candidates[0] ?? history.candidates[id]));
  }
  return { ...step, chosen: history.best(step, metric), ...spent + evaluationsOf([step]) >= budget && { done: true } };
}
