import { loaders } from "../benchmarks/load.ts";
import { COLUMN_HELP } from "./columns.ts";
import { PROGRAM } from "./command.ts";
import { METRICS } from "./metrics.ts";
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
  --variant NAME         the form that a paper uses it in: see docs/reference/benchmarks.md
  --from FOLDER          read it from a folder, and download nothing

Task
  --prompt TEXT          the seed prompt
  --prompt-file FILE     the same, from a file. {column} and {{column}} are filled in
  --keep TEXT            a span of the prompt that stays word for word; repeat it for several
  --keep-file FILE       the same, from a file
  --description TEXT     what the task is, for the reflector
  --task FILE            JSON with any of prompt, keep, description, template, turns, labels,
                         severalLabels, schema, tools, temperature, maxTokens and demonstrations
  --demonstrations HOW   where training examples may be shown: inline in the prompt (the default),
                         as turns if your application can send them, or none for private data
  --metric NAME          exact by default, or fields for several targets:
                         ${listed(METRICS)}
  --rubric TEXT          what a right reply is, for a judge, which is then the metric
  --scale N              has the judge grade from 1 to N, in place of right or wrong
  --criterion NAME=TEXT  a thing for it to grade apart; repeat it for several
  --known-output COL, --known-grade COL
                         replies and their known grades, to measure the judge before the search
  --max-tokens N         a fixed limit on a reply, its reasoning included; by default it sizes itself
  --config FILE.ts       a module whose default export has what no flag can give: any of task,
                         metric, examples, model, reflector, optimizer, budget and test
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
  --max-words N          a cap on the length of a prompt
  --note TEXT            something for the reflector to act on; repeat it for several
  --seed N

Model (the embedded one, unless --base-url or --model is given)
  --base-url URL         an OpenAI-compatible server; also OPENAI_BASE_URL. The key is read
                         from the provider's own variable, or else OPENAI_API_KEY
  --model NAME
  --price IN/OUT         dollars for a million tokens in and out, such as 0.4/1.6
  --thinking HOW         off, on, low, medium or high: by default, the server's own choice
  --extra-body JSON      more fields for each request, such as '{"top_p":0.9}'
  --reflector NAME       another model, to rewrite prompts and to judge
  --relay FOLDER         have a chat model be the reflector: its requests become files in FOLDER,
                         and you save the replies beside them. --reflector then only names it
  --reflector-base-url URL
                         its own server, with REFLECTOR_API_KEY or else a key as above
  --reflector-price IN/OUT, --reflector-extra-body JSON
                         its own, in place of --price, and on the same server of --extra-body
  --reflector-thinking HOW
                         its own switch, which does not follow --thinking
  --reflector-max-tokens N
                         a fixed limit on a reflector's reply, its reasoning included
  --api-version DATE     selects Azure's dated API
  --concurrency N
  --embedded MODEL       a GGUF file, a folder, or a Hugging Face name
  --quantization NAME    Q4_0 (the default) or Q8_0, for weights that need converting

Run
  --dry-run              print the first request and the estimate, and send and write nothing
  --max-calls N          a cap on all requests, the test included
  --max-dollars N        a cap on their cost, which needs --price
  --max-minutes N        a cap on the time
  --out FOLDER           holds the run, prompt.txt, messages.json and report.html
  --extend FOLDER        go on from that run's best prompt, with FILE's new rows added to its split
  --cache FILE           a reply cache to share between runs
  --retry                ask again for the examples that are unscored
  --regrade              score the stored replies again, by another --metric or by today's rules
  --json                 print the result as one object`;
