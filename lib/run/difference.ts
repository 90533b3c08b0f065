import type { Example } from "../examples/example.ts";
import { type Metric, TOLERANCE } from "../metrics/metric.ts";
import type { Outcome } from "../program/outcome.ts";
import type { Random } from "../statistics/random.ts";
import { comparison } from "./verdict/comparison.ts";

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
  options?: { plain?: boolean },
): Difference {
  const inOrder = (outcomes: readonly Outcome[]) => {
    const byId = new Map(outcomes.map((outcome) => [outcome.example, outcome]));
    return examples.map(({ id }): Outcome => byId.get(id) ?? { kind: "unscored", example: id, reason: "" });
  };
  const sides = { examples, seed: [inOrder(first)], best: [inOrder(second)], metric, random };
  const { pairs, seed, best, gain, interval } = comparison(sides, 0.95, options);
  const { low = null, high = null, p = null } = interval ?? {};
  return {
    before: seed,
    after: best,
    gain,
    low,
    high,
    p,
    n: pairs.length,
    better: pairs.filter(({ change }) => change > TOLERANCE).length,
    worse: pairs.filter(({ change }) => change < -TOLERANCE).length,
  };
}
