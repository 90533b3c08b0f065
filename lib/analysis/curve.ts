import { type ColumnTable, from } from "arquero";
import type { Prompts } from "../program/nodes.ts";
import type { RunRecord } from "../run/record.ts";
import type { TestRecord } from "../store/schema.ts";
import { digest } from "../text/digest.ts";

/** A calibrated candidate's scores, in percent. */
export interface CurvePoint {
  iteration: number;
  candidate: number;
  calibration: number;
  /** Null until it has been tested. */
  test: number | null;
  gap: number | null;
  best: boolean;
}

/** Each calibrated candidate's calibration score beside its test score, which `run.testCurve()` gives it. */
export function curveTable({ candidates, tests, best }: RunRecord): ColumnTable {
  const testOf = testScores(tests, candidates[0].prompts);
  const calibrated = candidates.filter(({ score, dropped }) => score !== null && !dropped);
  const rows = calibrated.map(({ id, iteration, prompts, score }): CurvePoint => {
    const share = testOf(prompts);
    const calibration = 100 * score!;
    const test = share === null ? null : 100 * share;
    const gap = test === null ? null : calibration - test;
    return { iteration, candidate: id, calibration, test, gap, best: id === best.id };
  });
  return from(rows, ["iteration", "candidate", "calibration", "test", "gap", "best"]);
}

/** The latest test score of any of a run's prompts. It goes by content, since a fork numbers its candidates anew. */
export function testScores(tests: readonly TestRecord[], seed: Prompts): (prompts: Prompts) => number | null {
  const scores = new Map(tests.map(({ prompts, verdict }) => [digest(prompts), verdict.best]));
  scores.set(digest(seed), tests.at(-1)?.verdict.seed ?? null);
  return (prompts) => scores.get(digest(prompts)) ?? null;
}
