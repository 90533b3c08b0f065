import { type Example, SPLITS, type Splits } from "../examples/example.ts";
import { checkSplits } from "../examples/split.ts";
import { type Budget, checkBudget } from "../models/meter.ts";
import type { Model } from "../models/model.ts";
import type { Optimizer } from "../optimizers/optimizer.ts";
import { raceSearch } from "../optimizers/race.ts";
import { compile, type Task } from "../program/task.ts";
import { FORMAT, type Header } from "../store/schema.ts";
import { digest } from "../text/digest.ts";

/** How the test set is scored. */
export interface TestOptions {
  /** How often each prompt answers it: once by default. */
  passes?: number;
  /**
   * Draws the best prompt's later passes afresh for each optimizer, as the reflector paper does. A seed that won is
   * then compared with itself, and its "gain" shows the noise between passes.
   */
  rescore?: boolean;
}

/** Refuses a number of passes that is none. */
export function checkTest({ passes = 1, rescore = false }: TestOptions): Required<TestOptions> {
  if (!Number.isInteger(passes) || passes < 1) throw new RangeError(`'passes' must be 1 or more: received ${passes}`);
  return { passes, rescore: rescore && passes > 1 };
}

/** What a run is made of. */
export interface RunOptions {
  task: Task;
  data: Splits;
  /** `raceSearch()` by default, under its quick preset if the reflector is an embedded model. */
  optimizer?: Optimizer;
  model: Model;
  /** The model that rewrites prompts: by default, the same. */
  reflector?: Model;
  /** Caps on the whole life of the run. The search stops early enough to leave room for the test. */
  budget?: Budget;
  /** Decides every random choice: 0 by default. */
  seed?: number;
  /** The reply cache, which runs may share: by default replies.sqlite in the run's folder. */
  cache?: string;
  /** What `test()` does by default, and so what the estimate and the caps allow for. */
  test?: TestOptions;
  /** Stops the work, as a notebook's Interrupt does. */
  signal?: AbortSignal;
}

/** The options, checked and complete. */
export interface Setup extends Required<Omit<RunOptions, "signal">>, Pick<RunOptions, "signal"> {
  test: Required<TestOptions>;
  program: ReturnType<typeof compile>;
}

/** Checks a run's options before anything is written or spent. */
export function setUp(options: RunOptions, defaultCache: string): Setup {
  const { task, model, reflector = model, budget = {}, seed = 0, cache = defaultCache, signal } = options;
  if (typeof model?.chat !== "function") throw new TypeError("A run needs a 'model', such as endpoint() or embedded()");
  const { optimizer = raceSearch({ preset: reflector.identity?.weights ? "quick" : "standard" }) } = options;
  if (typeof optimizer?.step !== "function") throw new TypeError("An 'optimizer' must be one such as paretoSearch()");
  if (!Number.isSafeInteger(seed)) throw new RangeError(`'seed' must be a whole number: received ${seed}`);
  checkBudget(budget);
  const test = checkTest(options.test ?? {});
  const data = checkSplits(options.data), program = compile(task, SPLITS.flatMap((name) => data[name]));
  return { task, data, optimizer, model, reflector, budget, seed, cache, signal, program, test };
}

/** The first line of the run's journal. */
export function headerOf({ program: { layout, metric }, optimizer, model, reflector, seed, data }: Setup): Header {
  return {
    format: FORMAT,
    task: layout,
    metric: { name: metric.name, settings: metric.settings },
    optimizer: { name: optimizer.name, settings: optimizer.settings },
    model: { name: model.name, identity: model.identity },
    reflector: { name: reflector.name, identity: reflector.identity },
    seed,
    data,
  };
}

/** Refuses to go on with a run that was made of something else, naming each thing that differs. */
export function checkSame(folder: string, stored: Header, given: Header): void {
  if (stored.redacted) {
    throw new Error(
      `The run in ${folder} is a recording without its examples: loadRun() reads it, but it cannot go on.`,
    );
  }
  const settings = ({ task, metric, optimizer, model, reflector, seed }: Header) => ({
    ...{ task, seed, metric, optimizer },
    ...{ model: model.identity, reflector: reflector.identity },
  });
  const changes = [
    ...differences(settings(stored), settings(given), []),
    ...SPLITS.flatMap((name) => dataChange(name, stored.data[name], given.data[name]) ?? []),
    ...given.forkedAt === undefined ? [] : differences(stored.forkedAt, given.forkedAt, ["the iteration of the fork"]),
  ];
  if (changes.length > 0) {
    const list = changes.map((change) => `\n  ${change}`).join("");
    throw new Error(
      `Cannot reopen the run in ${folder}, as it was made with other settings:${list}\nUse a new folder.`,
    );
  }
}

function differences(was: unknown, now: unknown, path: string[]): string[] {
  if (digest(was) === digest(now)) return [];
  if (isRecord(was) && isRecord(now)) {
    return Object.keys({ ...was, ...now }).flatMap((key) => differences(was[key], now[key], [...path, key]));
  }
  const shown = (value: unknown) => (JSON.stringify(value) ?? "not set").replace(/^(.{80}).+/, "$1…");
  return [`${path.filter((key) => key !== "settings").join(".")} was ${shown(was)}, and is now ${shown(now)}`];
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function dataChange(name: string, was: readonly Example[], now: readonly Example[]): string | undefined {
  if (was.length !== now.length) return `data.${name} had ${was.length} examples, and now has ${now.length}`;
  const changed = was.find((example, i) => digest(example) !== digest(now[i]));
  return changed && `data.${name} differs, first at example ${changed.id}`;
}
