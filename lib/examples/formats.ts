import { Buffer } from "node:buffer";
import { extname } from "node:path";
// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { fromGrid, fromRecords, headerIndex, noHeader, type Row } from "./table.ts";

type Reader = (bytes: Uint8Array<ArrayBuffer>, wanted: string[]) => Row[] | Promise<Row[]>;

const MAX_BYTES = 256e6;

const readers: Record<string, Reader> = {
  ".csv": delimited,
  ".tsv": delimited,
  ".txt": delimited,
  ".json": json,
  ".jsonl": jsonLines,
  ".ndjson": jsonLines,
  ".parquet": parquet,
  ".xlsx": xlsx,
};

/** The wanted columns of a file, in the format that its extension names. */
export async function readRows(file: string, wanted: string[]): Promise<Row[]> {
  const reader = readers[extname(file).toLowerCase()];
  if (!reader) throw new Error(`its name must end in one of ${Object.keys(readers).join(", ")}`);
  const { size } = await Deno.stat(file);
  if (size > MAX_BYTES) throw new Error(`it has ${Math.ceil(size / 1e6)} MB, and the limit is ${MAX_BYTES / 1e6} MB`);
  return await reader(await Deno.readFile(file), wanted);
}

function utf8(bytes: Uint8Array): string {
  const refusal = 'it is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8")';
  // UTF-16 without a byte order mark would pass the decoder.
  if (bytes.includes(0)) throw new Error(`byte ${bytes.indexOf(0) + 1} is a NUL, so ${refusal}`);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch (cause) {
    throw new Error(refusal, { cause });
  }
}

/** The separator is the one under which the header can be found: a title or a single column misleads any guess. */
function delimited(bytes: Uint8Array, wanted: string[]): Row[] {
  const text = utf8(bytes).replace(/\r\n?/g, "\n");
  const parse = (delimiter: string, more = {}) => Papa.parse<string[]>(text, { delimiter, newline: "\n", ...more });
  const previews = [",", "\t", ";", "|"].map((delimiter) => {
    const grid = parse(delimiter, { preview: 50 }).data;
    return { delimiter, grid, width: grid[headerIndex(grid, wanted)]?.length ?? 0 };
  });
  const { delimiter, width } = previews.reduce((a, b) => b.width > a.width ? b : a);
  if (width === 0) throw noHeader(previews.map(({ grid }) => grid), wanted);
  let { data, errors } = parse(delimiter);
  // Tab-separated files are often written with no quoting at all, so that a quote is just a character.
  if (errors.length > 0 && delimiter === "\t") ({ data, errors } = parse(delimiter, { fastMode: true }));
  if (errors.length > 0) throw new Error(`row ${errors[0].row! + 1} has a stray or unclosed quote`);
  return fromGrid(data, wanted);
}

/** A whole number that is too long for a float keeps its digits, as text. */
function parseJson(text: string): unknown {
  return JSON.parse(text, (_key, value, context?: { source?: string }) => {
    return typeof value === "number" && String(value) !== context?.source && /^-?\d+$/.test(context?.source ?? "")
      ? context!.source
      : value;
  });
}

function json(bytes: Uint8Array, wanted: string[]): Row[] {
  const value = parseJson(utf8(bytes));
  const lists = Array.isArray(value) ? [value] : Object.values(value ?? {}).filter(Array.isArray);
  if (lists.length !== 1) throw new Error("it must hold one list of objects");
  return fromRecords(lists[0], wanted, (i) => `item ${i + 1}`);
}

function jsonLines(bytes: Uint8Array, wanted: string[]): Row[] {
  const records = utf8(bytes).split(/\r\n?|\n/).map((line, i) => {
    try {
      return line.trim() === "" ? undefined : parseJson(line);
    } catch (cause) {
      throw new Error(`line ${i + 1} is not JSON: ${(cause as Error).message}`, { cause });
    }
  });
  return fromRecords(records, wanted, (i) => `line ${i + 1}`);
}

async function parquet(bytes: Uint8Array<ArrayBuffer>, wanted: string[]): Promise<Row[]> {
  const [{ parquetReadObjects }, { compressors }] = [await import("hyparquet"), await import("hyparquet-compressors")];
  return fromRecords(await parquetReadObjects({ file: bytes.buffer, compressors }), wanted, (i) => `row ${i + 1}`);
}

/** Reads the first sheet that has the columns. */
async function xlsx(bytes: Uint8Array, wanted: string[]): Promise<Row[]> {
  const { default: readSheets } = await import("read-excel-file/node");
  const grids = (await readSheets(Buffer.from(bytes))).map((sheet) => sheet.data);
  const grid = grids.find((grid) => headerIndex(grid, wanted) >= 0);
  if (!grid) throw noHeader(grids, wanted);
  return fromGrid(grid, wanted);
}
