import { appendFileSync, existsSync, truncateSync } from "node:fs";
import { z } from "zod";

/**
 * The records of a JSON Lines file that is only ever appended to. A last line that a crash left unfinished is
 * passed over, and with `repair` removed. Any other damage is an error.
 */
export function readLines<T>(file: string, parse: (value: unknown, index: number) => T, repair = false): T[] {
  if (!existsSync(file)) return [];
  const bytes = Deno.readFileSync(file), end = bytes.lastIndexOf(10) + 1;
  const records = new TextDecoder().decode(bytes.subarray(0, end)).split("\n").slice(0, -1).map((line, i) => {
    try {
      return parse(JSON.parse(line), i);
    } catch (cause) {
      const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
      throw new Error(`Cannot read line ${i + 1} of ${file}: ${reason}`, { cause });
    }
  });
  if (repair && end < bytes.length) truncateSync(file, end);
  return records;
}

/** Adds records to such a file, in one write. With the flag "w", they replace what it held. */
export function appendLines(
  file: string,
  records: readonly unknown[],
  options: { flush?: boolean; flag?: "w" } = {},
): void {
  appendFileSync(file, records.map((record) => JSON.stringify(record) + "\n").join(""), options);
}
