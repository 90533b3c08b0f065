import { calibration } from "../../lib/workflow/history.ts";

/** The calibrations of candidates that have these rows of scores. */
export function calibrationsOf(rows: number[][]) {
  return rows.map((row, id) => {
    const outcomes = row.map((score, i) => ({ kind: "scored" as const, example: `${i}`, score, trace: {} }));
    return calibration(id, { score: null, n: row.length, outcomes });
  });
}
