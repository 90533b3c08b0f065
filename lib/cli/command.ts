import process from "node:process";
import { INSTALLED } from "../models/project.ts";
import { Terminal } from "../output/terminal.ts";

/** What a user types before a command's name. */
export const PROGRAM: string = INSTALLED ? "reflectory" : "deno task";

/** The command was called wrongly. */
export class UsageError extends Error {}

/**
 * Runs a command, and exits with 0 if it finished, 1 if it failed, or 2 if it was called wrongly.
 * It may give a code of its own.
 */
export async function command(name: string, main: (args: string[]) => Promise<number | void>): Promise<never> {
  for (const stream of [process.stdout, process.stderr]) stream.on("error", ignoreClosedPipe);
  try {
    return await exit(await main(process.argv.slice(2)) ?? 0);
  } catch (error) {
    const { message, code } = error as Error & { code?: unknown };
    const misused = error instanceof UsageError || String(code).startsWith("ERR_PARSE_ARGS");
    new Terminal().say(`error: ${message}${misused ? `\nSee: ${PROGRAM} ${name} --help` : ""}`);
    return await exit(misused ? 2 : 1);
  }
}

/** A reader such as `head` may leave before the end. */
function ignoreClosedPipe(error: Error & { code?: string }): void {
  if (error.code !== "EPIPE") throw error;
}

/** Ends the process once all is printed: `process.exit` alone drops what a pipe has not yet taken. */
async function exit(code: number): Promise<never> {
  for (const stream of [process.stdout, process.stderr]) await new Promise((resolve) => stream.write("", resolve));
  return process.exit(code);
}

/** Aborts at the first Ctrl-C, so that the replies in flight can be stored. The second ends the process. */
export function firstInterrupt(): AbortSignal {
  const interrupt = new AbortController();
  process.on("SIGINT", () => {
    if (interrupt.signal.aborted) process.exit(1);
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

/** A flag's value, which must be one of these if it is given. */
export function oneOf<const Choice extends string>(
  flag: string,
  value: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (value === undefined || choices.includes(value as Choice)) return value as Choice | undefined;
  throw new UsageError(`--${flag} must be one of ${choices.join(", ")}: received ${value}`);
}
