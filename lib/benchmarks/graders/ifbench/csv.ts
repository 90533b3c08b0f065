import { quoted } from "../../../metrics/metric.ts";
import { brokenBy, type Family, type Fault, unless } from "./constraint.ts";

/** Constraints to write a table. */
export const csv: Family = {
  "custom:csv_city"(reply) {
    const rows = table(reply, ",");
    return wrongHeader(rows[0], ["ID", "Country", "City", "Year", "Count"]) ?? wrongHeight(rows, 7) ?? wrongWidth(rows);
  },

  "custom:csv_special_character"(reply) {
    const rows = table(reply, ",");
    const header = rows[0].map((field) => field.trim());
    const special = rows.findIndex((row, i) => i > 0 && row.some(isSpecial));
    return wrongHeader(header, ["ProductID", "Category", "Brand", "Price", "Stock"]) ?? wrongHeight(rows, 14) ??
      wrongWidth(rows.slice(0, special + 1)) ??
      unless(special > 0, 'A field in double quotes must have a special character, such as "&": found none.');
  },

  "custom:csv_quotes"(reply) {
    const rows = table(reply, "\t").map((row) => row.map((field) => field.trim()));
    return wrongHeader(rows[0], ["StudentID", "Subject", "Grade", "Semester", "Score"], "tabs") ??
      wrongHeight(rows, 3) ?? wrongWidth(rows) ??
      brokenBy(rows.flat().filter((field) => unquoted(field) === field), "Every field must be in double quotes");
  },
};

/** Fields keep their quotes, which the constraints are about and a CSV library would remove. */
function table(text: string, separator: string): string[][] {
  const rows: string[][] = [[]];
  let field = "";
  let quotes = 0;
  for (const point of text.replace(/\r\n?/g, "\n").replace(/\n$/, "")) {
    if (quotes % 2 === 0 && (point === separator || point === "\n")) {
      rows.at(-1)!.push(field);
      if (point === "\n") rows.push([]);
      [field, quotes] = ["", 0];
    } else {
      if (point === '"' && (field === "" || quotes > 0)) quotes++;
      field += point;
    }
  }
  rows.at(-1)!.push(field);
  return rows;
}

function unquoted(field: string): string {
  return field.replace(/^"(.*)"$/s, "$1");
}

function isSpecial(field: string): boolean {
  return unquoted(field) !== field && /[^\p{L}\p{N}_\s]/u.test(unquoted(field));
}

function wrongHeader(row: string[], names: string[], separators = "commas"): Fault {
  return unless(
    row.length === names.length && row.every((field, i) => unquoted(field) === names[i]),
    `The first line must be the header ${names.join(", ")}, with only ${separators} between: ` +
      `its first field is ${quoted(row[0])}, of ${row.length}.`,
  );
}

function wrongHeight(rows: string[][], wanted: number): Fault {
  return unless(
    rows.length - 1 === wanted,
    `Exactly ${wanted} lines must follow the header: found ${rows.length - 1}.`,
  );
}

function wrongWidth(rows: string[][]): Fault {
  return brokenBy(rows.filter((row) => row.length !== 5).map((row) => row.join(" | ")), "Every row must have 5 fields");
}
