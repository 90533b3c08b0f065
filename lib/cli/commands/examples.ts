import { parseArgs } from "node:util";
import { readExamples } from "../../examples/read.ts";
import { COLUMN_HELP, columnFlags, columnsOf } from "../columns.ts";
import { PROGRAM, UsageError } from "../command.ts";
import { Terminal } from "../../output/terminal.ts";

const HELP = `Prints a file's examples as they are read, as JSON Lines.

${PROGRAM} examples FILE --input COL --target COL

${COLUMN_HELP}`;

/** Prints a file's examples as they are read. */
export async function examples(args: string[]): Promise<void> {
  const options = { ...columnFlags, help: { type: "boolean", short: "h" } } as const;
  const { values: flags, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (flags.help) return console.log(HELP);
  if (positionals.length !== 1) throw new UsageError(`Name one file: received ${positionals.length}`);
  const examples = await readExamples(positionals[0], {
    ...columnsOf(flags),
    notify: (text) => new Terminal().say(text),
  });
  console.log("%s", examples.map(({ column: _, ...example }) => JSON.stringify(example)).join("\n"));
}
