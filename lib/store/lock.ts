import { join } from "node:path";

/** Keeps other work out of a folder. The system frees the lock if its holder dies. */
export function lock(folder: string, busy: string): Disposable {
  const file = Deno.openSync(join(folder, "lock"), { create: true, write: true });
  if (file.tryLockSync(true)) return file;
  file.close();
  throw new Error(busy);
}
