import { existsSync } from "node:fs";
import { join } from "node:path";
import { embedded, endpoint, layered, loadRun, type Model, type RunOptions } from "../mod.ts";
import type { Quantization } from "../models/embedded/quantize.ts";
import { counted } from "../text/numbers.ts";
import { fromBenchmark } from "./benchmark.ts";
import { usage, UsageError } from "./command.ts";
import { fromFile, labelsIn, readTask } from "./file.ts";
import type { Flags } from "./flags.ts";
import { methodOf } from "./optimizers.ts";

/** A run, and what the user should know about it. */
export interface OptimizeJob {
  folder: string;
  options: RunOptions;
  remarks: string[];
}

/** The quick preset keeps at most this many examples for calibration and for the test, and tokens for a hidden node. */
const QUICK = { calibration: 30, test: 100, notes: 64 };

/** The default before race. A command that began such a run must still resume it. */
const FORMER = "failures-only";

/** The job that some flags ask for. */
export async function jobOf(flags: Flags, signal?: AbortSignal): Promise<OptimizeJob> {
  const { benchmark, seed, cache } = flags;
  const served = flags["base-url"] !== undefined || flags.model !== undefined;
  const preset = flags.preset ?? (served ? "standard" : "quick");
  const method = usage(() => methodOf({ ...flags, preset }));
  const { model, reflector } = usage(() => served ? servedModels(flags) : embeddedModels(flags));

  const material = benchmark === undefined ? await fromFile(flags) : await fromBenchmark(benchmark, flags, signal);
  const { train, calibration, test } = material.data;
  const data = preset === "quick" && !flags.split
    ? { train, calibration: calibration.slice(0, QUICK.calibration), test: test.slice(0, QUICK.test) }
    : material.data;

  const stored = { ...material.task, ...flags.task && await readTask(flags.task), metric: material.task.metric };
  const { prompt = stored.prompt, description = stored.description, demonstrations = stored.demonstrations } = flags;
  if (!prompt?.trim()) throw new UsageError("--prompt must give the seed prompt");
  const held = served || benchmark || stored.labels || stored.schema ? {} : labelsIn(train, flags.metric);
  const plain = { ...stored, ...held, prompt, description, demonstrations };
  const hidden = flags.hidden ?? method.hidden;
  const task = hidden ? layered(plain, { hidden, maxTokens: preset === "quick" ? QUICK.notes : undefined }) : plain;

  const folderOf = (optimizer: string) =>
    flags.out ??
      join(
        "outputs",
        "runs",
        [material.name, model.name, optimizer, seed].join("-").replace(/[^\p{L}\p{N}.+-]+/gu, "_"),
      );
  const former = flags.optimizer === undefined && !await holds(folderOf("race"), "race") &&
    await holds(folderOf(FORMER), FORMER);
  const { optimizer } = former ? methodOf({ ...flags, preset, optimizer: FORMER }) : method;
  const sizes =
    `${train.length} training, ${data.calibration.length} calibration and ${data.test.length} test examples`;
  return {
    folder: folderOf(optimizer.name),
    options: { task, data, optimizer, model, reflector, seed, cache, signal, budget: { calls: flags["max-calls"] } },
    remarks: [
      `${optimizer.name} (${preset} preset) on ${model.name}, with ${sizes}.`,
      ...former
        ? [`${folderOf(FORMER)} holds a run of ${FORMER}, which goes on. A new --out starts the default, race.`]
        : [],
      ...hidden ? [`The prompt is the last node of a workflow, after ${counted(hidden, "hidden node")}.`] : [],
      ...held.labels ? [`Replies are held to the labels of the training set: ${held.labels.join(", ")}.`] : [],
    ],
  };
}

async function holds(folder: string, optimizer: string): Promise<boolean> {
  return existsSync(join(folder, "journal.jsonl")) && (await loadRun(folder)).settings.optimizer.name === optimizer;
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
