import { readFile } from "node:fs/promises";
import { z } from "zod";
import { jsonLines, parquetRows, parseGrid, readerFor, readText, textOf } from "../examples/decode.ts";
import { readRows } from "../examples/formats.ts";
import { Reading } from "../examples/reading.ts";

/** Which part of a file to read. */
export interface Selection {
  /** The columns of a CSV file; of a Parquet file, the only ones to decode. */
  columns?: string[];
  /** The most rows to read, of a file too large to hold. */
  limit?: number;
  /** Reads each line as one row of text, in this encoding, whatever the file's name ends in. */
  lines?: "utf-8" | "windows-1252";
}

type Reader = (file: string, columns?: string[]) => AsyncIterable<unknown>;

const readers: Record<string, Reader> = {
  ".csv": csv,
  ".tsv": tsv,
  ".txt": tsv,
  ".json": json,
  ".jsonl": (file) => jsonLines(textOf(file), JSON.parse),
  ".parquet": (file, columns) => parquetRows(file, () => columns),
};

/** A file's rows. Each goes through the schema as it is read, so that only what the schema keeps stays in memory. */
export async function readRecords<T>(file: string, schema: z.ZodType<T>, selection: Selection): Promise<T[]> {
  const { columns, limit, lines } = selection;
  const records = lines ? linesOf(file, lines) : readerFor(readers, file)(file, columns);
  const rows: T[] = [];
  for await (const record of records) {
    if (record === undefined) continue;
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
  for (const { cells } of await readRows(file, new Reading(columns, {}))) yield cells;
}

/** With no header: each row is a list of cells. */
async function* tsv(file: string): AsyncIterable<unknown> {
  yield* parseGrid(await readText(file), "\t").filter((row) => row.join("\t") !== "");
}

/** Anything but a list is one row. */
async function* json(file: string): AsyncIterable<unknown> {
  yield* [JSON.parse(await readText(file))].flat();
}

/** The lines that are not blank, without the space around them. */
async function* linesOf(file: string, encoding: string): AsyncIterable<string> {
  const text = new TextDecoder(encoding, { fatal: true }).decode(await readFile(file));
  yield* text.split("\n").map((line) => line.trim()).filter(Boolean);
}
