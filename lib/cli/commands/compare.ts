import { compare as compareSides, type Model } from "../../mod.ts";
import { COLUMN_HELP, columnFlags } from "../columns.ts";
import { firstInterrupt, PROGRAM, usage, UsageError } from "../command.ts";
import { type Config, readConfig } from "../config.ts";
import { fromFile } from "../file.ts";
import { CAP_FLAGS, type Flag, type Flags, MODEL_FLAGS, readFlags, refuse } from "../flags.ts";
import { budgetOf } from "../job.ts";
import { JUDGE_FLAGS } from "../metrics.ts";
import { modelsOf } from "../models.ts";
import { COMPARING_FLAGS, conclude, EXIT_HELP, marginIn, promptIn } from "../outcome.ts";
import { heldLabels, taskOf } from "../task.ts";

const HELP = `Scores two prompts or two models on the same rows, and says whether yours can replace the other.

${PROGRAM} compare FILE --input COL --target COL --prompt TEXT [--against TEXT] [--against-model NAME]

The finding is of --prompt on --model, against what the --against flags name. What they leave out is the same.

  --prompt TEXT, --prompt-file FILE
  --against TEXT, --against-file FILE
                         a file whose name ends in .json has prompts by name
  --against-model NAME   on the same server, unless there is --against-base-url URL
  --against-price IN/OUT, --against-thinking HOW
  --margin POINTS        the loss that you would take. Without it, nothing is found to be "no worse"
  --summary FILE         writes the result in Markdown
  --json                 print the result as one object
${COLUMN_HELP}

It also takes the flags of optimize for the model, the metric and the caps, and --task, --config,
--max-tokens, --cache and --seed.

${EXIT_HELP}`;

const AGAINST_MODEL = ["against-model", "against-base-url", "against-thinking"] as const;

const FLAGS = [
  ...Object.keys(columnFlags) as Flag[],
  ...COMPARING_FLAGS,
  ...MODEL_FLAGS,
  ...CAP_FLAGS,
  ...JUDGE_FLAGS,
  ...AGAINST_MODEL,
  ...["against", "against-file", "against-price", "metric", "task", "max-tokens", "cache", "seed"] as const,
];

/** Compares two prompts or two models. */
export async function compare(args: string[]): Promise<number | void> {
  const flags = readFlags(args, FLAGS);
  if (flags.help) return console.log(HELP);
  const config = await readConfig(flags.config);
  if (flags.file === undefined && !config.examples) throw new UsageError("Name a FILE of examples");
  const { model, reflector } = usage(() => modelsOf(flags, config));
  const other = usage(() => otherModel(flags, config));
  const [prompt, against] = [await promptIn(flags, "prompt"), await promptIn(flags, "against")];
  if (against === undefined && !other) {
    throw new UsageError("Say what to compare with: --against, --against-file or --against-model");
  }
  const { examples = [], task: base } = await fromFile(flags, config);
  const seed = typeof prompt === "string" && !config.task?.app && !config.task?.nodes ? prompt : undefined;
  const given = await taskOf({ ...flags, "prompt": seed, "prompt-file": undefined }, config, base);
  const task = { ...given, ...heldLabels(given, model, examples) };
  const names = other && other.name !== model.name ? [] : ["the other", "yours"];
  const result = await compareSides({
    task,
    examples,
    a: { prompt: against ?? prompt, model: other ?? model, name: names[0] },
    b: { prompt, model, name: names[1] },
    reflector: reflector ?? other,
    margin: marginIn(flags),
    budget: budgetOf(flags, config.budget),
    cache: flags.cache,
    seed: flags.seed,
    signal: firstInterrupt(),
  });
  return conclude(result, flags.json, flags.summary);
}

/** The model of the other side, if it has one of its own. */
function otherModel(flags: Flags, config: Config): Model | undefined {
  if (AGAINST_MODEL.every((name) => flags[name] === undefined)) {
    refuse(flags, ["against-price"], (flag) => `${flag} needs --against-model`);
    return undefined;
  }
  const { "against-model": name = flags.model, "against-base-url": url } = flags;
  return modelsOf({
    ...flags,
    "model": name,
    "base-url": url ?? flags["base-url"],
    "embedded": name ?? url ? undefined : flags.embedded,
    "price": flags["against-price"] ?? (name === flags.model && !url ? flags.price : undefined),
    "thinking": flags["against-thinking"] ?? flags.thinking,
    ...url && { "extra-body": undefined, "api-version": undefined },
  }, config).model;
}
