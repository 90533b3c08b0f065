#!/usr/bin/env node
// The `reflectory` command. Each command loads only when it is called, so that an old Node gets as far as the check.
import process from "node:process";
import { command } from "./command.ts";

const HELP = `Improves a prompt from labelled examples, and says whether the gain is real.

reflectory COMMAND [options]

  optimize   improve a prompt, and test it on held-out examples
  compare    set two prompts or two models side by side
  check      ask afresh for a finished run's test, and fail on a regression
  examples   print a file's examples as they are read
  probe      check a server in a few calls, before a run
  lab        open JupyterLab, with Deno as its kernel

reflectory COMMAND --help lists a command's options.`;

const commands: Record<string, (args: string[]) => Promise<number | void>> = {
  optimize: async (args) => (await import("./commands/optimize.ts")).optimize(args),
  compare: async (args) => (await import("./commands/compare.ts")).compare(args),
  check: async (args) => (await import("./commands/check.ts")).check(args),
  examples: async (args) => (await import("./commands/examples.ts")).examples(args),
  probe: async (args) => (await import("./commands/probe.ts")).probe(args),
  lab: async (args) => (await import("./commands/lab.ts")).lab(args),
};

function checkNode(): void {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (major > 22 || (major === 22 && minor >= 17)) return;
  throw new Error(`Reflectory needs Node 22.17 or later, Bun or Deno: this is Node ${process.versions.node}`);
}

/** Node 22 warns that SQLite, which holds the replies, is experimental. A user can do nothing about that. */
function hideSqliteWarning(): void {
  const listeners = process.listeners("warning");
  process.removeAllListeners("warning");
  process.on("warning", (warning) => {
    if (warning.name === "ExperimentalWarning" && warning.message.includes("SQLite")) return;
    for (const listener of listeners) listener(warning);
  });
}

const [name, ...args] = process.argv.slice(2);
if (Object.hasOwn(commands, name)) {
  hideSqliteWarning();
  await command(name, () => {
    checkNode();
    return commands[name](args);
  });
} else if (name === "--help" || name === "-h") {
  console.log(HELP);
} else {
  console.error("%s", name === undefined ? HELP : `error: There is no command "${name}".\n\n${HELP}`);
  process.exitCode = 2;
}
