import { type ColumnTable, from } from "arquero";
import { sampleCorrelation, sum } from "simple-statistics";
import { TOLERANCE } from "../metrics/metric.ts";
import { distinct, meanOf, rowsOf } from "./rows.ts";

/** Any row of results. */
export type AnyResult = { optimizer: string; task: string } & Record<string, unknown>;

/** One measure for each optimizer and task, with seeds averaged. */
export interface MeasureGrid {
  optimizers: string[];
  tasks: string[];
  at(optimizer: string, task: string): number | null;
}

/** The grid of a column, or of a function of each row. */
export function gridOf(results: ColumnTable, measure: string | ((row: AnyResult) => number)): MeasureGrid {
  const rows = rowsOf<AnyResult>(results, "optimizer", "task", ...typeof measure === "string" ? [measure] : []);
  const cells = Map.groupBy(rows, ({ optimizer, task }) => JSON.stringify([optimizer, task]));
  const value = typeof measure === "string" ? (row: AnyResult) => row[measure] as number | null : measure;
  return {
    optimizers: distinct(rows, "optimizer"),
    tasks: distinct(rows, "task"),
    at: (optimizer, task) => meanOf((cells.get(JSON.stringify([optimizer, task])) ?? []).map(value)),
  };
}

/** A mean in which each value has the same weight, and which is null unless all are known. */
export function meanIfAllKnown(values: readonly (number | null)[]): number | null {
  return values.includes(null) ? null : meanOf(values);
}

/**
 * A column of the results as optimizers by tasks, with a mean for each and a last row of means. A table of scores
 * begins with the seed prompt's.
 */
export function wideTable(results: ColumnTable, column: string = "score"): ColumnTable {
  const { optimizers, tasks, at } = gridOf(results, column);
  const across = (at: MeasureGrid["at"]) => (task: string) =>
    meanIfAllKnown(optimizers.map((optimizer) => at(optimizer, task)));
  const row = (optimizer: string, value: (task: string) => number | null) =>
    [optimizer, ...tasks.map(value), meanIfAllKnown(tasks.map(value))] as const;
  return tableOf(["optimizer", ...tasks, "mean"], [
    ...column === "score" ? [row("seed prompt", across(gridOf(results, "baseline").at))] : [],
    ...optimizers.map((optimizer) => row(optimizer, (task) => at(optimizer, task))),
    row("mean", across(at)),
  ]);
}

/** For some pairs of optimizers, or all: the first's score less the second's on each task, the mean, and its wins. */
export function differenceTable(results: ColumnTable, pairs?: readonly (readonly [string, string])[]): ColumnTable {
  const { optimizers, tasks, at } = gridOf(results, "score");
  const unknown = pairs?.flat().find((name) => !optimizers.includes(name));
  if (unknown) throw new RangeError(`The results have no optimizer "${unknown}": they have ${optimizers.join(", ")}`);
  const all = optimizers.flatMap((first, i) => optimizers.slice(i + 1).map((second) => [first, second]));
  return tableOf(
    ["first", "second", ...tasks, "mean", "wins", "of"],
    (pairs ?? all).map(([first, second]) => {
      const leads = tasks.map((task) => {
        const a = at(first, task);
        const b = at(second, task);
        return a === null || b === null ? null : a - b;
      });
      const known = leads.filter((lead) => lead !== null);
      return [first, second, ...leads, meanOf(known), sum(known.map((lead) => Number(lead > TOLERANCE))), known.length];
    }),
  );
}

/** Pearson's r over the runs, by default of calibration gain and test gain. Null if either does not vary. */
export function correlation(results: ColumnTable, x: string = "calibrationGain", y: string = "gain"): number | null {
  const rows = rowsOf<Record<string, number | null>>(results, x, y).filter((row) => row[x] !== null && row[y] !== null);
  const [xs, ys] = [x, y].map((column) => rows.map((row) => row[column]!));
  const varies = (values: number[]) => values.some((value) => Math.abs(value - values[0]) > TOLERANCE);
  return varies(xs) && varies(ys) ? sampleCorrelation(xs, ys) : null;
}

function tableOf(names: string[], rows: readonly (readonly unknown[])[]): ColumnTable {
  const clash = names.find((name, i) => names.indexOf(name) !== i);
  if (clash) throw new RangeError(`A task cannot be called "${clash}" in this table, which has such a column`);
  return from(rows.map((row) => Object.fromEntries(names.map((name, i) => [name, row[i]]))), names);
}

/** For each task that all the optimizers have a value on, those values. */
export function completeTasks({ optimizers, tasks, at }: MeasureGrid): number[][] {
  return tasks.map((task) => optimizers.map((optimizer) => at(optimizer, task)))
    .filter((values): values is number[] => !values.includes(null));
}
