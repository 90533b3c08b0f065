import { join } from "node:path";
import { z } from "zod";

/** Keeps other work out of a folder. The system frees the lock if its holder dies. */
export function lock(folder: string, busy: string): Disposable {
  const file = Deno.openSync(join(folder, "lock"), { create: true, write: true });
  if (file.tryLockSync(true)) return file;
  file.close();
  throw new Error(busy);
}

/** A JSON file, checked. */
export function readWhole<T>(file: string, schema: z.ZodType<T>): T {
  try {
    return schema.parse(JSON.parse(new TextDecoder().decode(Deno.readFileSync(file))));
  } catch (cause) {
    const reason = cause instanceof z.ZodError ? z.prettifyError(cause) : (cause as Error).message;
    throw new Error(`Cannot read ${file}: ${reason}`, { cause });
  }
}

/** Replaces a JSON file, which a crash leaves either as it was or as it should be. */
export function writeWhole(file: string, value: unknown): void {
  Deno.writeTextFileSync(`${file}.part`, JSON.stringify(value, null, 2) + "\n");
  Deno.renameSync(`${file}.part`, file);
}
