import { tTails } from "./distributions.ts";

/** A sample, as a paper prints it. The SD divides by n − 1. */
export interface SampleSummary {
  mean: number;
  sd: number;
  n: number;
}

/** The two-sided p-value of Welch's test, or null if a sample has one value or neither varies. */
export function welch(first: SampleSummary, second: SampleSummary): number | null {
  const [a, b] = [first, second].map(({ sd, n }) => sd * sd / n);
  if (Math.min(first.n, second.n) < 2 || !(a + b > 0)) return null;
  const t = Math.abs(first.mean - second.mean) / Math.sqrt(a + b);
  const freedom = (a + b) ** 2 / (a * a / (first.n - 1) + b * b / (second.n - 1));
  return tTails(t, freedom);
}
