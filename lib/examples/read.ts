import { z } from "zod";
import { checkOptions } from "../text/options.ts";
import { type Example, type Input, messageSchema, type SplitName, targetText } from "./example.ts";
import { readRows } from "./formats.ts";
import { columnKey, fromRecords, isBlank, type Row } from "./table.ts";

/** A file's path, a list of objects, or an Arquero table. */
export type ExampleSource = string | readonly object[] | { objects(): object[] };

/** Which columns hold what. */
export interface Columns {
  /** One column gives a text, or a conversation if it holds messages. A list of columns gives named fields. */
  input: string | readonly string[];
  /** A list of columns gives an object of their values. Leave it out where a judge needs no right answer. */
  target?: string | readonly string[];
  /** By default, examples are numbered from 1. */
  id?: string;
  group?: string;
  /** Holds train, calibration (or validation, val, dev) or test. */
  split?: string;
  /** What to do with a row that has no target: refuse the file (the default), skip the row, or keep it as "". */
  blankTargets?: "refuse" | "skip" | "keep";
}

const splitNames: Record<string, SplitName> = {
  train: "train",
  training: "train",
  calibration: "calibration",
  validation: "calibration",
  val: "calibration",
  dev: "calibration",
  test: "test",
};

const conversation = z.array(messageSchema).min(1);

/** Reads examples from CSV, TSV, JSON, JSON Lines, Parquet or xlsx, or from rows in memory. */
export async function readExamples(source: ExampleSource, columns: Columns): Promise<Example[]> {
  checkOptions("readExamples()", columns, ["input", "target", "id", "group", "split", "blankTargets"]);
  const { input, target, id, group, split, blankTargets } = columns;
  try {
    if (!input?.length) throw new Error("'input' must name a column");
    const targets = [target ?? []].flat();
    const inputs = [input].flat().map(columnKey);
    const both = targets.find((name) => inputs.includes(columnKey(name)));
    if (both) throw new Error(`"${both}" cannot be both an input and the target`);
    const wanted = [input, target, id, group, split].flat().filter((name) => name !== undefined);
    const rows = typeof source === "string"
      ? await readRows(source, wanted)
      : fromRecords("objects" in source ? source.objects() : source, wanted, (i) => `row ${i + 1}`);
    const kept = rows.filter(({ cells }) => blankTargets !== "skip" || !targets.some((name) => isBlank(cells[name])));
    if (kept.length === 0) throw new Error("it has no rows");
    return kept.map((row, i) => toExample(row, i + 1, columns));
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    const reason = code === "ENOENT" ? "there is no such file" : message;
    const name = typeof source === "string" ? source : "the table";
    throw new Error(`Cannot read examples from ${name}: ${reason}.`, { cause });
  }
}

function toExample({ place, cells }: Row, ordinal: number, columns: Columns): Example {
  const { input, target, id, group, split, blankTargets } = columns;
  const text = (name: string) => targetText(plain(cells[name]));
  if ([input].flat().every((name) => isBlank(cells[name]))) throw new Error(`${place} has nothing in "${input}"`);
  const blank = [target || []].flat().find((name) => isBlank(cells[name]));
  if (blank && blankTargets !== "keep") {
    throw new Error(`${place} has nothing in "${blank}". Fill it in, or set blank targets to "skip" or "keep"`);
  }
  const mark = split && columnKey(cells[split]);
  if (mark && !Object.hasOwn(splitNames, mark)) {
    throw new Error(`${place} has "${text(split!)}" in "${split}", which must be train, calibration or test`);
  }
  const value: Input = typeof input === "string"
    ? Array.isArray(cells[input]) && conversation.safeParse(cells[input]).data || text(input)
    : Object.fromEntries(input.map((name) => [name, text(name)]));
  const answer = (name: string) => typeof cells[name] === "string" ? cells[name].trim() : plain(cells[name]);
  return {
    id: id ? text(id) : String(ordinal),
    input: value,
    ...(target && {
      target: typeof target === "string"
        ? answer(target)
        : Object.fromEntries(target.map((name) => [name, answer(name)])),
    }),
    ...(typeof value === "string" && { column: input as string }),
    ...(group && text(group) && { group: text(group) }),
    ...(mark && { split: splitNames[mark] }),
  };
}

/** A cell as JSON. A single value becomes text, so that it reads the same from every format. */
function plain(cell: unknown): unknown {
  if (cell === undefined || cell === null) return "";
  if (cell instanceof Date) return cell.toISOString().replace("T00:00:00.000Z", "");
  if (typeof cell !== "object") return String(cell);
  const big = (n: bigint) => Number.isSafeInteger(Number(n)) ? Number(n) : String(n);
  return JSON.parse(JSON.stringify(cell, (_key, value) => typeof value === "bigint" ? big(value) : value));
}
