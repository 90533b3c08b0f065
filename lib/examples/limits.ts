/** How much a file of examples may hold, and counts that tell before it is parsed or unpacked. */
import type { FileMetaData } from "hyparquet";
import { sum } from "simple-statistics";
import type { Row } from "./table.ts";

/** At these, reading comes near the 4 GB that Deno allows itself, or the longest string that it can make. */
const LIMITS = {
  "MB": 256,
  "rows": 5e6,
  "rows in one sheet": 500_000, // read-excel-file slows down past this, and by a million overflows its stack.
  "cells": 100e6,
  "MB in the wanted columns once unpacked": 1000,
  "MB of XML once unpacked": 500,
} as const;

/** Refuses an amount that is past its limit. */
export function checkLimit(amount: number, unit: keyof typeof LIMITS): void {
  if (amount <= LIMITS[unit]) return;
  const [found, limit] = [Math.ceil(amount), LIMITS[unit]].map((n) => n.toLocaleString("en"));
  const excess = `it has ${found} ${unit}, and the limit is ${limit} ${unit.split(" ")[0]}`;
  throw new Error(`${excess}. Use a sample: a run needs only a few hundred examples`);
}

/** How many rows and cells some text holds. */
export interface Size {
  rows: number;
  cells: number;
}

/** Refuses too many of either. */
export function checkSize({ rows, cells }: Size): void {
  checkLimit(rows, "rows");
  checkLimit(cells, "cells");
}

/** Counts the rows after the first, and the cells. A quote opens only at the start of a cell, or after one that closed. */
export function countDelimited(text: string, delimiter: string): Size {
  let rows = 0;
  let cells = 1;
  for (let i = 0, start = 0; i < text.length - 1; i++) {
    const mark = text[i];
    if (mark === "\n") rows++;
    if (mark === "\n" || mark === delimiter) {
      cells++;
      start = i + 1;
    } else if (mark === '"' && i === start) {
      i = Math.max(i, text.indexOf('"', i + 1));
      start = i + 1;
    }
  }
  return { rows, cells };
}

/** Counts the items of the outermost lists, and all values, by the commas between them. */
export function countJson(text: string): Size {
  let rows = 1;
  let cells = 1;
  let depth = 0;
  let listDepth = 0;
  for (let i = 0; i < text.length; i++) {
    const mark = text[i];
    if (mark === '"') {
      for (i++; i < text.length && text[i] !== '"'; i++) if (text[i] === "\\") i++;
    } else if (mark === ",") {
      cells++;
      if (depth === listDepth) rows++;
    } else if (mark === "[" || mark === "{") {
      depth++;
      if (mark === "[") listDepth ||= depth;
    } else if (mark === "]" || mark === "}") {
      if (depth === listDepth) listDepth = 0;
      depth--;
    }
  }
  return { rows, cells };
}

/** Counts the lines. */
export function checkLines(text: string): void {
  let lines = 0;
  for (let start = 0; start < text.length; lines++) start = text.indexOf("\n", start) + 1 || text.length;
  checkLimit(lines, "rows");
}

/** Goes by what the file says of the columns that will be read. */
export function checkParquet({ num_rows: rows, row_groups: groups }: FileMetaData, columns: string[]): void {
  const chunks = groups.flatMap((group) => group.columns.flatMap((chunk) => chunk.meta_data ?? []))
    .filter((chunk) => columns.includes(chunk.path_in_schema[0]));
  const total = (size: "num_values" | "total_uncompressed_size") => sum(chunks.map((chunk) => Number(chunk[size])));
  checkSize({ rows: Number(rows), cells: total("num_values") });
  checkLimit(total("total_uncompressed_size") / 1e6, "MB in the wanted columns once unpacked");
}

/** Goes by the archive's index, and then by how far each sheet's values reach: every cell up to there takes memory. */
export async function checkWorkbook(bytes: Uint8Array): Promise<void> {
  const { unzipSync } = await import("fflate");
  let unpacked = 0;
  let cells = 0;
  const sheets = unzipSync(bytes, {
    filter({ name, originalSize }) {
      if (name.endsWith(".xml")) checkLimit((unpacked += originalSize) / 1e6, "MB of XML once unpacked");
      return /worksheets\/[^/]*\.xml$/.test(name);
    },
  });
  for (const sheet of Object.values(sheets)) {
    let rows = 0;
    let height = 0;
    let last = "";
    for (const [, column, row] of new TextDecoder().decode(sheet).matchAll(/<c r="([A-Z]+)(\d+)"[^<>/]*><[vif]/g)) {
      if (Number(row) > height) [rows, height] = [rows + 1, Number(row)];
      if (column.length > last.length || (column.length === last.length && column > last)) last = column;
    }
    checkLimit(rows - 1, "rows in one sheet");
    cells += height * columnNumber(last);
  }
  checkLimit(cells, "cells");
}

/** The number of a sheet's column: 1 for A, and 27 for AA. */
export function columnNumber(letters: string): number {
  return [...letters].reduce((number, letter) => 26 * number + parseInt(letter, 36) - 9, 0);
}

/** Parquet and xlsx store a repeated text once, so only the rows show how much there is. */
export function checkText(rows: readonly Row[]): void {
  let length = 0;
  for (const { cells } of rows) {
    for (const name in cells) {
      length += typeof cells[name] === "string" ? cells[name].length : 0;
    }
  }
  checkLimit(length / 1e6, "MB in the wanted columns once unpacked");
}
