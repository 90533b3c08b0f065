import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./cli.ts";

/** A folder that cannot be committed, so it is named by a variable or lies beside the checkout. It may be absent. */
function outside(variable: string, name: string): string | undefined {
  const beside = join(ROOT, "../shared", name);
  const folder = Deno.env.get(variable) ?? (existsSync(beside) ? beside : undefined);
  if (!folder) console.warn(`Skipping the tests that need a folder named by ${variable}.`);
  return folder;
}

/** The folder of real benchmark files. */
export const findData = (): string | undefined => outside("REFLECTORY_DATA", "data");

/** The folder of the papers' text. */
export const findPapers = (): string | undefined => outside("REFLECTORY_PAPERS", "papers");
