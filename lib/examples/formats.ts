import { stat } from "node:fs/promises";
import { extname } from "node:path";
import { jsonLines, parquetRows, parsed, parseGrid, previewGrid, readerFor, readText } from "./decode.ts";
import { checkLimit, checkLines, checkParquet, checkSize, checkText, countDelimited, countJson } from "./limits.ts";
import { columnsAmong, fromGrid, fromRecords, HEADER_ROWS, headerIndex, isBlank, noHeader, type Row } from "./table.ts";
import { meaningOf } from "./parquet.ts";
import type { Reading } from "./reading.ts";
import { readWorkbook } from "./workbook.ts";

const readers: Record<string, (file: string, reading: Reading) => Promise<Row[]>> = {
  ".csv": delimited,
  ".tsv": delimited,
  ".txt": delimited,
  ".json": json,
  ".jsonl": json,
  ".ndjson": json,
  ".parquet": parquet,
  ".xlsx": readWorkbook,
};

/** The wanted columns of a file, in the format that its extension names. */
export async function readRows(file: string, reading: Reading): Promise<Row[]> {
  const reader = readerFor(readers, file);
  checkLimit((await stat(file)).size / 1e6, "MB");
  const rows = await reader(file, reading);
  checkText(rows);
  return rows;
}

/** The separator is the one under which the header can be found: a title or a single column misleads any guess. */
async function delimited(file: string, reading: Reading): Promise<Row[]> {
  const { wanted, choices: { quotes } } = reading;
  reading.isUntyped = true;
  const text = await readText(file);
  const start = text.slice(0, 4e6);
  const previews = [",", "\t", ";", "|"].map((delimiter) => {
    const grid = previewGrid(start, delimiter, HEADER_ROWS, quotes);
    return { delimiter, grid, width: grid[headerIndex(grid, wanted)]?.length ?? 0 };
  });
  const { delimiter, width } = previews.reduce((a, b) => b.width > a.width ? b : a);
  if (width === 0) throw noHeader(previews.map(({ grid }) => grid), wanted);
  checkSize(countDelimited(text, delimiter));
  const grid = parseGrid(text, delimiter, quotes);
  const isInDoubt = quotes === undefined && delimiter === "\t" && grid.some((row) => row.some(holdsRows));
  return fromGrid(isInDoubt && unquoted(text, width, reading) || grid, wanted);
}

function holdsRows(cell: string): boolean {
  return cell.includes("\n") && cell.includes("\t");
}

/** The lines of a tab-separated file, if each is a whole row. Two stray quotes then only seemed to enclose one text. */
function unquoted(text: string, width: number, reading: Reading): string[][] | undefined {
  const grid = parseGrid(text, "\t", false);
  const rows = grid.slice(headerIndex(grid, reading.wanted)).filter((row) => !row.every(isBlank));
  if (rows.some(({ length }) => length !== width)) return undefined;
  reading.departs(
    "Each line is read as a row, and quotes as text. If a quoted cell does span lines, give --quotes yes (quotes: true).",
  );
  return grid;
}

/** A whole number that is too long for a float keeps its digits, as text. Looking for one is slow, so seldom done. */
function parseJson(text: string): unknown {
  if (!/\d{16}|-0\s*[,\]}]/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_key, value, context?: { source?: string }) => {
    return typeof value === "number" && String(value) !== context?.source && /^-?\d+$/.test(context?.source ?? "")
      ? context!.source
      : value;
  });
}

/** Exporters name both a list and an object on each line either .json or .jsonl, so the text decides. */
async function json(file: string, { wanted }: Reading): Promise<Row[]> {
  const text = await readText(file);
  const named = extname(file).toLowerCase() !== ".json";
  if (text.trim() === "") throw new Error("it is empty");
  if (named ? !/^\s*\[/.test(text) : /^\s*\{.*\}[ \t]*\n\s*\{/.test(text)) {
    checkLines(text);
    return fromRecords(await Array.fromAsync(jsonLines([text], parseJson)), wanted, (i) => `line ${i + 1}`);
  }
  checkSize(countJson(text));
  const value = parsed(text, parseJson, "it");
  const lists = Array.isArray(value) ? [value] : Object.values(value ?? {}).filter(Array.isArray);
  if (lists.length !== 1) throw new Error("it must hold one list of objects");
  return fromRecords(lists[0], wanted, (i) => `item ${i + 1}`);
}

async function parquet(file: string, reading: Reading): Promise<Row[]> {
  let meaning = (record: unknown) => record;
  const records = parquetRows(file, (names, metadata) => {
    const columns = columnsAmong(names, reading.wanted);
    checkParquet(metadata, columns);
    meaning = meaningOf(metadata, columns, reading);
    return columns;
  });
  return fromRecords(
    await Array.fromAsync(records, (record) => meaning(record)),
    reading.wanted,
    (i) => `row ${i + 1}`,
  );
}
