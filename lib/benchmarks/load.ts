import { z } from "zod";
import { clusters, type Example, SPLITS } from "../examples/example.ts";
import { asMetric } from "../metrics/metric.ts";
import { valuesOf } from "../program/placeholders.ts";
import { retrievalWorkflow, type RetrievalWorkflowOptions } from "../program/retrieving.ts";
import { NEAREST } from "../text/options.ts";
import { twoWiki } from "./2wikimultihopqa.ts";
import { type Benchmark, GRADERS, type Loader, type LoaderOptions } from "./benchmark.ts";
import { boolQ } from "./boolq.ts";
import { clinc150 } from "./clinc150.ts";
import { fermi } from "./fermi.ts";
import { type FileOptions, reader } from "./files.ts";
import { goEmotions } from "./goemotions.ts";
import { gpqa } from "./gpqa.ts";
import { hle } from "./hle.ts";
import { hotpotQA } from "./hotpotqa.ts";
import { ifBench } from "./ifbench.ts";
import { liveBench } from "./livebench-math.ts";
import { math500 } from "./math-500.ts";
import { medQA } from "./medqa.ts";
import { msMarco } from "./ms-marco.ts";
import { musique } from "./musique.ts";
import { naturalQuestions } from "./natural-questions.ts";
import { olympiad } from "./olympiadbench.ts";
import { pubMedQA } from "./pubmedqa.ts";
import { restaurants8k } from "./restaurants-8k.ts";
import { squad } from "./squad-v2.ts";
import { sst5 } from "./sst-5.ts";
import { subj } from "./subj.ts";
import { subPop } from "./subpop.ts";
import { tau2 } from "./tau2-bench.ts";
import { trec } from "./trec.ts";
import { triviaQA } from "./triviaqa.ts";

/** Every benchmark, by name. */
export const loaders = {
  "2wikimultihopqa": twoWiki,
  "boolq": boolQ,
  "clinc150": clinc150,
  "fermi": fermi,
  "goemotions": goEmotions,
  "gpqa": gpqa,
  "hle": hle,
  "hotpotqa": hotpotQA,
  "ifbench": ifBench,
  "livebench-math": liveBench,
  "math-500": math500,
  "medqa": medQA,
  "ms-marco": msMarco,
  "musique": musique,
  "natural-questions": naturalQuestions,
  "olympiadbench": olympiad,
  "pubmedqa": pubMedQA,
  "restaurants-8k": restaurants8k,
  "squad-v2": squad,
  "sst-5": sst5,
  "subj": subj,
  "subpop": subPop,
  "tau2-bench": tau2,
  "trec": trec,
  "triviaqa": triviaQA,
} as const;

/** The name of a benchmark. */
export type BenchmarkName = keyof typeof loaders;

/** Settings of `loadBenchmark()`. */
export interface BenchmarkOptions extends FileOptions, LoaderOptions {
  /** The form that one of the papers uses the benchmark in. */
  variant?: string;
  /** For a benchmark with a corpus: makes the task a `retrievalWorkflow()`, with these settings if any are given. */
  workflow?: true | Pick<RetrievalWorkflowOptions, "count" | "query" | "answer">;
}

const path = z.string().min(1);
const optionsSchema = z.strictObject({
  from: path,
  store: path,
  mirror: z.url(),
  progress: z.function(),
  signal: z.instanceof(AbortSignal),
  variant: z.string(),
  grader: z.enum(GRADERS),
  seed: z.int(),
  train: z.boolean(),
  corpus: z.array(z.string()).min(1),
  workflow: z.union([z.literal(true), z.strictObject({ count: z.int(), query: z.any(), answer: z.any() }).partial()]),
}).partial();

/** A benchmark's loader. A wrong name or option is refused here, before anything is downloaded. */
export function loaderFor(name: string, options: BenchmarkOptions): Loader {
  if (!Object.hasOwn(loaders, name)) {
    throw new RangeError(`The benchmark must be one of ${Object.keys(loaders).join(", ")}: received ${name}`);
  }
  const loader = loaders[name as BenchmarkName];
  const { variants = [], takes = [] } = loader;
  const { error } = optionsSchema.safeParse(options, NEAREST);
  if (error) throw new TypeError(`The options of ${name} are not valid:\n${z.prettifyError(error)}`);
  if (options.variant !== undefined && !variants.includes(options.variant)) {
    const known = variants.length > 0 ? `the variants ${variants.join(", ")}` : "no variants";
    throw new RangeError(`${name} has ${known}: received ${options.variant}`);
  }
  const idle = (["grader", "seed", "train", "corpus"] as const)
    .find((option) => options[option] !== undefined && !takes.includes(option));
  if (idle) throw new TypeError(`${name} takes no '${idle}'`);
  if (options.workflow && options.variant !== "retrieval" && !options.corpus) {
    throw new TypeError(`'workflow' needs passages to search: the variant "retrieval", or for medqa a 'corpus'`);
  }
  return loader;
}

/** A benchmark's task and examples, downloaded unless `from` names a folder. */
export async function loadBenchmark(name: BenchmarkName, options: BenchmarkOptions = {}): Promise<Benchmark> {
  const loader = loaderFor(name, options);
  const { variant = loader.variants?.[0] } = options;
  try {
    const benchmark = await loader.load(reader(name, options), { ...options, variant });
    if (benchmark.examples.length === 0) throw new Error("None of its rows makes an example");
    // Were the grader known by its code, a stored run would not reopen after any change to that.
    const metric = {
      ...asMetric(benchmark.task.metric),
      settings: { benchmark: name, variant, grader: options.grader },
    };
    const examples = withOwnIds(withoutLeaks(benchmark.examples));
    const loaded = { ...benchmark, task: { ...benchmark.task, metric }, examples };
    return options.workflow ? searching(loaded, options.workflow === true ? {} : options.workflow) : loaded;
  } catch (cause) {
    options.signal?.throwIfAborted();
    throw new Error(`Cannot load ${name}. ${(cause as Error).message}`, { cause });
  }
}

/** The model writes the query, so the passages that the question itself would find are taken out of the inputs. */
function searching({ task, examples, corpus }: Benchmark, changes: Partial<RetrievalWorkflowOptions>): Benchmark {
  const { description, metric, prompt, template } = task;
  const answer = { prompt, template: `context: {context}\n${template}`, ...changes.answer };
  return {
    task: retrievalWorkflow({ ...changes, description, metric, answer, corpus: corpus! }),
    examples: examples.map((example) => ({ ...example, input: { question: valuesOf(example).get("question")! } })),
    corpus,
  };
}

/** Published splits share some inputs. Such an input stays only in the last of them, so that the test set is whole. */
function withoutLeaks(examples: Example[]): Example[] {
  if (!examples.some(({ split }) => split)) return examples;
  const kept = new Set(
    clusters(examples).flatMap((cluster) => {
      const last = SPLITS.findLast((name) => cluster.some(({ split }) => split === name));
      return cluster.filter(({ split }) => split === last);
    }),
  );
  return examples.filter((example) => kept.has(example));
}

function withOwnIds(examples: Example[]): Example[] {
  const seen = new Map<string, number>();
  return examples.map((example) => {
    const count = (seen.get(example.id) ?? 0) + 1;
    seen.set(example.id, count);
    return count === 1 ? example : { ...example, id: `${example.id}#${count}` };
  });
}
