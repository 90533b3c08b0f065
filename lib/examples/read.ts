import { z } from "zod";
import { checkOptions } from "../text/options.ts";
import { type Example, type Input, type SplitName, targetText } from "./example.ts";
import { readRows } from "./formats.ts";
import { checkPaths, columnKey, fromRecords, isBlank, plain, type Row } from "./table.ts";
import { conversationIn, withAnswerApart, withoutOldPrompt } from "./chat.ts";
import { markReadAnew, Reading, type ReadingChoices } from "./reading.ts";
import { targetReader } from "./targets.ts";

/** A file's path, a list of objects, or an Arquero table. */
export type ExampleSource = string | readonly object[] | { objects(): object[] };

/** Which columns hold what. A name may be a path into a column, such as "inputs.question" or "messages[-1].content". */
export interface Columns extends ReadingChoices {
  /** One column gives a text, or a conversation if it holds messages. A list of columns gives named fields. */
  input: string | readonly string[];
  /** A list of columns gives an object of their values, with their types. Leave it out where a judge needs no right answer. */
  target?: string | readonly string[];
  /** By default, examples are numbered from 1. */
  id?: string;
  group?: string;
  /** Holds train, calibration (or validation, val, dev) or test. */
  split?: string;
  /** What to do with a row that has no target: refuse the file (the default), skip the row, or keep it as "". */
  blankTargets?: "refuse" | "skip" | "keep";
  /** Hears how a file that could be read in two ways was read. By default, that is printed. */
  notify?: (message: string) => void;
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

const OPTIONS = [
  "input",
  "target",
  "id",
  "group",
  "split",
  "blankTargets",
  "sheet",
  "quotes",
  "cells",
  "systemMessages",
  "notify",
] as const;

const choicesSchema = z.object({
  sheet: z.string().optional(),
  quotes: z.boolean().optional(),
  cells: z.enum(["plain", "smart"]).optional(),
  systemMessages: z.enum(["replace", "keep"]).optional(),
});

/** Reads examples from CSV, TSV, JSON, JSON Lines, Parquet or xlsx, or from rows in memory. */
export async function readExamples(source: ExampleSource, columns: Columns): Promise<Example[]> {
  checkOptions("readExamples()", columns, OPTIONS);
  const { data: choices, error } = choicesSchema.safeParse(columns);
  if (error) throw new TypeError(`readExamples() cannot take these options:\n${z.prettifyError(error)}`);
  const { input, target, id, group, split, notify } = columns;
  try {
    if (!input?.length) throw new Error("'input' must name a column");
    const inputs = [input].flat().map(columnKey);
    const both = [target ?? []].flat().find((name) => inputs.includes(columnKey(name)));
    if (both) throw new Error(`"${both}" cannot be both an input and the target`);
    const wanted = [input, target, id, group, split].flat().filter((name) => name !== undefined);
    const reading = new Reading(wanted, choices);
    const rows = typeof source === "string"
      ? await readRows(source, reading)
      : fromRecords("objects" in source ? source.objects() : source, wanted, (i) => `row ${i + 1}`);
    checkPaths(rows);
    const examples = withoutOldPrompt(toExamples(rows, columns, reading), reading);
    if (reading.isNew) markReadAnew(examples);
    for (const notice of reading.notices) notify?.(notice);
    return examples;
  } catch (cause) {
    const { code, message } = cause as Error & { code?: string };
    const reason = code === "ENOENT" ? "there is no such file" : message;
    const name = typeof source === "string" ? source : "the table";
    throw new Error(`Cannot read examples from ${name}: ${reason}.`, { cause });
  }
}

function toExamples(rows: readonly Row[], columns: Columns, reading: Reading): Example[] {
  const { target, blankTargets } = columns;
  const targetOf = target ? targetReader(rows, target, reading) : undefined;
  const kept = blankTargets === "skip" ? rows.filter((row) => !blankTarget(row, columns)) : rows;
  if (kept.length === 0) throw new Error("it has no rows");
  return kept.map((row, i) => {
    try {
      return withAnswerApart(toExample(row, i + 1, columns, reading, targetOf), reading);
    } catch (cause) {
      throw new Error(`${row.place} has ${(cause as Error).message}`, { cause });
    }
  });
}

/** A target column that a row leaves blank. Of promptfoo's several, one is enough. */
function blankTarget({ cells }: Row, { target }: Columns): string | undefined {
  const names = [target || []].flat();
  const isAsserted = names.some((name) => /^__expected\d*$/.test(name) && !isBlank(cells[name]));
  return isAsserted ? undefined : names.find((name) => isBlank(cells[name]));
}

/** It throws what the row has that is wrong. */
function toExample(
  row: Row,
  ordinal: number,
  columns: Columns,
  reading: Reading,
  targetOf?: (cells: Row["cells"]) => unknown,
): Example {
  const { cells } = row;
  const { input, id, group, split, blankTargets } = columns;
  const text = (name: string) => targetText(plain(cells[name]));
  if ([input].flat().every((name) => isBlank(cells[name]))) throw new Error(`nothing in "${input}"`);
  const blank = blankTarget(row, columns);
  if (blank && blankTargets !== "keep") {
    throw new Error(`nothing in "${blank}". Fill it in, or set blank targets to "skip" or "keep"`);
  }
  const mark = split && columnKey(cells[split]);
  if (mark && !Object.hasOwn(splitNames, mark)) {
    throw new Error(`"${text(split!)}" in "${split}", which must be train, calibration or test`);
  }
  const value: Input = typeof input === "string"
    ? conversationIn(cells[input], reading) ?? text(input)
    : Object.fromEntries(input.map((name) => [name, text(name)]));
  return {
    id: id ? text(id) : String(ordinal),
    input: value,
    ...(targetOf && { target: targetOf(cells) }),
    ...(typeof value === "string" && { column: input as string }),
    ...(group && text(group) && { group: text(group) }),
    ...(mark && { split: splitNames[mark] }),
  };
}
