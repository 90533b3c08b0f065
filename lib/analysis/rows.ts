import { type ColumnTable, from } from "arquero";
import { mean } from "simple-statistics";

/** A table's rows, once it is known to have some, and these columns. */
export function rowsOf<Row>(table: ColumnTable, ...columns: (keyof Row & string)[]): Row[] {
  if (typeof table?.columnNames !== "function") {
    throw new TypeError("Expected an Arquero table, such as resultTable(study)");
  }
  if (table.numRows() === 0) throw new RangeError("The table has no rows. A run has one once it is tested.");
  const names = table.columnNames();
  const missing = columns.find((column) => !names.includes(column));
  if (missing) throw new RangeError(`The table needs a column "${missing}": it has ${names.join(", ")}`);
  return table.objects() as Row[];
}

/** The values of a column, each once, in the order that they come. */
export function distinct<Row, Column extends keyof Row>(rows: readonly Row[], column: Column): Row[Column][] {
  return [...new Set(rows.map((row) => row[column]))];
}

/** The mean of the values that are known, or null if none is. */
export function meanOf(values: readonly (number | null | undefined)[]): number | null {
  const known = values.filter((value) => typeof value === "number");
  return known.length > 0 ? mean(known) : null;
}

/** A table with its numbers rounded, for reading. */
export function rounded(table: ColumnTable, decimals: number = 1): ColumnTable {
  const round = (value: unknown) => typeof value === "number" ? Number(value.toFixed(decimals)) : value;
  const rows = table.objects().map((row) => Object.entries(row).map(([name, value]) => [name, round(value)]));
  return from(rows.map((row) => Object.fromEntries(row)), table.columnNames());
}
