import { probe as tryOut } from "../../models/probe.ts";
import { printable, Terminal } from "../../output/terminal.ts";
import { counted } from "../../text/numbers.ts";
import { firstInterrupt, PROGRAM, usage, UsageError } from "../command.ts";
import { readConfig } from "../config.ts";
import { readFlags, SERVER_FLAGS } from "../flags.ts";
import { modelsOf } from "../models.ts";

const HELP = `Checks a model in a few short calls: chat, usage, a schema, tools and the limit on a reply.

${PROGRAM} probe --base-url URL --model NAME [options]

  --base-url URL, --model NAME, --api-version DATE, --price IN/OUT, --thinking HOW, --extra-body JSON
                         as for optimize
  --config FILE.ts       a module that gives the model, such as one of the AI SDK
  --json                 print the result as one object

It exits with 1 if a check fails. A run needs only what its task uses.`;

/** Checks a model. */
export async function probe(args: string[]): Promise<void> {
  const flags = readFlags(args, [...SERVER_FLAGS, "config", "json"]);
  if (flags.help) return console.log(HELP);
  if (flags.file) throw new UsageError(`probe reads no file: received ${flags.file}`);
  const config = await readConfig(flags.config);
  if (!flags["base-url"] && !flags.model && !config.model) {
    throw new UsageError("Name the model to check, with --base-url, --model or --config");
  }
  const { model } = usage(() => modelsOf(flags, config));
  const terminal = new Terminal();
  const { checks, notices, spent } = await tryOut(model, {
    signal: firstInterrupt(),
    notify: (text) => terminal.say(text),
  });
  const lines = [
    ...checks.map(({ name, passed, detail }) => `${passed ? "ok    " : "FAILED"}  ${name.padEnd(6)}  ${detail}`),
    ...notices,
    `That took ${counted(spent.calls, "call")}.`,
  ];
  console.log("%s", flags.json ? JSON.stringify({ checks, notices, calls: spent.calls }) : printable(lines.join("\n")));
  const failed = checks.filter(({ passed }) => !passed).map(({ name }) => name);
  if (failed.length > 0) throw new Error(`${model.name} failed the check of ${failed.join(", ")}.`);
}
