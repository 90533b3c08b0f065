import type { ColumnTable } from "arquero";
import { friedman } from "../statistics/significance.ts";
import { completeTasks, gridOf } from "./comparisons.ts";

/** The p-value of Friedman's test that the optimizers rank alike in a column. With few tasks it is only rough. */
export function friedmanTest(results: ColumnTable, column: string = "score"): number | null {
  return friedman(completeTasks(gridOf(results, column)));
}
