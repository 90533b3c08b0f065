// What a test that found nothing could have found.
import { mean, sum } from "simple-statistics";
import { clusters } from "../../examples/example.ts";
import { normalQuantile } from "../../statistics/distributions.ts";
import type { Pair } from "./comparison.ts";

/** A test's reach. */
export interface Power {
  /** The gain that it finds four times in five. */
  detectable: number;
  /** The gain in question, and the examples that would find that as often. */
  sought: number;
  examplesNeeded: number;
}

/** A gain smaller than this is seldom worth a larger test. */
const WORTHWHILE = 0.03;

/** The reach of a test of these examples, from how their changes vary. The gain in question is the one that was seen. */
export function powerOf(pairs: readonly Pair[], level: number): Power {
  const units = clusters(pairs);
  const size = pairs.length / units.length;
  const gain = mean(pairs.map(({ change }) => change));
  const variance = mean(units.map((unit) => (sum(unit.map(({ change }) => change - gain)) / size) ** 2));
  const z = normalQuantile((1 + level) / 2) + normalQuantile(0.8);
  const spread = z * z * variance;
  // Even if no example ever got worse, about this many must improve.
  const fewest = 0.7 * z * z;
  const detectable = Math.min(1, Math.hypot(Math.sqrt(spread / units.length), fewest / units.length));
  const sought = Math.min(Math.max(gain, WORTHWHILE), 0.9 * detectable);
  const needed = (spread + Math.hypot(spread, 2 * fewest * sought)) / (2 * sought ** 2);
  return { detectable, sought, examplesNeeded: Math.ceil(Number((needed * size).toPrecision(2))) };
}

/**
 * The gain that so many examples, each right or wrong, would find four times in five, if the new prompt also breaks
 * this share of them. The variance of a change is then the gain, plus twice that share, less the gain squared.
 */
export function detectableBy(units: number, broken: number): number {
  const ratio = (normalQuantile(0.975) + normalQuantile(0.8)) ** 2 / units;
  return Math.min(1, (ratio + Math.sqrt(ratio ** 2 + 8 * broken * ratio * (1 + ratio))) / (2 * (1 + ratio)));
}
