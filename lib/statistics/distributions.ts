// The distributions, from jStat. Each agrees with SciPy to six significant digits, with one limit: a normal or
// chi-square tail is 1 less a cumulative probability, so one below 1e-10 has fewer digits, and one below 1e-16 is 0.
import untyped from "jstat";

/** The parts of jStat that are used here. It has no types of its own. */
interface JStat {
  normal: { cdf(x: number, mean: number, sd: number): number; inv(p: number, mean: number, sd: number): number };
  studentt: { inv(p: number, freedom: number): number };
  chisquare: { cdf(x: number, freedom: number): number };
  /** The regularized incomplete beta function. */
  ibeta(x: number, a: number, b: number): number;
}

const jStat: JStat = untyped;

/** The standard normal quantile. (simple-statistics' `probit` is good to two digits only.) */
export function normalQuantile(p: number): number {
  return jStat.normal.inv(p, 0, 1);
}

/** Student's t quantile. */
export function tQuantile(p: number, freedom: number): number {
  return jStat.studentt.inv(p, freedom);
}

/** The chance that a standard normal value is further from zero than `z`. */
export function normalTails(z: number): number {
  return Math.min(1, 2 * jStat.normal.cdf(-Math.abs(z), 0, 1));
}

/** The same for Student's t. The degrees of freedom need not be whole. */
export function tTails(t: number, freedom: number): number {
  // jStat's own `studentt.cdf` is off by up to 3% near zero, when the degrees of freedom are many.
  return jStat.ibeta(freedom / (freedom + t * t), freedom / 2, 0.5);
}

/** The chance that a chi-square value is above `x`. */
export function chiSquareTail(x: number, freedom: number): number {
  return Math.max(0, 1 - jStat.chisquare.cdf(x, freedom));
}

/** The chance of at most `heads` heads in `tosses` tosses of a fair coin. */
export function fairCoinTail(heads: number, tosses: number): number {
  // jStat's own `binomial.cdf` rounds to ten decimals, which loses a small p-value.
  return heads >= tosses ? 1 : jStat.ibeta(0.5, tosses - heads, heads + 1);
}
