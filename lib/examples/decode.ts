/** What reading a user's examples has in common with reading a benchmark's files. */
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { extname } from "node:path";
import type { FileMetaData } from "hyparquet";
// @ts-types="@types/papaparse"
import Papa from "papaparse";

/** The reader for a file's extension. */
export function readerFor<T>(readers: Readonly<Record<string, T>>, file: string): T {
  const reader = readers[extname(file).toLowerCase()];
  if (!reader) throw new Error(`its name must end in one of ${Object.keys(readers).join(", ")}`);
  return reader;
}

/** A file's text, a piece at a time, with every line ending as a line feed. */
export async function* textOf(file: string): AsyncIterable<string> {
  const refusal = 'it is not UTF-8 text. Save it as UTF-8 (in Excel, "CSV UTF-8")';
  const decoder = new TextDecoder("utf-8", { fatal: true });
  let last = "";
  try {
    for await (const bytes of createReadStream(file)) {
      const piece = decoder.decode(bytes, { stream: true });
      // UTF-16 without a byte order mark would pass the decoder.
      if (piece.includes("\0")) throw new Error(`it has a NUL, so ${refusal}`);
      yield (last === "\r" ? piece.replace(/^\n/, "") : piece).replace(/\r\n?/g, "\n");
      last = piece.at(-1) ?? last;
    }
    decoder.decode(); // This throws if the file ends in the middle of a character.
  } catch (cause) {
    throw cause instanceof TypeError ? new Error(refusal, { cause }) : cause;
  }
}

/** The same, whole. */
export async function readText(file: string): Promise<string> {
  return (await Array.fromAsync(textOf(file))).join("");
}

/** The first rows of delimited text, however faulty it is. */
export function previewGrid(text: string, delimiter: string, rows: number, quotes: boolean = true): string[][] {
  return Papa.parse<string[]>(text, { delimiter, newline: "\n", preview: rows, fastMode: !quotes }).data;
}

/** The cells of delimited text, by row. Without `quotes`, a quote is just a character. */
export function parseGrid(text: string, delimiter: string, quotes?: boolean): string[][] {
  const parse = (fastMode?: true) => Papa.parse<string[]>(text, { delimiter, newline: "\n", fastMode });
  const first = parse(quotes === false || undefined);
  // Tab-separated files are often written with no quoting at all, so that a quote is just a character.
  const { data, errors } = first.errors.length > 0 && delimiter === "\t" && !quotes ? parse(true) : first;
  if (errors.length > 0) {
    throw new Error(`row ${errors[0].row! + 1} has a stray or unclosed quote. If no cell is quoted, give --quotes no`);
  }
  return data;
}

/** The value of some JSON, which an error calls `what`. */
export function parsed(text: string, parse: (text: string) => unknown, what: string): unknown {
  try {
    return parse(text);
  } catch (cause) {
    throw new Error(`${what} is not JSON: ${(cause as Error).message.replace(/\s+/g, " ")}`, { cause });
  }
}

/** The value on each line of some text, or undefined on a blank one. Unicode's other line breaks occur inside values. */
export async function* jsonLines(
  pieces: Iterable<string> | AsyncIterable<string>,
  parse: (text: string) => unknown,
): AsyncIterable<unknown> {
  let number = 0;
  let rest = "";
  function value(line: string): unknown {
    number++;
    return line.trim() === "" ? undefined : parsed(line, parse, `line ${number}`);
  }
  for await (const piece of pieces) {
    const lines = piece.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop()!;
    for (const line of lines) yield value(line);
  }
  yield value(rest);
}

/**
 * The rows of a Parquet file, a row group at a time, since a file of web pages unpacks to gigabytes. `choose` sees
 * the file's description before anything is unpacked, and names the columns to read, unless it wants them all.
 */
export async function* parquetRows(
  path: string,
  choose: (names: string[], metadata: FileMetaData) => string[] | undefined,
): AsyncIterable<unknown> {
  const { parquetMetadata, parquetReadObjects, parquetSchema } = await import("hyparquet");
  const { compressors } = await import("hyparquet-compressors");
  const bytes = await readFile(path);
  // A small file may share its buffer with others, and a large one is too large to copy.
  const file = bytes.length < bytes.buffer.byteLength ? Uint8Array.from(bytes).buffer : bytes.buffer;
  const metadata = parquetMetadata(file);
  const columns = choose(parquetSchema(metadata).children.map(({ element }) => element.name), metadata);
  let rowEnd = 0;
  for (const group of metadata.row_groups) {
    const rowStart = rowEnd;
    rowEnd += Number(group.num_rows);
    yield* await parquetReadObjects({ file, metadata, compressors, columns, rowStart, rowEnd });
  }
}
