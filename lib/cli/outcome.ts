import { comparisonMarkdown, comparisonView } from "../display/comparison.ts";
import type { Prompts, SideBySide } from "../mod.ts";
import { printable } from "../output/terminal.ts";
import { promptsSchema } from "../program/nodes.ts";
import { replaceFile } from "../store/files.ts";
import { UsageError } from "./command.ts";
import type { Flags } from "./flags.ts";
import { read } from "./task.ts";

/** What `compare` and `check` both take. */
export const COMPARING_FLAGS = ["prompt", "prompt-file", "config", "margin", "summary", "json"] as const;

/** What their exit codes mean. */
export const EXIT_HELP =
  `It exits with 3 if the finding is "worse", with 1 if there is no verdict, as after an outage, and
otherwise with 0.`;

/** The prompt of a flag, or of the file that its twin names. A file whose name ends in .json has prompts by name. */
export async function promptIn(flags: Flags, flag: "prompt" | "against"): Promise<string | Prompts | undefined> {
  const file = flags[`${flag}-file`];
  if (file === undefined) return flags[flag];
  if (flags[flag] !== undefined) throw new UsageError(`Give --${flag} or --${flag}-file, not both`);
  if (!file.endsWith(".json")) return await read(file, "prompt");
  return await read(file, "prompts", (text) => {
    const { data } = promptsSchema.safeParse(JSON.parse(text));
    if (!data) throw new Error("it must be an object of texts by name, as prompts.json is");
    return data;
  });
}

/** The margin, which the flag gives in points. */
export function marginIn({ margin }: Flags): number | undefined {
  if (margin === undefined || margin < 100) return margin && margin / 100;
  throw new UsageError(`--margin is in points, out of 100: received ${margin}`);
}

/** Prints a result and writes its summary. It gives the exit code, or throws if there is no verdict. */
export function conclude(result: SideBySide, json: boolean | undefined, summary: string | undefined): number {
  if (summary !== undefined) replaceFile(summary, comparisonMarkdown(result));
  console.log("%s", json ? JSON.stringify(result) : printable(comparisonView(result).text));
  if (result.finding === "no verdict") {
    throw new Error("There is no verdict, so this is neither a pass nor a regression.");
  }
  return result.finding === "worse" ? 3 : 0;
}
