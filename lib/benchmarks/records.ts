import { extname } from "node:path";
// @ts-types="@types/papaparse"
import Papa from "papaparse";
import { z } from "zod";
import { readRows } from "../examples/formats.ts";

/** Which part of a file to read. */
export interface Selection {
  /** The columns of a CSV file; of a Parquet file, the only ones to decode. */
  columns?: string[];
  /** The most rows to read, of a file too large to hold. */
  limit?: number;
}

type Reader = (file: string, columns?: string[]) => AsyncIterable<unknown>;

const readers: Record<string, Reader> = {
  ".csv": csv,
  ".tsv": tsv,
  ".txt": tsv,
  ".json": json,
  ".jsonl": jsonLines,
  ".parquet": parquet,
};

/** A file's rows. Each goes through the schema as it is read, so that only what the schema keeps stays in memory. */
export async function readRecords<T>(file: string, schema: z.ZodType<T>, { columns, limit }: Selection): Promise<T[]> {
  const reader = readers[extname(file).toLowerCase()], rows: T[] = [];
  if (!reader) throw new Error(`its name must end in one of ${Object.keys(readers).join(", ")}`);
  for await (const record of reader(file, columns)) {
    const { data, error } = schema.safeParse(record);
    if (error) {
      const detail = z.prettifyError({ issues: error.issues.slice(0, 3) });
      throw new Error(`row ${rows.length + 1} is not in the benchmark's layout:\n${detail}`);
    }
    if (rows.push(data) === limit) break;
  }
  if (rows.length === 0) throw new Error("it has no rows");
  return rows;
}

async function* csv(file: string, columns: string[] = []): AsyncIterable<unknown> {
  for (const { cells } of await readRows(file, columns)) yield cells;
}

/** With no header: each row is a list of cells. */
async function* tsv(file: string): AsyncIterable<unknown> {
  const { data, errors } = Papa.parse(await Deno.readTextFile(file), { delimiter: "\t", skipEmptyLines: true });
  if (errors.length > 0) throw new Error(`row ${errors[0].row! + 1} has a stray or unclosed quote`);
  yield* data;
}

/** Anything but a list is one row. */
async function* json(file: string): AsyncIterable<unknown> {
  yield* [JSON.parse(await Deno.readTextFile(file))].flat();
}

async function* jsonLines(file: string): AsyncIterable<unknown> {
  let number = 0;
  for await (const line of lines(file)) {
    number++;
    try {
      if (line.trim() !== "") yield JSON.parse(line);
    } catch (cause) {
      throw new Error(`line ${number} is not JSON: ${(cause as Error).message}`, { cause });
    }
  }
}

/** Only a line feed ends a line: the other line breaks of Unicode occur inside rows. */
async function* lines(file: string): AsyncIterable<string> {
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let rest = "";
  for await (const bytes of (await Deno.open(file)).readable) {
    const whole = (rest + decoder.decode(bytes, { stream: true })).split("\n");
    rest = whole.pop()!;
    yield* whole;
  }
  yield rest + decoder.decode();
}

/** A row group at a time, since a file of web pages unpacks to gigabytes. */
async function* parquet(path: string, columns?: string[]): AsyncIterable<unknown> {
  const { parquetMetadata, parquetReadObjects } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const file = (await Deno.readFile(path)).buffer, metadata = parquetMetadata(file);
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    yield* await parquetReadObjects({ file, metadata, compressors, columns, rowStart, rowEnd });
  }
}
