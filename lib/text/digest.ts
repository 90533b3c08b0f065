import { createHash } from "node:crypto";

/** SHA-256 of a JSON value, in hex. The order of an object's keys does not matter. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value, sortKeys) ?? "").digest("hex");
}

function sortKeys(_key: string, value: unknown): unknown {
  if (value === null || typeof value !== "object" || Array.isArray(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
}
