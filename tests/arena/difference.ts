import { mean, quantile, sampleWithReplacement } from "simple-statistics";
import { seeded } from "../../lib/statistics/random.ts";
import type { Cell } from "./cell.ts";

const RESAMPLES = 5000;

export interface Difference {
  gain: number;
  low: number;
  high: number;
}

/**
 * How much higher the first of each pair scores, as a mean over the pairs' tasks, with a 95% percentile interval.
 * Test rows are resampled within each task, and each keeps both its scores.
 */
export function difference(pairs: readonly (readonly [Pick<Cell, "scores">, Pick<Cell, "scores">])[]): Difference {
  const tasks = pairs.map(([first, second]) => first.scores.map((score, row) => score - second.scores[row]));
  const random = seeded("arena");
  const resampled = () => mean(tasks.map((gains) => mean(sampleWithReplacement(gains, gains.length, random))));
  const [low, high] = quantile(Array.from({ length: RESAMPLES }, resampled), [0.025, 0.975]);
  return { gain: mean(tasks.map((gains) => mean(gains))), low, high };
}
