import { TOLERANCE } from "../../metrics/metric.ts";
import { isScored } from "../../program/outcome.ts";
import type { Evaluation } from "../step.ts";

/** The calibrations that no other dominates. Equal ones do not dominate each other, so both stay. */
export function paretoFront(calibrations: Iterable<Evaluation>): Evaluation[] {
  const pool = [...calibrations].filter(({ status }) => status !== "dropped");
  const rows = scoreRows(pool);
  const front = pool.filter((_, i) => !rows.some((rival) => dominates(rival, rows[i])));
  return front.length > 0 ? front : pool; // With scores missing, dominance can run in a circle.
}

/** Each calibration's scores, with a column for each example and NaN where it has none. */
function scoreRows(pool: readonly Evaluation[]): Float64Array[] {
  const columns = new Map<string, number>();
  for (const { outcomes } of pool) {
    for (const { example } of outcomes) if (!columns.has(example)) columns.set(example, columns.size);
  }
  return pool.map(({ outcomes }) => {
    const row = new Float64Array(columns.size).fill(NaN);
    for (const outcome of outcomes) if (isScored(outcome)) row[columns.get(outcome.example)!] = outcome.score;
    return row;
  });
}

/** No worse on any example that both have a score for, and better on one. */
function dominates(a: Float64Array, b: Float64Array): boolean {
  let better = false;
  for (let i = 0; i < a.length; i++) {
    if (a[i] - b[i] < -TOLERANCE) return false;
    better ||= a[i] - b[i] > TOLERANCE;
  }
  return better;
}
