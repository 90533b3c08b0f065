// When a notebook's cell fails to open a run, its variable still holds the old one, and the cells after it run on.
import { resolve, sep } from "node:path";

/** The folders whose latest opening failed. */
const refused = new Set<string>();

/** Opens a run or a study. If that fails, what was opened there before does no more work until it succeeds. */
export function replacing<T>(folder: string, open: () => T): T {
  refused.add(resolve(folder));
  const opened = open();
  refused.delete(resolve(folder));
  return opened;
}

/** Refuses work in a folder whose latest opening failed. */
export function checkCurrent(folder: string): void {
  const failed = [...refused].find((other) => (resolve(folder) + sep).startsWith(other + sep));
  if (failed === undefined) return;
  throw new Error(
    `The latest attempt to open ${failed} failed, so this run still has the earlier settings. Mend the cell that ` +
      "opens it, or undo your change there, and run that cell again.",
  );
}
