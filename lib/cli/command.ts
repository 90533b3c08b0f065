import type { Columns } from "../examples/read.ts";
import { Terminal } from "../output/terminal.ts";

/** The command was called wrongly. */
export class UsageError extends Error {}

/** Runs a command, and exits with 0 if it finished, 1 if it failed, or 2 if it was called wrongly. */
export async function command(name: string, main: () => Promise<void>): Promise<never> {
  try {
    await main();
    Deno.exit(0);
  } catch (error) {
    const { message, code } = error as Error & { code?: unknown };
    const misused = error instanceof UsageError || String(code).startsWith("ERR_PARSE_ARGS");
    new Terminal().say(`error: ${message}${misused ? `\nSee: deno task ${name} --help` : ""}`);
    Deno.exit(misused ? 2 : 1);
  }
}

/** Aborts at the first Ctrl-C, so that half a download can be cleared away. The second ends the process. */
export function firstInterrupt(): AbortSignal {
  const interrupt = new AbortController();
  Deno.addSignalListener("SIGINT", () => {
    if (interrupt.signal.aborted) Deno.exit(1);
    interrupt.abort(new Error("Interrupted. The same command goes on from here."));
  });
  return interrupt.signal;
}

/** The value of `make`, whose failure is the caller's mistake. */
export function usage<T>(make: () => T): T {
  try {
    return make();
  } catch (cause) {
    throw new UsageError((cause as Error).message, { cause });
  }
}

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
