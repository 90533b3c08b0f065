import { type ColumnTable, from } from "arquero";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { type ResultRow, resultTable, withHolm } from "../../analysis/results.ts";
import { distinct, meanOf, rowsOf } from "../../analysis/rows.ts";
import { welch } from "../../statistics/welch.ts";
import type { StudyRecord } from "../../study/record.ts";

/** A row of the FLARE paper's Tables 1, 3 and 4: test scores in percent, over seeds. One seed has no SD. */
export interface DeltaRow {
  dataset: string;
  llm: string;
  optimizer: string;
  unoptimized_mean: number;
  unoptimized_sd: number | null;
  optimized_mean: number;
  optimized_sd: number | null;
  delta: number;
  /** The paper's tables lack this column, and have three. */
  runs?: number;
}

/** A row of its Table 2. The seed prompt is the method "Baseline". */
export interface SweepPoint {
  llm: string;
  validation_size: number;
  method: string;
  micro_f1_mean: number;
  micro_f1_sd: number | null;
}

/**
 * A study's means and SDs over its seeds, in the columns of the FLARE paper's Tables 1, 3 and 4. Beside them are the
 * mean calibration gap, and the spans that the final prompts copy from examples.
 */
export function deltaTable(study: Pick<StudyRecord, "runs">): ColumnTable {
  return from(summaries(study).map(({ validation_size: _, ...row }) => row));
}

/** A study whose tasks differ in the size of their calibration sets, in the columns of the FLARE paper's Table 2. */
export function sweepTable(study: Pick<StudyRecord, "runs">): ColumnTable {
  const sizes = Map.groupBy(summaries(study), ({ validation_size }) => validation_size);
  return from(
    [...sizes].sort(([a], [b]) => a - b).flatMap(([validation_size, rows]): SweepPoint[] => {
      const [{ llm, dataset, unoptimized_mean, unoptimized_sd }] = rows;
      const other = rows.find((row) => row.dataset !== dataset);
      if (other) {
        throw new Error(
          `A sweep has one task for each size, and both ${dataset} and ${other.dataset} calibrate on ${validation_size}`,
        );
      }
      const point = (method: string, micro_f1_mean: number, micro_f1_sd: number | null) => {
        return { llm, validation_size, method, micro_f1_mean, micro_f1_sd };
      };
      const optimized = rows.map((row) => point(row.optimizer, row.optimized_mean, row.optimized_sd));
      return [point("Baseline", unoptimized_mean, unoptimized_sd), ...optimized];
    }),
  );
}

/**
 * How far one optimizer ends ahead of another, for each dataset and model of a `deltaTable()`. `head_start` is the part
 * of the lead that was there before any optimization, and `p` is from Welch's test over the seeds.
 */
export function leadTable(deltas: ColumnTable, first: string = "FLARE", second: string = "GEPA"): ColumnTable {
  const all = deltaRows(deltas);
  const summary = ({ optimized_mean: mean, optimized_sd: sd, runs: n = 3 }: DeltaRow) => ({ mean, sd: sd ?? NaN, n });
  const rows = all.filter(({ optimizer }) => optimizer === first).flatMap((a) => {
    const { dataset, llm } = a;
    return all.filter((b) => b.optimizer === second && b.dataset === dataset && b.llm === llm).map((b) => {
      const lead = a.optimized_mean - b.optimized_mean;
      const head_start = a.unoptimized_mean - b.unoptimized_mean;
      return { dataset, llm, lead, head_start, p: welch(summary(a), summary(b)) };
    });
  });
  if (rows.length === 0) {
    const names = distinct(all, "optimizer").join(", ");
    throw new RangeError(`No dataset has results of both ${first} and ${second}: the optimizers are ${names}`);
  }
  return from(withHolm(rows));
}

/** The rows of a table in the columns of `deltaTable()`. */
export function deltaRows(deltas: ColumnTable): DeltaRow[] {
  return rowsOf<DeltaRow>(deltas, "dataset", "llm", "optimizer", "unoptimized_mean", "optimized_mean", "optimized_sd");
}

function summaries(study: Pick<StudyRecord, "runs">) {
  const results = rowsOf<ResultRow & { copied: number }>(resultTable(study)).filter(({ score }) => score !== null);
  // Taken about the first value, so that equal scores have an SD of exactly 0.
  const sd = (values: number[]) => values.length > 1 ? sampleStandardDeviation(values.map((x) => x - values[0])) : null;
  return [...Map.groupBy(results, ({ task, optimizer }) => JSON.stringify([task, optimizer])).values()].map((seeds) => {
    const [{ task, optimizer }] = seeds;
    const { run } = study.runs.find((member) => member.task === task)!;
    const before = seeds.map(({ baseline }) => baseline!);
    const after = seeds.map(({ score }) => score!);
    return {
      dataset: task,
      llm: run.settings.model.name,
      optimizer,
      runs: seeds.length,
      unoptimized_mean: mean(before),
      unoptimized_sd: sd(before),
      optimized_mean: mean(after),
      optimized_sd: sd(after),
      delta: mean(after) - mean(before),
      gap: meanOf(seeds.map(({ gap }) => gap)),
      copied: seeds.reduce((sum, { copied }) => sum + copied, 0),
      validation_size: run.data.calibration.length,
    };
  });
}
