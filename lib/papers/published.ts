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
  const response = await fetch(new URL(`../../data/published/${name}.csv`, import.meta.url)).catch((cause) => {
    throw missing(cause);
  });
  if (!response.ok) throw missing(await response.text());
  return fromCSV(await response.text());
}
