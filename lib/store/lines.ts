import { closeSync, existsSync, fstatSync, fsyncSync, openSync, readFileSync, truncateSync, writeSync } from "node:fs";
import { reasonOf, writing } from "./files.ts";

const decoder = new TextDecoder();
const encoder = new TextEncoder();
const LINE_FEED = 10;

/**
 * The records of a JSON Lines file that is only ever appended to. A last line that a crash left unfinished is
 * passed over, and with `repair` removed. Any other damage is an error.
 */
export function readLines<T>(
  file: string,
  parse: (value: unknown, index: number) => T,
  repair: boolean = false,
  most: number = Infinity,
): T[] {
  if (!existsSync(file)) return [];
  const bytes = readFileSync(file);
  const records: T[] = [];
  let start = 0;
  // A line at a time, since the whole may be longer than a string can be.
  for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, start)) {
    try {
      records.push(parse(JSON.parse(decoder.decode(bytes.subarray(start, end))), records.length));
    } catch (cause) {
      throw new Error(`Cannot read line ${records.length + 1} of ${file}: ${reasonOf(cause)}`, { cause });
    }
    if (records.length === most) return records;
    start = end + 1;
  }
  if (repair && start < bytes.length) truncateSync(file, start);
  return records;
}

/** Records as the text of such a file. */
export function linesOf(records: readonly unknown[]): string {
  return records.map((record) => JSON.stringify(record) + "\n").join("");
}

/** Such a file, held open to add to. */
export class Appender implements Disposable {
  readonly #descriptor: number;

  constructor(readonly file: string) {
    this.#descriptor = writing(file, () => openSync(file, "a"));
  }

  /** Adds all of the records or none: room may come back to a full disk, and no line must then follow half a line. */
  add(records: readonly unknown[], { flush }: { flush?: boolean } = {}): void {
    const bytes = encoder.encode(linesOf(records));
    writing(this.file, () => {
      const { size } = fstatSync(this.#descriptor);
      try {
        let written = 0;
        while (written < bytes.length) written += writeSync(this.#descriptor, bytes.subarray(written));
        if (flush) fsyncSync(this.#descriptor);
      } catch (error) {
        truncateSync(this.file, size);
        throw error;
      }
    });
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor);
  }
}

/** Adds records to such a file. */
export function appendLines(file: string, records: readonly unknown[], options?: { flush?: boolean }): void {
  using appender = new Appender(file);
  appender.add(records, options);
}
