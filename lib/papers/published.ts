import { readFile } from "node:fs/promises";
import { type ColumnTable, fromCSV } from "arquero";

/**
 * One of the papers' tables, by the name of its file in data/published.
 *
 * ```ts
 * import { published } from "reflectory";
 *
 * const rounds = await published("reflector_table5_rounds");
 * ```
 */
export async function published(name: string): Promise<ColumnTable> {
  const missing = (cause?: unknown) =>
    new Error(`There is no published table "${name}": see data/published`, { cause });
  if (!/^\w+$/.test(name)) throw missing();
  const file = new URL(`../../data/published/${name}.csv`, import.meta.url);
  const text = await readFile(file, "utf8").catch((cause) => {
    throw cause.code === "ENOENT" ? missing(cause) : cause;
  });
  return fromCSV(text);
}
