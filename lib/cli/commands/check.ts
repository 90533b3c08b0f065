import { join } from "node:path";
import { check as checkRun, type Task } from "../../mod.ts";
import { Terminal } from "../../output/terminal.ts";
import { recalledMetric, recalledTask } from "../../run/recall.ts";
import { replaceFile } from "../../store/files.ts";
import { Journal } from "../../store/journal.ts";
import { firstInterrupt, PROGRAM, usage, UsageError } from "../command.ts";
import { readConfig } from "../config.ts";
import { CAP_FLAGS, MODEL_FLAGS, readFlags } from "../flags.ts";
import { budgetOf } from "../job.ts";
import { modelsOf, overStored } from "../models.ts";
import { COMPARING_FLAGS, conclude, EXIT_HELP, marginIn, promptIn } from "../outcome.ts";

const HELP = `Asks afresh for a finished run's test rows, and says whether the result has got worse.

${PROGRAM} check FOLDER [--base-url URL] [--model NAME] [--margin POINTS]

With no flag it tries the run's best prompt on the run's model, to watch for drift.

  --prompt TEXT, --prompt-file FILE
                         the prompt as it is now. A file whose name ends in .json has prompts by name
  --config FILE.ts       a module with the task, metric or model, where those are code of your own
  --margin POINTS        a loss that is sure to be under this is no regression
  --summary FILE         where the Markdown summary goes: FOLDER/check.md by default
  --json                 print the result as one object

It also takes the flags of optimize for the model and the caps.

${EXIT_HELP}`;

/** Checks a finished run. */
export async function check(args: string[]): Promise<number | void> {
  const flags = readFlags(args, [...COMPARING_FLAGS, ...MODEL_FLAGS, ...CAP_FLAGS]);
  if (flags.help) return console.log(HELP);
  const { file: folder } = flags;
  if (folder === undefined) throw new UsageError("Name the FOLDER of a finished run");
  const { header } = Journal.read(folder);
  const config = await readConfig(flags.config);
  const isGiven = config.model || config.reflector || MODEL_FLAGS.some((name) => flags[name] !== undefined);
  const given = isGiven
    ? usage(() => modelsOf(config.model ? flags : overStored(flags, header.model), config))
    : undefined;
  const metric = config.metric ?? config.task?.metric;
  const isWhole = config.task?.app || config.task?.nodes;
  const task = config.task &&
    { ...!isWhole && recalledTask(header), ...config.task, metric: metric ?? recalledMetric(header) } as Task;
  const summary = flags.summary ?? join(folder, "check.md");
  // An earlier pass must not stand as the summary of a check that then fails.
  replaceFile(summary, "### Reflectory: no verdict\n\nThe check did not finish.\n");
  const result = await checkRun(folder, {
    ...given,
    task,
    metric,
    prompt: await promptIn(flags, "prompt"),
    margin: marginIn(flags),
    budget: budgetOf(flags, config.budget),
    signal: firstInterrupt(),
  });
  const code = conclude(result, flags.json, summary);
  new Terminal().say(`Wrote ${summary}.`);
  return code;
}
