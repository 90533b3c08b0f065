import { join } from "node:path";
import { overlapOf } from "../examples/alike.ts";
import { embedded, endpoint, layered, type Model, type RunOptions, type Splits } from "../mod.ts";
import type { Quantization } from "../models/embedded/quantize.ts";
import { Journal } from "../store/journal.ts";
import { digest } from "../text/digest.ts";
import { counted } from "../text/numbers.ts";
import { fromBenchmark } from "./benchmark.ts";
import { usage, UsageError } from "./command.ts";
import { fromFile, labelsIn, type Material, readTask } from "./file.ts";
import type { Flags } from "./flags.ts";
import { DEFAULT, methodOf } from "./optimizers.ts";

/** A run, and what the user should know about it. */
export interface OptimizeJob {
  folder: string;
  options: RunOptions;
  remarks: string[];
}

/** The quick preset keeps at most this many examples for calibration and for the test, and tokens for a hidden node. */
const QUICK = { calibration: 30, test: 100, notes: 64 };

/** The earlier defaults. A command that began a run of one must still resume it. */
const FORMER = ["race", "failures-only"];

/** The job that some flags ask for. */
export async function jobOf(flags: Flags, signal?: AbortSignal): Promise<OptimizeJob> {
  const { benchmark, seed, cache, regrade } = flags;
  const served = flags["base-url"] !== undefined || flags.model !== undefined;
  const preset = flags.preset ?? (served ? "standard" : "quick");
  const method = usage(() => methodOf({ ...flags, preset }));
  const { model, reflector } = usage(() => served ? servedModels(flags) : embeddedModels(flags));

  const material = benchmark === undefined ? await fromFile(flags) : await fromBenchmark(benchmark, flags, signal);
  const folderOf = (optimizer: string) =>
    flags.out ??
      join(
        "outputs",
        "runs",
        [material.name, model.name, optimizer, seed].join("-").replace(/[^\p{L}\p{N}.+-]+/gu, "_"),
      );
  const isBegun = (name: string) => Journal.headerIn(folderOf(name))?.optimizer.name === name;
  const former = flags.optimizer === undefined && !isBegun(DEFAULT) ? FORMER.find(isBegun) : undefined;
  const { optimizer } = former ? methodOf({ ...flags, preset, optimizer: former }) : method;
  const folder = folderOf(optimizer.name);
  const data = dataOf(material, folder, preset === "quick" && !flags.split);
  const { train } = data;

  const stored = { ...material.task, ...flags.task && await readTask(flags.task), metric: material.task.metric };
  const { prompt = stored.prompt, description = stored.description, demonstrations = stored.demonstrations } = flags;
  if (!prompt?.trim()) throw new UsageError("--prompt must give the seed prompt");
  const held = served || benchmark || stored.labels || stored.schema ? {} : labelsIn(train, flags.metric);
  const plain = { ...stored, ...held, prompt, description, demonstrations };
  const hidden = flags.hidden ?? method.hidden;
  const task = hidden ? layered(plain, { hidden, maxTokens: preset === "quick" ? QUICK.notes : undefined }) : plain;

  const { alike, leaked } = overlapOf(data);
  const budget = { calls: flags["max-calls"] };
  const sizes =
    `${train.length} training, ${data.calibration.length} calibration and ${data.test.length} test examples`;
  return {
    folder,
    options: { task, data, optimizer, model, reflector, seed, cache, signal, regrade, budget },
    remarks: [
      `${optimizer.name} (${preset} preset) on ${model.name}, with ${sizes}.`,
      ...former
        ? [`${folder} holds a run of ${former}, which goes on. A new --out starts the default, ${DEFAULT}.`]
        : [],
      ...alike > 0 && leaked.size === 0
        ? [
          `${alike} examples have a near-duplicate. Each such set counts as one, and the test shares none with the search.`,
        ]
        : [],
      ...hidden ? [`The prompt is the last node of a workflow, after ${counted(hidden, "hidden node")}.`] : [],
      ...held.labels ? [`Replies are held to the labels of the training set: ${held.labels.join(", ")}.`] : [],
    ],
  };
}

/** A stored run keeps the split that it began with. */
function dataOf({ data, plainData = data }: Material, folder: string, isQuick: boolean): Splits {
  const [current, plain] = [data, plainData].map(({ train, calibration, test }) =>
    isQuick
      ? { train, calibration: calibration.slice(0, QUICK.calibration), test: test.slice(0, QUICK.test) }
      : { train, calibration, test }
  );
  return digest(Journal.headerIn(folder)?.data) === digest(plain) ? plain : current;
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
