import { sum } from "simple-statistics";
import { chiSquareTail, fairCoinTail } from "./distributions.ts";
import { ranks } from "./ranks.ts";

/** The exact two-sided McNemar test, of the pairs that went from wrong to right against those that went back. */
export function mcNemar(fixed: number, broken: number): number {
  if (Math.abs(fixed - broken) <= 1) return 1; // No split is more even.
  return 2 * fairCoinTail(Math.min(fixed, broken), fixed + broken);
}

/** Holm's adjusted p-values. Calling those under α real risks even one false call with a chance of α at most. */
export function holm(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let most = 0;
  for (const [rank, at] of ascending(ps).entries()) {
    most = Math.max(most, (ps.length - rank) * ps[at]);
    adjusted[at] = Math.min(1, most);
  }
  return adjusted;
}

/** Benjamini and Hochberg's adjusted p-values, which bound the expected share of false calls. */
export function benjaminiHochberg(ps: readonly number[]): number[] {
  const adjusted = [...ps];
  let least = 1;
  for (const [larger, at] of ascending(ps).reverse().entries()) {
    least = Math.min(least, ps[at] * ps.length / (ps.length - larger));
    adjusted[at] = least;
  }
  return adjusted;
}

/** The indices of some values, from that of the smallest. */
function ascending(values: readonly number[]): number[] {
  return [...values.keys()].sort((a, b) => values[a] - values[b]);
}

/** Friedman's test that the columns rank alike within the rows, corrected for ties. Null if every row is one tie. */
export function friedman(rows: readonly (readonly number[])[]): number | null {
  const ranked = rows.map(ranks);
  const columns = ranked[0]?.length ?? 0;
  const middle = (columns + 1) / 2;
  const within = sum(ranked.flat().map((rank) => (rank - middle) ** 2));
  if (within === 0) return null;
  const between = sum(ranked[0].map((_, j) => sum(ranked.map((row) => row[j] - middle)) ** 2));
  return chiSquareTail((columns - 1) * between / within, columns - 1);
}
