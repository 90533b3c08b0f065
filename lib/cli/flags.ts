import { parseArgs } from "node:util";
import { loaders } from "../benchmarks/load.ts";
import { DEMONSTRATIONS } from "../program/layout.ts";
import { COLUMN_HELP, columnFlags } from "./columns.ts";
import { PROGRAM, UsageError } from "./command.ts";
import { BASELINES, DEFAULT, SEARCHES } from "./optimizers.ts";

const listed = (names: string[]) => names.join(", ").replace(/(.{50,}?,) /g, `$1\n${" ".repeat(25)}`);

/** The help of the optimize command. */
export const HELP = `Improves a prompt from labelled examples, and says whether the gain is real.

${PROGRAM} optimize [FILE --input COL --target COL --prompt TEXT] [options]

With no FILE, it runs the bundled tickets. The same command resumes the run.

Examples (CSV, TSV, JSON, JSON Lines, Parquet or xlsx)
${COLUMN_HELP}
  --split A/B/C          the sizes of training, calibration and test

Benchmark (in place of FILE, with its own prompt and metric)
  --benchmark NAME       ${listed(Object.keys(loaders))}
  --variant NAME         the form that a paper uses it in: see docs/benchmarks.md
  --from FOLDER          read it from a folder, and download nothing

Task
  --prompt TEXT          the seed prompt
  --description TEXT     what the task is, for the reflector
  --task FILE            JSON with any of prompt, description, template, turns, labels,
                         severalLabels, schema, tools, temperature, maxTokens and demonstrations
  --demonstrations HOW   where training examples may be shown: inline in the prompt (the default),
                         as turns if your application can send them, or none for private data
  --metric NAME          exact (the default), f1, labels, choice, math or judge
  --hidden N             nodes that write notes before the prompt answers: none by default,
                         but 2 for gtbp (1 under the quick preset)

Search
  --optimizer NAME       a search, ${DEFAULT} by default:
                         ${listed(SEARCHES)}
                         or a baseline, which takes one step:
                         ${listed(BASELINES)}
  --preset NAME          standard, also called paper (the default on a server), or quick
                         (the default on the embedded model)
  --racing               stop calibrating a candidate once it is unlikely to beat the best
  --iterations N         of a search
  --budget SIZE          of gepa: light (the default), medium, heavy or a number of evaluations
  --shots A,B,...        of few-shot: the numbers of examples to try (1,3,5,10 by default)
  --seed N

Model (the embedded one, unless --base-url or --model is given)
  --base-url URL         an OpenAI-compatible server; also OPENAI_BASE_URL, with OPENAI_API_KEY
  --model NAME
  --reflector NAME       another model of that server, to rewrite prompts
  --reflector-max-tokens N
                         the limit on a reflector's reply, its reasoning included
  --api-version DATE     selects Azure's dated API
  --concurrency N
  --embedded MODEL       a GGUF file, a folder, or a Hugging Face name
  --quantization NAME    Q4_0 (the default) or Q8_0, for weights that need converting

Run
  --max-calls N          a cap on all requests, the test included
  --out FOLDER           holds the run, prompt.txt, messages.json and report.html
  --cache FILE           a reply cache to share between runs
  --retry                ask again for the examples that are unscored
  --regrade              let --metric differ from the stored run's, and score its replies again
  --json                 print the result as one object`;

const text = { type: "string" } as const;
const toggle = { type: "boolean" } as const;

const options = {
  ...columnFlags,
  split: text,
  prompt: text,
  description: text,
  task: text,
  demonstrations: text,
  metric: text,
  benchmark: text,
  variant: text,
  from: text,
  optimizer: text,
  preset: text,
  iterations: text,
  budget: text,
  hidden: text,
  shots: text,
  seed: text,
  racing: toggle,
  "base-url": text,
  model: text,
  reflector: text,
  "reflector-max-tokens": text,
  "api-version": text,
  concurrency: text,
  embedded: text,
  quantization: text,
  "max-calls": text,
  out: text,
  cache: text,
  retry: toggle,
  regrade: toggle,
  json: toggle,
};

/** The flags of the optimize command, and its FILE. */
export function readFlags(args: string[]) {
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (positionals.length > 1) throw new UsageError(`Name at most one file: received ${positionals.join(", ")}`);
  const whole = (flag: "iterations" | "hidden" | "seed" | "concurrency" | "max-calls" | "reflector-max-tokens") => {
    if (values[flag] === undefined) return undefined;
    if (!/^\d{1,15}$/.test(values[flag])) {
      throw new UsageError(`--${flag} must be a whole number: received ${values[flag]}`);
    }
    return Number(values[flag]);
  };
  if (values.split !== undefined && !/^[1-9]\d*(\/[1-9]\d*){2}$/.test(values.split)) {
    throw new UsageError(`--split must be three sizes, such as 100/150/150: received ${values.split}`);
  }
  if (values.shots !== undefined && !/^[1-9]\d*(,[1-9]\d*)*$/.test(values.shots)) {
    throw new UsageError(`--shots must be numbers of examples, such as 1,3,5: received ${values.shots}`);
  }
  const demonstrations = DEMONSTRATIONS.find((name) => name === values.demonstrations);
  if (demonstrations !== values.demonstrations) {
    throw new UsageError(
      `--demonstrations must be one of ${DEMONSTRATIONS.join(", ")}: received ${values.demonstrations}`,
    );
  }
  return {
    ...values,
    demonstrations,
    file: positionals.at(0),
    split: values.split?.split("/").map(Number) as [number, number, number] | undefined,
    iterations: whole("iterations"),
    hidden: whole("hidden"),
    shots: values.shots?.split(",").map(Number),
    seed: whole("seed") ?? 0,
    concurrency: whole("concurrency"),
    "max-calls": whole("max-calls"),
    "reflector-max-tokens": whole("reflector-max-tokens"),
  };
}

/** What `readFlags` gives. */
export type Flags = ReturnType<typeof readFlags>;
