import { quantileSorted, standardDeviation } from "simple-statistics";
import { normalQuantile, normalTails, tQuantile, tTails } from "./distributions.ts";
import type { Random } from "./random.ts";

/** A confidence interval. */
export interface Interval {
  low: number;
  high: number;
  /** The p-value that goes with it: an interval leaves out zero if its level is under 1 − p. */
  p: number;
}

/**
 * Tango's (1998) score interval for the difference of two paired proportions: of `n` pairs, `fixed` went from wrong
 * to right and `broken` from right to wrong.
 */
export function tangoInterval(fixed: number, broken: number, n: number, level: number): Interval {
  const z = normalQuantile((1 + level) / 2);
  const gain = (fixed - broken) / n;
  const plausible = (delta: number) => {
    // The likeliest share of broken pairs, were the true difference `delta`, is the root of a quadratic.
    const b = (2 * n - fixed + broken) * delta - fixed - broken;
    const c = -broken * delta * (1 - delta);
    const share = (Math.sqrt(Math.max(0, b * b - 8 * n * c)) - b) / (4 * n);
    return (fixed - broken - n * delta) ** 2 <= z * z * n * (2 * share + delta * (1 - delta));
  };
  const p = fixed === broken ? 1 : normalTails((fixed - broken) / Math.sqrt(fixed + broken));
  return { low: bisect(plausible, gain, -1), high: bisect(plausible, gain, 1), p };
}

/** The point between `from` and `to` at which a condition stops holding. */
function bisect(holds: (x: number) => boolean, from: number, to: number): number {
  for (let i = 0; i < 50; i++) {
    const middle = (from + to) / 2;
    if (holds(middle)) from = middle;
    else to = middle;
  }
  return (from + to) / 2;
}

const RESAMPLES = 2000;

/**
 * A bootstrap interval for a statistic of independent units, or undefined if the resamples do not vary.
 *
 * The percentile interval is too narrow on small samples, so each end goes at least as far as Student's t times the
 * bootstrap's standard error, corrected for its bias.
 */
export function bootstrapInterval<T>(
  units: readonly T[],
  statistic: (resample: readonly T[]) => number,
  level: number,
  random: Random,
): Interval | undefined {
  const n = units.length;
  if (n < 2) return undefined;
  const resample = () => units.map(() => units[Math.floor(random() * n)]);
  const values = Array.from({ length: RESAMPLES }, () => statistic(resample())).sort((a, b) => a - b);
  const error = standardDeviation(values) * Math.sqrt(n / (n - 1));
  if (error < 1e-12) return undefined;
  const estimate = statistic(units);
  const tail = (1 - level) / 2;
  const margin = tQuantile(1 - tail, n - 1) * error;
  const contrary = values.filter((value) => Math.sign(estimate) * value < 1e-12).length;
  return {
    low: Math.min(estimate - margin, quantileSorted(values, tail)),
    high: Math.max(estimate + margin, quantileSorted(values, 1 - tail)),
    p: Math.min(1, Math.max(tTails(estimate / error, n - 1), 2 * contrary / RESAMPLES)),
  };
}
