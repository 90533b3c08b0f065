import { existsSync, truncateSync } from "node:fs";
import { reasonOf, writing } from "./files.ts";

const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];

/**
 * The records of a JSON Lines file that is only ever appended to. A last line that a crash left unfinished is
 * passed over, and with `repair` removed. Any other damage is an error.
 */
export function readLines<T>(file: string, parse: (value: unknown, index: number) => T, repair = false): T[] {
  if (!existsSync(file)) return [];
  const bytes = Deno.readFileSync(file), records: T[] = [];
  let start = 0;
  // A line at a time, since the whole may be longer than a string can be.
  for (let end; (end = bytes.indexOf(10, start)) >= 0; start = end + 1) {
    try {
      records.push(parse(JSON.parse(decoder.decode(bytes.subarray(start, end))), records.length));
    } catch (cause) {
      throw new Error(`Cannot read line ${records.length + 1} of ${file}: ${reasonOf(cause)}`, { cause });
    }
  }
  if (repair && start < bytes.length) truncateSync(file, start);
  return records;
}

/** Records as the text of such a file. */
export function linesOf(records: readonly unknown[]): string {
  return records.map((record) => JSON.stringify(record) + "\n").join("");
}

/** A record as a later reader of such a file will find it. */
export function asJson(record: unknown): unknown {
  return JSON.parse(JSON.stringify(record));
}

/** Such a file, held open to add to. */
export class Appender implements Disposable {
  readonly #handle: Deno.FsFile;

  constructor(readonly file: string) {
    this.#handle = writing(file, () => Deno.openSync(file, { create: true, append: true }));
  }

  /** Adds all of the records or none: room may come back to a full disk, and no line must then follow half a line. */
  add(records: readonly unknown[], { flush }: { flush?: boolean } = {}): void {
    const bytes = encoder.encode(linesOf(records));
    let written = 0;
    writing(this.file, () => {
      try {
        while (written < bytes.length) written += this.#handle.writeSync(bytes.subarray(written));
        if (flush) this.#handle.syncSync();
      } catch (error) {
        truncateSync(this.file, this.#handle.statSync().size - written);
        throw error;
      }
    });
  }

  [Symbol.dispose](): void {
    this.#handle.close();
  }
}

/** Adds records to such a file. */
export function appendLines(file: string, records: readonly unknown[], options?: { flush?: boolean }): void {
  using appender = new Appender(file);
  appender.add(records, options);
}
