/** A sample, as a paper prints it. The SD divides by n − 1. */
export interface Summary {
  mean: number;
  sd: number;
  n: number;
}

/** The two-sided p-value of Welch's test, or null if a sample has one value or neither varies. */
export function welch(first: Summary, second: Summary): number | null {
  const [a, b] = [first, second].map(({ sd, n }) => sd * sd / n);
  if (Math.min(first.n, second.n) < 2 || !(a + b > 0)) return null;
  const t = Math.abs(first.mean - second.mean) / Math.sqrt(a + b);
  const freedom = (a + b) ** 2 / (a * a / (first.n - 1) + b * b / (second.n - 1));
  // The degrees of freedom are not whole. With t = √freedom · tan(angle), the density is a power of the cosine.
  const beyond = (angle: number) => integral((x) => Math.cos(x) ** (freedom - 1), angle, Math.PI / 2);
  return beyond(Math.atan(t / Math.sqrt(freedom))) / beyond(0);
}

/** By the midpoint rule. */
function integral(f: (x: number) => number, from: number, to: number): number {
  const steps = 2000, width = (to - from) / steps;
  let sum = 0;
  for (let i = 0.5; i < steps; i++) sum += f(from + i * width);
  return sum * width;
}
