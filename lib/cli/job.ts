import { join, parse } from "node:path";
import { fileURLToPath } from "node:url";
import { type Example, targetText } from "../examples/example.ts";
import { readLabels } from "../metrics/labels.ts";
import {
  embedded,
  endpoint,
  exactMatch,
  judge,
  labelSet,
  mathEquivalence,
  type Metric,
  type Model,
  multipleChoice,
  paretoSearch,
  readExamples,
  type RunOptions,
  split,
  type Splits,
  type Task,
  tokenF1,
} from "../mod.ts";
import type { Quantization } from "../models/embedded/quantize.ts";
import type { ParetoOptions } from "../search/pareto.ts";
import { benchmarkOf } from "./benchmark.ts";
import { columnsOf, usage, UsageError } from "./command.ts";
import type { Flags } from "./flags.ts";

const metrics: Record<string, () => Metric> = {
  exact: exactMatch,
  f1: tokenF1,
  labels: labelSet,
  choice: multipleChoice,
  math: mathEquivalence,
  judge,
};

const bundled = (name: string) => fileURLToPath(new URL(`../../data/examples/${name}`, import.meta.url));

/** The quick preset keeps at most this many examples for calibration, and for the test. */
const QUICK = { calibration: 30, test: 100 };

/** The run that some flags ask for, and what the user should know about it. */
export async function jobOf(
  given: Flags,
  signal?: AbortSignal,
): Promise<{ folder: string; options: RunOptions; remarks: string[] }> {
  const tickets = {
    file: bundled("tickets.csv"),
    input: ["text"],
    target: "team",
    "split-column": "split",
    task: bundled("tickets.task.json"),
  };
  const load = benchmarkOf(given, signal);
  if (given.file === undefined && (given.input || given.target)) {
    throw new UsageError("--input and --target need a FILE");
  }
  const flags = { ...given.file === undefined && !load ? tickets : {}, ...given, file: given.file ?? tickets.file };
  const { metric = "exact", seed, iterations } = flags, columns = load ? undefined : columnsOf(flags);
  if (!Object.hasOwn(metrics, metric)) {
    throw new UsageError(`--metric must be one of ${Object.keys(metrics).join(", ")}: received ${metric}`);
  }
  if (!load && !flags.target && metric !== "judge") {
    throw new UsageError("--target must name a column, unless the metric is judge");
  }

  const served = flags["base-url"] !== undefined || flags.model !== undefined;
  const preset = flags.preset ?? (served ? "paper" : "quick");
  const optimizer = usage(() => paretoSearch({ strategy: flags.optimizer, preset, iterations } as ParetoOptions));
  const { model, reflector } = usage(() => served ? servedModels(flags) : embeddedModels(flags));

  const benchmark = await load?.();
  const stored = { ...benchmark?.task, ...flags.task ? await readTask(flags.task) : {} };
  const { prompt = stored.prompt, description = stored.description } = flags;
  if (!prompt?.trim()) throw new UsageError("--prompt must give the seed prompt");
  const task: Task = { ...stored, prompt, description, metric: benchmark?.task.metric ?? metrics[metric]() };

  let data: Splits = benchmark?.data ?? split(await readExamples(flags.file, columns!), { sizes: flags.split, seed });
  if (preset === "quick" && !flags.split) {
    data = { ...data, calibration: data.calibration.slice(0, QUICK.calibration), test: data.test.slice(0, QUICK.test) };
  }
  const remarks = [
    `${optimizer.name} (${preset} preset) on ${model.name}, with ${data.train.length} training, ` +
    `${data.calibration.length} calibration and ${data.test.length} test examples.`,
  ];
  if (!served && !benchmark && !task.labels && !task.schema && (metric === "exact" || metric === "labels")) {
    task.labels = labelsIn(data.train, metric === "labels");
    if (task.labels && metric === "labels") task.severalLabels = true;
    if (task.labels) remarks.push(`Replies are held to the labels of the training set: ${task.labels.join(", ")}.`);
  }

  const source = benchmark ? [flags.benchmark, flags.variant].filter(Boolean) : [parse(flags.file).name];
  const name = [...source, model.name, optimizer.name, seed].join("-").replace(/[^\p{L}\p{N}.+-]+/gu, "_");
  const options = {
    task,
    data,
    optimizer,
    model,
    reflector,
    seed,
    cache: flags.cache,
    budget: { calls: flags["max-calls"] },
  };
  return { folder: flags.out ?? join("outputs", "runs", name), options, remarks };
}

function servedModels(flags: Flags): { model: Model; reflector?: Model } {
  if (flags.embedded) throw new Error("--embedded cannot go with --base-url or --model");
  const server = { baseURL: flags["base-url"], apiVersion: flags["api-version"], concurrency: flags.concurrency };
  const { model = "default", reflector = model } = flags; // A server of one model takes any name.
  return {
    model: endpoint({ ...server, model }),
    reflector: reflector === model ? undefined : endpoint({ ...server, model: reflector }),
  };
}

function embeddedModels(flags: Flags): { model: Model; reflector?: Model } {
  if (flags.reflector) throw new Error("--reflector names a model of a server, so it needs --base-url or --model");
  return { model: embedded({ model: flags.embedded, quantization: flags.quantization as Quantization | undefined }) };
}

async function readTask(file: string): Promise<Partial<Task>> {
  try {
    return JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(await Deno.readFile(file)));
  } catch (cause) {
    throw new Error(`Cannot read the task in ${file}: ${(cause as Error).message}`, { cause });
  }
}

/** The labels of a task that looks like classification. Left free, a small model answers the input instead. */
function labelsIn(train: readonly Example[], several: boolean): string[] | undefined {
  const all = train.flatMap(({ target }) => several ? [...readLabels(target)] : [target].flat().map(targetText));
  const labels = [...new Set(all)].filter(Boolean).sort();
  return labels.length > 1 && labels.length <= Math.min(40, all.length / 2) ? labels : undefined;
}
