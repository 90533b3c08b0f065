import type { Columns } from "../examples/read.ts";
import { oneOf, UsageError } from "./command.ts";

const text = { type: "string" } as const;
const texts = { type: "string", multiple: true } as const;

/** The flags that say how to read a file. */
export const columnFlags = {
  "input": texts,
  "target": texts,
  "group": text,
  "split-column": text,
  "blank-targets": text,
  "sheet": text,
  "quotes": text,
  "cells": text,
  "system-messages": text,
};

/** Their help. */
export const COLUMN_HELP =
  `  --input COL            the input; for several, repeat it or put commas between them. COL may be
                         a path, such as inputs.question or "messages[0].content"
  --target COL           the right answer; for an object of several, repeat it. By default, a
                         conversation's last assistant turn
  --group COL            rows that share a value stay on one side of the split
  --split-column COL     holds train, calibration or test
  --blank-targets HOW    refuse (the default), skip or keep rows that have no target
  --sheet NAME           of a workbook: by default, the first visible one with the columns
  --quotes yes|no        whether quotes enclose cells, or are just text
  --cells plain          read no conversation, assertion, type, class name or format into a cell
  --system-messages HOW  replace a conversation's own with the prompt, or keep them after it`;

/** Their values. */
export type ColumnValues = {
  [Flag in keyof typeof columnFlags]?: typeof columnFlags[Flag] extends typeof texts ? string[] : string;
};

/** The columns that the flags name. */
export function columnsOf(flags: ColumnValues): Columns {
  const { group, "split-column": split, sheet } = flags;
  const input = (flags.input ?? []).flatMap((names) => names.split(",")).map((name) => name.trim());
  if (input.length === 0) throw new UsageError("--input must name a column");
  const quotes = oneOf("quotes", flags.quotes, ["yes", "no"]);
  return {
    input: input.length === 1 ? input[0] : input,
    target: flags.target?.length === 1 ? flags.target[0] : flags.target,
    group,
    split,
    blankTargets: oneOf("blank-targets", flags["blank-targets"], ["refuse", "skip", "keep"]),
    sheet,
    quotes: quotes && quotes === "yes",
    cells: oneOf("cells", flags.cells, ["smart", "plain"]),
    systemMessages: oneOf("system-messages", flags["system-messages"], ["replace", "keep"]),
  };
}
