import { gammaln, sum } from "simple-statistics";
import { ranks } from "./ranks.ts";

/** The exact two-sided McNemar test, of the pairs that went from wrong to right against those that went back. */
export function mcNemar(fixed: number, broken: number): number {
  const n = fixed + broken;
  const chance = (k: number) => Math.exp(gammaln(n + 1) - gammaln(k + 1) - gammaln(n - k + 1) - n * Math.LN2);
  return Math.min(1, 2 * sum(Array.from({ length: Math.min(fixed, broken) + 1 }, (_, k) => chance(k))));
}

/** Holm's adjusted p-values. Calling those under α real risks even one false call with a chance of α at most. */
export function holm(ps: readonly number[]): number[] {
  let most = 0;
  return stepwise(ps, 1, (p, i) => most = Math.max(most, (ps.length - i) * p));
}

/** Benjamini and Hochberg's adjusted p-values, which bound the expected share of false calls. */
export function benjaminiHochberg(ps: readonly number[]): number[] {
  let least = 1;
  return stepwise(ps, -1, (p, i) => least = Math.min(least, p * ps.length / (ps.length - i)));
}

function stepwise(ps: readonly number[], order: 1 | -1, adjust: (p: number, place: number) => number): number[] {
  const adjusted = [...ps];
  [...ps.keys()].sort((a, b) => order * (ps[a] - ps[b])).forEach((at, i) =>
    adjusted[at] = Math.min(1, adjust(ps[at], i))
  );
  return adjusted;
}

/** Friedman's test that the columns rank alike within the rows, corrected for ties. Null if every row is one tie. */
export function friedman(rows: readonly (readonly number[])[]): number | null {
  const ranked = rows.map(ranks), k = ranked[0]?.length ?? 0, middle = (k + 1) / 2;
  const within = sum(ranked.flat().map((rank) => (rank - middle) ** 2));
  if (within === 0) return null;
  const between = sum(ranked[0].map((_, j) => sum(ranked.map((row) => row[j] - middle)) ** 2));
  return chiSquareTail((k - 1) * between / within, k - 1);
}

/** Abramowitz and Stegun, 26.4.6. */
function chiSquareTail(x: number, freedom: number): number {
  let series = 0;
  for (let term = 1, k = freedom + 2; term > 1e-17 * series; term *= x / k, k += 2) series += term;
  return Math.max(0, 1 - series * Math.exp(freedom / 2 * Math.log(x / 2) - x / 2 - gammaln(freedom / 2 + 1)));
}
