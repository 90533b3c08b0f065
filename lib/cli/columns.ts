import type { Columns } from "../examples/read.ts";
import { UsageError } from "./command.ts";

/** The flags that say how to read a file. */
export const columnFlags = {
  "input": { type: "string", multiple: true },
  "target": { type: "string" },
  "group": { type: "string" },
  "split-column": { type: "string" },
  "blank-targets": { type: "string" },
  "help": { type: "boolean", short: "h" },
} as const;

/** Their help. */
export const COLUMN_HELP = `  --input COL            the input; for several, repeat it or put commas between them
  --target COL           the right answer
  --group COL            rows that share a value stay on one side of the split
  --split-column COL     holds train, calibration or test
  --blank-targets HOW    refuse (the default), skip or keep rows that have no target`;

type ColumnValues =
  & { input?: string[] }
  & Partial<Record<"target" | "group" | "split-column" | "blank-targets", string>>;

/** The columns that the flags name. */
export function columnsOf(flags: ColumnValues): Columns {
  const { target, group, "split-column": split, "blank-targets": blankTargets = "refuse" } = flags;
  const input = (flags.input ?? []).flatMap((names) => names.split(",")).map((name) => name.trim());
  if (input.length === 0) throw new UsageError("--input must name a column");
  if (blankTargets !== "refuse" && blankTargets !== "skip" && blankTargets !== "keep") {
    throw new UsageError(`--blank-targets must be refuse, skip or keep: received ${blankTargets}`);
  }
  return { input: input.length === 1 ? input[0] : input, target, group, split, blankTargets };
}
