/** The standard normal quantile, for p above one half. (simple-statistics' `probit` is good to two digits only.) */
export function normalQuantile(p: number): number {
  return bisect((z) => normalCdf(z) < p, 0, 8);
}

/** Student's t quantile, for p above one half and whole degrees of freedom. */
export function tQuantile(p: number, freedom: number): number {
  return Math.sqrt(freedom) * Math.tan(bisect((angle) => tWithin(angle, freedom) < 2 * p - 1, 0, Math.PI / 2));
}

/** The chance that a standard normal value is further from zero than `z`. */
export function normalTails(z: number): number {
  return Math.max(0, 2 - 2 * normalCdf(Math.min(8, Math.abs(z))));
}

/** The same for Student's t. */
export function tTails(t: number, freedom: number): number {
  return Math.max(0, 1 - tWithin(Math.atan(Math.abs(t) / Math.sqrt(freedom)), freedom));
}

/** The point between `from` and `to` at which a condition stops holding. */
export function bisect(holds: (x: number) => boolean, from: number, to: number): number {
  for (let i = 0; i < 50; i++) {
    const middle = (from + to) / 2;
    if (holds(middle)) from = middle;
    else to = middle;
  }
  return (from + to) / 2;
}

/** Abramowitz and Stegun, 26.2.11. */
function normalCdf(z: number): number {
  let sum = 0;
  for (let term = z, k = 3; term > 1e-17 * sum; term *= z * z / k, k += 2) sum += term;
  return 0.5 + sum * Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI);
}

/** P(|T| < t) where tan(angle) = t / √freedom: Abramowitz and Stegun, 26.7.3 and 26.7.4. */
function tWithin(angle: number, freedom: number): number {
  const cos = Math.cos(angle), odd = freedom % 2;
  let sum = 0;
  for (let k = odd, term = cos ** odd; k < freedom; k += 2) {
    sum += term;
    term *= cos * cos * (k + 1) / (k + 2);
  }
  return odd ? (angle + Math.sin(angle) * sum) * 2 / Math.PI : Math.sin(angle) * sum;
}
