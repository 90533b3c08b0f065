import { readdir, rmdir, unlink } from "node:fs/promises";
import { join } from "node:path";
import { scratch } from "../support/scripted.ts";

/** A temporary folder for an install. On some disks, removing its many files one by one would take minutes. */
export function installFolder(): { path: string } & AsyncDisposable {
  const { path } = scratch();
  return { path, [Symbol.asyncDispose]: () => removeInParallel(path) };
}

/** A symbolic link is removed, and not followed. */
async function removeInParallel(folder: string): Promise<void> {
  const entries = await readdir(folder, { withFileTypes: true });
  await Promise.all(entries.map((entry) => {
    const path = join(folder, entry.name);
    return entry.isDirectory() ? removeInParallel(path) : unlink(path);
  }));
  await rmdir(folder);
}
