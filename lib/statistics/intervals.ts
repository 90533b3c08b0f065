import { mean, quantileSorted, standardDeviation } from "simple-statistics";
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

/** The weight of the imagined unit, as in Jeffreys' prior. */
const IMAGINED = 0.5;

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
  if (units.length < 2) return undefined;
  const resamples = resampled(units, statistic, random);
  return resamples.error < 1e-12 ? undefined : plainInterval(resamples, level);
}

/**
 * The same for a difference of two scores, which lies between −1 and 1. A bootstrap knows only what its sample holds,
 * and misses a collapse that is too rare to be in it. So each end also goes as far as it would with half an imagined
 * unit at its worst, allowing for the skew that this brings.
 */
export function cautiousInterval<T>(
  units: readonly T[],
  statistic: (resample: readonly T[]) => number,
  level: number,
  random: Random,
): Interval | undefined {
  const n = units.length;
  if (n < 2) return undefined;
  const resamples = resampled(units, statistic, random);
  const { estimate, error, values } = resamples;
  const centre = mean(values);
  const skew = mean(values.map((value) => (value - centre) ** 3));
  // The moments are those of the sum over the units. The last term is Cornish and Fisher's.
  const end = (side: number, t: number) => {
    const distance = 1 - side * estimate;
    const second = (n * error) ** 2 + IMAGINED * distance ** 2;
    const third = side * n ** 3 * skew + IMAGINED * distance ** 3;
    const lean = third > 0 && second > 0 ? Math.max(0, t * t - 1) / 3 * third / second : 0;
    return estimate + side * (IMAGINED * distance + t * Math.sqrt(second) + lean) / (n + IMAGINED);
  };
  const t = tQuantile((1 + level) / 2, n - 1);
  const sign = Math.sign(estimate);
  const p = tTails(bisect((t) => sign * end(-sign, t) > 0, 0, 40), n - 1);
  const cautious = { low: Math.max(-1, end(-1, t)), high: Math.min(1, end(1, t)), p };
  if (error < 1e-12) return cautious;
  const plain = plainInterval(resamples, level);
  return {
    low: Math.max(-1, Math.min(cautious.low, plain.low)),
    high: Math.min(1, Math.max(cautious.high, plain.high)),
    p: Math.max(p, plain.p),
  };
}

/** A statistic of `n` units, its values on the resamples in order, and its standard error. */
interface Resamples {
  n: number;
  estimate: number;
  values: number[];
  error: number;
}

function resampled<T>(units: readonly T[], statistic: (resample: readonly T[]) => number, random: Random): Resamples {
  const n = units.length;
  const resample = () => units.map(() => units[Math.floor(random() * n)]);
  const values = Array.from({ length: RESAMPLES }, () => statistic(resample())).sort((a, b) => a - b);
  return { n, estimate: statistic(units), values, error: standardDeviation(values) * Math.sqrt(n / (n - 1)) };
}

function plainInterval({ n, estimate, values, error }: Resamples, level: number): Interval {
  const tail = (1 - level) / 2;
  const margin = tQuantile(1 - tail, n - 1) * error;
  const contrary = values.filter((value) => Math.sign(estimate) * value < 1e-12).length;
  return {
    low: Math.min(estimate - margin, quantileSorted(values, tail)),
    high: Math.max(estimate + margin, quantileSorted(values, 1 - tail)),
    p: Math.min(1, Math.max(tTails(estimate / error, n - 1), 2 * contrary / RESAMPLES)),
  };
}

/** The lower end of Wilson's 95% interval for a share of `n`, with the correction for continuity. */
export function wilsonLow(share: number, n: number): number {
  const less = Math.max(0, share - 0.5 / n);
  const spread = normalQuantile(0.975) ** 2 / n;
  return (less + spread / 2 - Math.sqrt(spread * less * (1 - less) + spread ** 2 / 4)) / (1 + spread);
}
