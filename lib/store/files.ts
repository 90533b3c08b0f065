import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import process from "node:process";
import { z } from "zod";

/** What an error says, with a schema's complaints set out. */
export function reasonOf(error: unknown): string {
  return error instanceof z.ZodError ? z.prettifyError(error) : (error as Error).message;
}

/** Does some writing, and names the file if it fails: the system's error for a full disk does not. */
export function writing<T>(file: string, write: () => T): T {
  try {
    return write();
  } catch (cause) {
    throw new Error(`Cannot write ${file}: ${reasonOf(cause)}`, { cause });
  }
}

/** A JSON file, checked. */
export function readWhole<T>(file: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(readFileSync(file))));
  } catch (cause) {
    throw new Error(`Cannot read ${file}: ${reasonOf(cause)}`, { cause });
  }
}

/** Replaces a JSON file. */
export function writeWhole(file: string, value: unknown): void {
  replaceFile(file, JSON.stringify(value, null, 2) + "\n");
}

/** Writes a file, and its folder if need be. A crash or a full disk leaves it either as it was or as it should be. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${process.pid}.part`;
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true });
    try {
      writeFileSync(draft, content, { flush: true });
      renameSync(draft, file);
    } finally {
      rmSync(draft, { force: true });
    }
  });
}
