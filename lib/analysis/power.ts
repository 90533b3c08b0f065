import { type ColumnTable, from } from "arquero";
import { median } from "simple-statistics";
import { normalQuantile } from "../statistics/distributions.ts";
import { benjaminiHochberg, holm, mcNemar } from "../statistics/significance.ts";
import type { ResultRow } from "./results.ts";
import { distinct, rowsOf } from "./rows.ts";

type Counts = Pick<ResultRow, "n" | "lost" | "fixed">;

const Z = 1.96;

/** The half-width, in points, of Wald's 95% interval for a paired gain in one pass. */
export function halfWidth({ n, lost, fixed }: Counts): number {
  return 100 * Z * Math.sqrt(((lost + fixed) / n - ((fixed - lost) / n) ** 2) / n);
}

const resultsIn = (table: ColumnTable) => rowsOf<ResultRow>(table, "task", "n", "lost", "fixed", "gain", "changed");

/**
 * For each task, how finely its test set measures, among the runs that changed the prompt: the median share of
 * examples that the two prompts disagree on, the half-widths that follow, and the test set that a gain of `points`
 * needs in order to be found four times in five.
 */
export function powerTable(results: ColumnTable, points: number = 3): ColumnTable {
  if (!(points > 0)) throw new RangeError(`The gain to detect must be above 0 points: received ${points}`);
  const rows = resultsIn(results);
  const z = Z + normalQuantile(0.8);
  const summary = (task: string, all: ResultRow[]) => {
    const changed = all.filter((row) => row.changed);
    const widths = changed.map(halfWidth);
    const some = changed.length > 0;
    const discordant = some ? median(changed.map(({ n, lost, fixed }) => (lost + fixed) / n)) : null;
    return {
      task,
      runs: all.length,
      changed: changed.length,
      discordant,
      halfWidth: some ? median(widths) : null,
      narrowest: some ? Math.min(...widths) : null,
      widest: some ? Math.max(...widths) : null,
      examplesNeeded: discordant ? Math.ceil(z * z * discordant / (points / 100) ** 2) : null,
    };
  };
  const tasks = distinct(rows, "task").map((task) => summary(task, rows.filter((row) => row.task === task)));
  return from([...tasks, summary("all", rows)]);
}

/** How many gains and losses stand out from zero, under six rules from the most lenient to the strictest. */
export function significanceTable(results: ColumnTable): ColumnTable {
  const rows = resultsIn(results);
  const ps = rows.map(({ fixed, lost }) => mcNemar(fixed, lost));
  const firstPass = ({ n, lost, fixed }: Counts) => 100 * (fixed - lost) / n;
  const mean = ({ gain }: ResultRow) => gain ?? 0;
  const beyond = (gain: (row: ResultRow) => number, scale = 1) =>
    rows.map((row) => Math.abs(gain(row)) > scale * halfWidth(row) && row.lost + row.fixed > 0 ? gain(row) : 0);
  const under = (adjusted: number[]) => rows.map((row, i) => adjusted[i] < 0.05 ? firstPass(row) : 0);
  const rules = {
    "Mean gain, as if three passes tripled the sample": beyond(mean, 1 / Math.sqrt(3)),
    "Mean gain, against the first pass's interval": beyond(mean),
    "First-pass gain, against its interval": beyond(firstPass),
    "Exact McNemar test of the first pass": under(ps),
    "The same, adjusted by Benjamini-Hochberg": under(benjaminiHochberg(ps)),
    "The same, adjusted by Holm": under(holm(ps)),
  };
  return from(
    Object.entries(rules).map(([rule, found]) => {
      const gains = rows.filter((_, i) => found[i] > 0);
      const byTask = [...Map.groupBy(gains, ({ task }) => task)];
      const where = byTask.map(([task, { length }]) => `${length} ${task}`).join(", ");
      return { rule, gains: gains.length, losses: found.filter((gain) => gain < 0).length, of: rows.length, where };
    }),
  );
}
