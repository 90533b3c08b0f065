// What a Parquet file's own description says that its numbers mean.
import type { FileMetaData } from "hyparquet";
import { isRecord, structureIn } from "../text/json.ts";
import type { Reading } from "./reading.ts";

/** A function that gives a record its class names, and its 32-bit floats the digits that were meant. */
export function meaningOf(metadata: FileMetaData, columns: string[], reading: Reading): (record: unknown) => unknown {
  const described = structureIn(metadata.key_value_metadata?.find(({ key }) => key === "huggingface")?.value);
  const features = reading.isSmart ? Object(Object(described).info).features ?? {} : {};
  const leaves = metadata.row_groups[0]?.columns.flatMap((chunk) => chunk.meta_data ?? []) ?? [];
  const narrow = columns.filter((name) =>
    leaves.some(({ path_in_schema: [top], type }) => top === name && type === "FLOAT")
  );
  const classed = columns.filter((name) => JSON.stringify(features[name])?.includes('"ClassLabel"'));
  if (narrow.length > 0) reading.departs();
  for (const name of classed) {
    reading.departs(`"${name}" is read as the class names that the file gives. For its numbers, give --cells plain.`);
  }
  return (record) => {
    const cells = record as Record<string, unknown>;
    for (const name of classed) cells[name] = named(cells[name], features[name]);
    for (const name of narrow) cells[name] = shortened(cells[name]);
    return cells;
  };
}

/** Hugging Face's features nest as the values do. A class of −1 is none. */
function named(value: unknown, feature: unknown): unknown {
  const { _type: type, names, feature: inner = Array.isArray(feature) ? feature[0] : undefined } = Object(feature);
  if (Array.isArray(value)) return value.map((item) => named(item, inner ?? feature));
  if (type === "ClassLabel" && value !== null) return Number(value) < 0 ? null : names?.[Number(value)] ?? value;
  return mapFields(value, (part, key) => named(part, Object(type ? inner : feature)[key]));
}

/** The fewest digits that give the same 32-bit float. */
function shortened(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(shortened);
  if (typeof value !== "number" || Math.fround(value) !== value || Number.isSafeInteger(value)) {
    return mapFields(value, shortened);
  }
  const spellings = Array.from({ length: 9 }, (_, i) => Number(value.toPrecision(i + 1)));
  return spellings.find((short) => Math.fround(short) === value);
}

function mapFields(value: unknown, change: (part: unknown, key: string) => unknown): unknown {
  if (!isRecord(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, change(part, key)]));
}
