import { z } from "zod";

/** More distinct texts than this are not a set of labels. */
const MOST_LABELS = 40;

/**
 * The shape of a JSON value, filled out from its peers: those in the same place in other examples. Where the peers are
 * a few short texts that recur, only those are allowed.
 */
export function shapeOf(value: unknown, peers: readonly unknown[]): z.ZodType {
  if (typeof value === "number") return z.number();
  if (typeof value === "boolean") return z.boolean();
  if (value === null) return z.null();
  if (Array.isArray(value)) {
    const items = peers.filter(Array.isArray).flat();
    return z.array(shapeOf(value[0] ?? items[0] ?? "", items)).min(Math.min(1, value.length));
  }
  if (typeof value === "object") {
    const field = (key: string) => peers.map((peer) => Object(peer)[key]);
    const entries = Object.entries(value).filter(([, item]) => item !== undefined);
    return z.object(Object.fromEntries(entries.map(([key, item]) => [key, shapeOf(item, field(key))])));
  }
  const texts = peers.filter((peer) => typeof peer === "string");
  const labels = [...new Set(texts)].sort();
  const few = labels.length > 0 && labels.length <= Math.min(MOST_LABELS, texts.length / 2);
  return few && labels.every(({ length }) => length <= 80) ? z.enum(labels) : z.string();
}
