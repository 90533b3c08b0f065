import { clusters, type Example } from "../examples/example.ts";
import { type Metric, TOLERANCE } from "../metrics/metric.ts";
import { type Outcome, paired } from "../program/outcome.ts";
import { tangoInterval } from "../statistics/intervals.ts";
import type { Random } from "../statistics/random.ts";
import { verdict } from "./verdict.ts";

/** Two prompts on the examples that both have scores for. Scores run from 0 to 1; null is "not defined". */
export interface Difference extends Record<"before" | "after" | "gain" | "low" | "high" | "p", number | null> {
  n: number;
  /** How many examples score higher after, and how many lower. */
  better: number;
  worse: number;
}

/** The difference between two sets of outcomes, with the 95% interval that a verdict would give it. */
export function difference(
  examples: readonly Example[],
  [first, second]: readonly (readonly Outcome[])[],
  metric: Pick<Metric, "aggregate">,
  random: Random,
): Difference {
  const inOrder = (outcomes: readonly Outcome[]) => {
    const byId = new Map(outcomes.map((outcome) => [outcome.example, outcome]));
    return examples.map(({ id }): Outcome => byId.get(id) ?? { kind: "unscored", example: id, reason: "" });
  };
  const [before, after] = [inOrder(first), inOrder(second)];
  const changes = paired(before, after).map(([a, b]) => b.score - a.score);
  const look = { candidate: 1, look: 1, calibrationGain: null };
  const found = verdict({ ...look, examples, seed: [before], best: [after], metric, random });
  const { n, gain } = found;
  const units = clusters(examples).length;
  // If no score changes, or every score flips, the resamples do not vary; but the share that could differ has a bound.
  const uniform = found.low === null && found.unscored === 0 && units > 0 && Number.isInteger(gain) &&
    changes.every((change) => change === gain);
  const { low, high, p = null } = uniform
    ? tangoInterval(units * +(gain === 1), units * +(gain === -1), units, 0.95)
    : found;
  return {
    before: found.seed,
    after: found.best,
    gain,
    low,
    high,
    p,
    n,
    better: changes.filter((change) => change > TOLERANCE).length,
    worse: changes.filter((change) => change < -TOLERANCE).length,
  };
}
