import { existsSync } from "node:fs";
import { join } from "node:path";
import { overlapOf } from "../examples/alike.ts";
import { type Extended, extendSplits } from "../examples/extend.ts";
import { type Budget, layered, type RunOptions, type Splits } from "../mod.ts";
import { presetFor } from "../optimizers/parts/presets.ts";
import { recalledMetric, recalledModel, recalledTask } from "../run/recall.ts";
import { Journal } from "../store/journal.ts";
import type { RunHeader } from "../store/schema.ts";
import { digest } from "../text/digest.ts";
import { counted } from "../text/numbers.ts";
import { fromBenchmark } from "./benchmark.ts";
import { usage, UsageError } from "./command.ts";
import { type Config, readConfig } from "./config.ts";
import { fromFile, type Material } from "./file.ts";
import { type Flags, refuse } from "./flags.ts";
import { metricAsked } from "./metrics.ts";
import { modelsOf, overStored } from "./models.ts";
import { DEFAULT, type Method, methodOf, TUNING } from "./optimizers.ts";
import { heldLabels, taskOf } from "./task.ts";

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
  const { benchmark, seed, regrade, cache = sharedCache(flags.extend) } = flags;
  const parent = flags.extend === undefined ? undefined : Journal.read(flags.extend).header;
  const config = inheriting(flags, await readConfig(flags.config), parent);
  const { model, reflector } = usage(() =>
    modelsOf(parent && !config.model && !config.task?.app ? overStored(flags, parent.model) : flags, config)
  );
  const preset = flags.preset ?? presetFor(model);
  const own = flags.optimizer === undefined && config.optimizer;
  if (own) refuse(flags, [...TUNING], (flag) => `${flag} does not apply to the config's optimizer: set it there`);
  const method: Method = own ? { optimizer: own } : usage(() => methodOf({ ...flags, preset }));
  const budget = budgetOf(flags, config.budget);
  const unpriced = [config.task?.app && reflector ? undefined : model, reflector].find((one) => one && !one.price);
  if (flags["max-dollars"] !== undefined && unpriced) {
    throw new UsageError(
      `--max-dollars needs the price of ${unpriced.name}: give --${unpriced === model ? "" : "reflector-"}price IN/OUT`,
    );
  }

  const material = benchmark === undefined
    ? await fromFile(flags, config)
    : await fromBenchmark(benchmark, flags, signal);
  const folderOf = (optimizer: string) =>
    flags.out ??
      join(
        "outputs",
        "runs",
        [material.name, model.name, optimizer, seed].join("-").replace(/[^\p{L}\p{N}.+-]+/gu, "_"),
      );
  const isBegun = (name: string) => Journal.headerIn(folderOf(name))?.optimizer.name === name;
  const former = flags.optimizer === undefined && !own && !isBegun(DEFAULT) ? FORMER.find(isBegun) : undefined;
  const { optimizer } = former ? methodOf({ ...flags, preset, optimizer: former }) : method;
  const folder = folderOf(optimizer.name);
  const extended = parent && extension(flags, parent, material);
  const data = extended?.data ?? dataOf(material, folder, preset === "quick" && !flags.split);
  const { train } = data;

  const given = await taskOf(flags, config, material.task);
  const held = benchmark ? {} : heldLabels(given, model, train);
  const plain = { ...given, ...held };
  const hidden = flags.hidden ?? (given.nodes || given.app ? 0 : method.hidden);
  const task = hidden ? layered(plain, { hidden, maxTokens: preset === "quick" ? QUICK.notes : undefined }) : plain;

  const { alike, leaked } = overlapOf(data);
  const sizes =
    `${train.length} training, ${data.calibration.length} calibration and ${data.test.length} test examples`;
  return {
    folder,
    options: {
      task,
      data,
      optimizer,
      model,
      reflector,
      seed,
      cache,
      signal,
      regrade,
      budget,
      test: config.test,
      extend: flags.extend,
    },
    remarks: [
      `${optimizer.name}${own ? "" : ` (${preset} preset)`} on ${model.name}, with ${sizes}.`,
      ...extended
        ? [
          `It goes on from ${flags.extend}, with ${
            counted(extended.added, "new example")
          } and ${extended.corrected} corrected.`,
        ]
        : [],
      ...former
        ? [`${folder} holds a run of ${former}, which goes on. A new --out starts the default, ${DEFAULT}.`]
        : [],
      ...alike > 0 && leaked.size === 0
        ? [
          `${alike} examples have a near-duplicate. Each such set counts as one, and the test shares none with the search.`,
        ]
        : [],
      ...reflector && reflector.name !== model.name && flags.price && !flags["reflector-price"]
        ? [`${reflector.name} is charged at --price too. If it costs more, give --reflector-price.`]
        : [],
      ...hidden ? [`The prompt is the last node of a workflow, after ${counted(hidden, "hidden node")}.`] : [],
      ...held.labels ? [`Replies are held to the labels of the training set: ${held.labels.join(", ")}.`] : [],
    ],
  };
}

/** A config with what a run that is extended had, where neither it nor the flags say otherwise. */
function inheriting(flags: Flags, config: Config, parent?: RunHeader): Config {
  if (!parent) return config;
  const hasMetric = metricAsked(flags) ?? config.metric ?? config.task?.metric;
  const hasReflector = config.reflector ?? flags.reflector ?? flags["reflector-base-url"] ??
    flags["reflector-thinking"];
  const isApart = digest(parent.reflector) !== digest(parent.model);
  return {
    ...config,
    task: config.task?.app || config.task?.nodes ? config.task : { ...recalledTask(parent), ...config.task },
    ...!hasMetric && { metric: recalledMetric(parent) },
    ...!hasReflector && isApart && { reflector: recalledModel(parent.reflector, "reflector") },
  };
}

/** The split of the run that this one extends, with the material's new rows. */
function extension(flags: Flags, parent: RunHeader, { examples }: Material): Extended {
  refuse(flags, ["split"], () => "--extend deals the new rows as the old ones were, so it cannot go with --split");
  if (flags.out === undefined) throw new UsageError("--extend needs --out, a new folder for the longer run");
  const extended = extendSplits(parent.data, examples!, flags.seed);
  if (extended.added + extended.corrected > 0) return extended;
  throw new UsageError(`The run in ${flags.extend} has all of these examples already`);
}

/** A run that extends another shares its replies, if it has them in its folder. */
function sharedCache(parent?: string): string | undefined {
  const file = parent && join(parent, "replies.sqlite");
  return file && existsSync(file) ? file : undefined;
}

/** A stored run keeps the split that it began with. */
function dataOf({ splits }: Material, folder: string, isQuick: boolean): Splits {
  const sized = ({ train, calibration, test }: Splits) =>
    isQuick
      ? { train, calibration: calibration.slice(0, QUICK.calibration), test: test.slice(0, QUICK.test) }
      : { train, calibration, test };
  const stored = Journal.headerIn(folder)?.data;
  const fresh = sized(splits[0]());
  if (!stored) return fresh;
  const key = digest(stored);
  if (digest(fresh) === key) return fresh;
  return splits.values().drop(1).map((make) => sized(make())).find((data) => digest(data) === key) ?? fresh;
}

/** The caps of the flags, and any others of the config. */
export function budgetOf(flags: Flags, given: Budget = {}): Budget {
  const {
    "max-calls": calls = given.calls,
    "max-dollars": dollars = given.dollars,
    "max-minutes": minutes = given.minutes,
  } = flags;
  return { ...given, calls, dollars, minutes };
}
