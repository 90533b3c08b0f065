import { readFile, stat } from "node:fs/promises";
import { extname } from "node:path";
import { jsonLines, parquetRows, parsed, parseGrid, previewGrid, readerFor, readText } from "./decode.ts";
import {
  checkLimit,
  checkLines,
  checkParquet,
  checkSize,
  checkText,
  checkWorkbook,
  countDelimited,
  countJson,
} from "./limits.ts";
import { columnsAmong, fromGrid, fromRecords, HEADER_ROWS, headerIndex, noHeader, type Row } from "./table.ts";

const readers: Record<string, (file: string, wanted: string[]) => Promise<Row[]>> = {
  ".csv": delimited,
  ".tsv": delimited,
  ".txt": delimited,
  ".json": json,
  ".jsonl": json,
  ".ndjson": json,
  ".parquet": parquet,
  ".xlsx": xlsx,
};

/** The wanted columns of a file, in the format that its extension names. */
export async function readRows(file: string, wanted: string[]): Promise<Row[]> {
  const reader = readerFor(readers, file);
  checkLimit((await stat(file)).size / 1e6, "MB");
  const rows = await reader(file, wanted);
  checkText(rows);
  return rows;
}

/** The separator is the one under which the header can be found: a title or a single column misleads any guess. */
async function delimited(file: string, wanted: string[]): Promise<Row[]> {
  const text = await readText(file);
  const start = text.slice(0, 4e6);
  const previews = [",", "\t", ";", "|"].map((delimiter) => {
    const grid = previewGrid(start, delimiter, HEADER_ROWS);
    return { delimiter, grid, width: grid[headerIndex(grid, wanted)]?.length ?? 0 };
  });
  const { delimiter, width } = previews.reduce((a, b) => b.width > a.width ? b : a);
  if (width === 0) throw noHeader(previews.map(({ grid }) => grid), wanted);
  checkSize(countDelimited(text, delimiter));
  return fromGrid(parseGrid(text, delimiter), wanted);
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
async function json(file: string, wanted: string[]): Promise<Row[]> {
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

async function parquet(file: string, wanted: string[]): Promise<Row[]> {
  const records = parquetRows(file, (names, metadata) => {
    const columns = columnsAmong(names, wanted);
    checkParquet(metadata, columns);
    return columns;
  });
  return fromRecords(await Array.fromAsync(records), wanted, (i) => `row ${i + 1}`);
}

/** Reads the first sheet that has the columns. */
async function xlsx(file: string, wanted: string[]): Promise<Row[]> {
  const { default: readSheets } = await import("read-excel-file/node");
  const bytes = await readFile(file);
  if (String.fromCharCode(...bytes.subarray(0, 2)) !== "PK") {
    throw new Error("it is not an xlsx workbook, or it has a password. Save it again as xlsx or CSV");
  }
  await checkWorkbook(bytes);
  const grids = (await readSheets(bytes)).map((sheet) => sheet.data);
  const grid = grids.find((grid) => headerIndex(grid, wanted) >= 0);
  if (!grid) throw noHeader(grids, wanted);
  return fromGrid(grid, wanted);
}
