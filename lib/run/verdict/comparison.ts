// Two prompts on the same examples: their scores, and an interval for the difference.
import { clusters, type Example } from "../../examples/example.ts";
import { aggregate, type Metric } from "../../metrics/metric.ts";
import { isScored, type Outcome, type Scored } from "../../program/outcome.ts";
import { bootstrapInterval, cautiousInterval, type Interval, tangoInterval } from "../../statistics/intervals.ts";
import type { Random } from "../../statistics/random.ts";

/** What a comparison is drawn from. */
export interface Sides {
  examples: readonly Example[];
  /** For each pass, the outcomes in the order of the examples. */
  seed: readonly (readonly Outcome[])[];
  best: readonly (readonly Outcome[])[];
  metric: Pick<Metric, "aggregate" | "majorityScore">;
  random: Random;
  /** The ids of examples that the search as good as saw. */
  leaked?: ReadonlySet<string>;
}

/** An example, with each prompt's scores in the passes that it has one for. */
export interface Pair extends Example {
  before: Scored[];
  after: Scored[];
  /** The change in its mean score. A score that is lacking counts as 0. */
  change: number;
}

/** What it comes to. Scores run from 0 to 1; null is "not defined". */
export interface Comparison extends Record<"seed" | "best" | "gain", number | null> {
  /** The examples that are scored throughout. */
  pairs: Pair[];
  /** How many others only one of the prompts lacks a score for. */
  unscoredBy: { seed: number; best: number };
  /** The examples that a gain must also hold on: none that leaked, and those that only the best failed to answer. */
  strict: Pair[];
  units: number;
  method: "Tango" | "bootstrap";
  /** It reaches as far as any fair reading of the unscored and the leaked examples does. */
  interval?: Interval;
  /** The interval of `pairs` alone. */
  narrow?: Interval;
}

/** With a greater share of the examples unscored, there is no interval. */
export const MOST_UNSCORED = 0.1;

/** Compares two prompts. A `plain` interval makes no allowance for a collapse that the sample lacks. */
export function comparison(sides: Sides, level: number, { plain }: { plain?: boolean } = {}): Comparison {
  const { examples, metric, leaked } = sides;
  const passes = sides.seed.length;
  const all = examples.map((example, i): Pair => {
    const [before, after] = [sides.seed, sides.best].map((side) => side.map((pass) => pass[i]).filter(isScored));
    return { ...example, before, after, change: (totalOf(after) - totalOf(before)) / passes };
  });
  const isWhole = ({ before, after }: Pair) => before.length + after.length === 2 * passes;
  const pairs = all.filter(isWhole);
  const [withSeed, withBest] = (["before", "after"] as const).map((side) =>
    all.filter((pair) => pair[side].length === passes)
  );
  const [strict, lenient] = [withSeed, withBest].map((some) => some.filter(({ id }) => !leaked?.has(id)));

  const scoreOf = (sample: readonly Pair[], side: "before" | "after") =>
    sides.seed.reduce((sum, _, pass) => sum + aggregate(metric, sample.map((pair) => pair[side][pass])), 0) / passes;
  const gainOf = (units: readonly Pair[][]) => {
    const pooled: Pair[] = [];
    let [sum, count] = [0, 0];
    for (const unit of units) {
      count += unit.length;
      for (const pair of unit) {
        if (metric.aggregate && isWhole(pair)) pooled.push(pair);
        else sum += pair.change;
      }
    }
    if (pooled.length > 0) sum += pooled.length * (scoreOf(pooled, "after") - scoreOf(pooled, "before"));
    return sum / count;
  };
  const groups = clusters(pairs);
  const isSimple = passes === 1 && !metric.aggregate && all.every(isRightOrWrong);
  const intervalOf = (sample: readonly Pair[]) => {
    const units = sample === pairs ? groups : clusters(sample);
    if (!isSimple || units.length < sample.length || units.length === 0) {
      return (plain ? bootstrapInterval : cautiousInterval)(units, gainOf, level, sides.random);
    }
    const [fixed, broken] = [1, -1].map((way) => sample.filter(({ change }) => change === way).length);
    return tangoInterval(fixed, broken, sample.length, level);
  };

  const isUsable = pairs.length > 0 && examples.length - pairs.length <= MOST_UNSCORED * examples.length;
  const narrow = isUsable ? intervalOf(pairs) : undefined;
  const [lower, upper] = [strict, lenient].map((sample) =>
    sample.length === pairs.length && sample.every(isWhole) ? narrow : narrow && intervalOf(sample)
  );
  const [seed, best] = pairs.length > 0 ? [scoreOf(pairs, "before"), scoreOf(pairs, "after")] : [null, null];
  const gain = pairs.length > 0 ? best! - seed! : null;
  const towardZero = (other: Interval, sample: readonly Pair[]) => gain! * gainOf([[...sample]]) > 0 ? other.p : 1;
  return {
    pairs,
    unscoredBy: { seed: withBest.length - pairs.length, best: withSeed.length - pairs.length },
    strict,
    units: groups.length,
    seed,
    best,
    gain,
    method: isSimple && groups.length === pairs.length ? "Tango" : "bootstrap",
    narrow,
    interval: narrow && lower && upper && {
      low: Math.max(-1, Math.min(narrow.low, lower.low)),
      high: Math.min(1, Math.max(narrow.high, upper.high)),
      p: Math.max(narrow.p, gain! > 0 ? towardZero(lower, strict) : towardZero(upper, lenient)),
    },
  };
}

/** Whether all of an example's scores are 0 or 1. */
export function isRightOrWrong({ before, after }: Pair): boolean {
  return [...before, ...after].every(({ score }) => score === 0 || score === 1);
}

function totalOf(outcomes: readonly Scored[]): number {
  return outcomes.reduce((sum, { score }) => sum + score, 0);
}
