import { z } from "zod";
import { sample } from "../../statistics/random.ts";
import type { Search } from "../optimizer.ts";
import { type Candidate, isOutraced } from "../step.ts";

/** The children of the best prompt that must fail before another branch is tried. */
export const PATIENCE = 4;

const memoSchema = z.object({
  /** The best candidate when the memo was written. A hand edit may have changed it since. */
  best: z.int(),
  /** Its children that have failed since another branch was last tried. */
  misses: z.int(),
  /** A candidate on another branch that has just beaten its parent. */
  rising: z.int().optional(),
});

/** What a step of the race leaves for the next. */
export type Memo = z.infer<typeof memoSchema>;

/** The last step's memo, if it still holds. */
export function memoOf({ memo, history: { chosen } }: Search): Memo {
  const stored = memoSchema.optional().parse(memo);
  return stored?.best === chosen ? stored : { best: chosen, misses: 0 };
}

/**
 * The best prompt, as a rule. If its children keep failing, it may be a dead end, so an untried candidate near the seed
 * gets a turn, and that branch is followed for as long as it rises. The more generations the best has behind it, the
 * less likely that is.
 */
export function chooseParent({ history, iteration, random }: Search, { best, misses, rising }: Memo): Candidate {
  const { candidates, calibrations, steps } = history;
  const draw = random("parent", iteration);
  const depths: number[] = [];
  if (rising !== undefined) return candidates[rising];
  for (const { id, parents: [parent] } of candidates) depths[id] = parent === undefined ? 0 : depths[parent] + 1;
  if (misses < PATIENCE || draw() * depths[best] ** 2 >= 1) return candidates[best];
  const tried = new Set([best, ...steps.flatMap(({ parents }) => parents)]);
  const untried = [...calibrations.values()]
    .filter((run) => !tried.has(run.candidate) && (run.status !== "dropped" || isOutraced(run)))
    .map(({ candidate }) => candidate);
  return candidates[sample(untried, Infinity, draw).sort((a, b) => depths[a] - depths[b])[0] ?? best];
}
