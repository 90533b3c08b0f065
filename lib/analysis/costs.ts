import { type ColumnTable, from } from "arquero";
import { sum, type Tally } from "../program/cost.ts";
import { isScored } from "../program/outcome.ts";
import type { StudyRecord } from "../study/record.ts";
import { type TestedRun, testedRuns } from "./results.ts";
import { distinct, meanOf, rowsOf } from "./rows.ts";

/** What a method scored and cost, in a study of yours or in the GTBP paper. Null is a count that is not known. */
export interface CostRow {
  optimizer: string;
  task: string;
  /** On the test set, from 0 to 1; or a distance, which is better lower. */
  score: number | null;
  lowerIsBetter: boolean;
  /** The calls of the search, and the tokens that each took on average. */
  calls: number | null;
  inputPerCall: number | null;
  outputPerCall: number | null;
  trainingTokens: number | null;
  /** The tokens that the final prompts take to answer one example, over all nodes. */
  input: number | null;
  output: number | null;
  inferenceTokens: number | null;
}

/**
 * A row for each tested run: a `CostRow` and its seed. Replies from the cache count, so a cost does not depend on what
 * ran before. The seed's calibration counts only for a search that scores candidates against one another.
 */
export function costTable(study: Pick<StudyRecord, "runs">): ColumnTable {
  return from(testedRuns(study).map(rowOf));
}

function rowOf({ optimizer, task, seed, run: { steps, settings }, test }: TestedRun): CostRow & { seed: number } {
  const answered = test.best.flat().filter(isScored);
  const searched = steps.filter(({ kind }) => kind === "search");
  const compares = searched.some(({ evaluations }) => evaluations.some(({ purpose }) => purpose !== "batch"));
  const counted = compares ? [steps[0], ...searched] : searched;
  const training = counted.every(({ cost }) => cost)
    ? sum(counted.flatMap(({ cost }) => Object.values(cost!)))
    : undefined;
  const tokens = (tally: Tally | undefined, per: number, ...sides: ("input" | "output")[]) =>
    tally?.unmetered === 0 && per > 0 ? sides.reduce((total, side) => total + tally[side], 0) / per : null;
  const lowerIsBetter = settings.metric.name.includes("Wasserstein");
  const inference = test.cost?.best.task;
  return {
    optimizer,
    task,
    seed,
    score: lowerIsBetter ? meanOf(answered.map(({ display }) => display)) : test.verdict.best,
    lowerIsBetter,
    calls: training?.calls ?? null,
    inputPerCall: tokens(training, training?.calls ?? 0, "input"),
    outputPerCall: tokens(training, training?.calls ?? 0, "output"),
    trainingTokens: tokens(training, 1, "input", "output"),
    input: tokens(inference, answered.length, "input"),
    output: tokens(inference, answered.length, "output"),
    inferenceTokens: tokens(inference, answered.length, "input", "output"),
  };
}

/** The mean of a column for an optimizer on a task, over its seeds. */
export function meanCost(
  rows: readonly CostRow[],
  optimizer: string,
  task: string,
  column: "score" | "trainingTokens" | "inferenceTokens",
): number | null {
  return meanOf(rows.filter((row) => row.optimizer === optimizer && row.task === task).map((row) => row[column]));
}

/** Each other optimizer against a rival, from a table of costs: its score's change in percent, and its tokens as multiples. */
export function ratioTable(costs: ColumnTable, rival: string = "GEPA"): ColumnTable {
  const rows = rowsOf<CostRow>(costs, "optimizer", "task", "score", "trainingTokens", "inferenceTokens");
  const optimizers = distinct(rows, "optimizer");
  if (!optimizers.includes(rival)) {
    throw new RangeError(`The table has no optimizer "${rival}": it has ${optimizers.join(", ")}`);
  }
  return from(
    distinct(rows, "task").flatMap((task) =>
      optimizers.filter((name) => name !== rival).map((optimizer) => {
        const [score, training, inference] = (["score", "trainingTokens", "inferenceTokens"] as const).map((column) => {
          const [own, other] = [optimizer, rival].map((name) => meanCost(rows, name, task, column));
          return own === null || !other ? null : own / other;
        });
        return { task, optimizer, change: score === null ? null : 100 * (score - 1), training, inference };
      })
    ),
  );
}
