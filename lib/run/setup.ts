import { SPLITS, type Splits } from "../examples/example.ts";
import { checkSplits } from "../examples/split.ts";
import { type Budget, checkBudget } from "../models/meter.ts";
import { concealed } from "../models/secrets.ts";
import { jointSearch } from "../optimizers/joint.ts";
import type { Optimizer } from "../optimizers/optimizer.ts";
import { presetFor } from "../optimizers/parts/presets.ts";
import { raceSearch } from "../optimizers/race.ts";
import { type ScoringOptions, type ScoringSetup, setUpScoring } from "../program/scorer.ts";
import { FORMAT, RULES, type RunHeader } from "../store/schema.ts";
import { checkOptions } from "../text/options.ts";
import { wasReadAnew } from "../examples/reading.ts";
import { digest } from "../text/digest.ts";
import type { Prompts } from "../program/nodes.ts";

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
export function checkTest(options: TestOptions, defaults: TestOptions = {}): Required<TestOptions> {
  checkOptions("The test", options, ["passes", "rescore"]);
  const { passes = defaults.passes ?? 1, rescore = defaults.rescore ?? false } = options;
  if (!Number.isInteger(passes) || passes < 1) throw new RangeError(`'passes' must be 1 or more: received ${passes}`);
  return { passes, rescore: rescore && passes > 1 };
}

/** What a run is made of. */
export interface RunOptions extends ScoringOptions {
  data: Splits;
  /**
   * `jointSearch()` by default, under its quick preset if the reflector is an embedded model. A stored run of
   * `raceSearch()` goes on with that.
   */
  optimizer?: Optimizer;
  /** Caps on the whole life of the run. The search stops early enough to leave room for the test. */
  budget?: Budget;
  /** The reply cache, which runs may share: by default replies.sqlite in the run's folder. */
  cache?: string;
  /** What `test()` does by default, and so what the estimate and the caps allow for. */
  test?: TestOptions;
  /** Stops the work, as a notebook's Interrupt does. */
  signal?: AbortSignal;
  /** Lets the metric differ from the stored run's. The run then begins again, and scores its stored replies anew. */
  regrade?: boolean;
  /** The folder of a run that this one goes on from, whose rows `data` must hold on their sides. `run.extend()` sets both. */
  extend?: string;
}

/** The names of those options. */
export const RUN_OPTIONS = [
  "task",
  "data",
  "optimizer",
  "model",
  "reflector",
  "budget",
  "seed",
  "cache",
  "test",
  "signal",
  "regrade",
  "extend",
] as const;

/** The options, checked and complete. */
export interface Setup
  extends
    ScoringSetup,
    Required<Omit<RunOptions, "signal" | "extend" | keyof ScoringSetup>>,
    Pick<RunOptions, "signal"> {
  test: Required<TestOptions>;
  begun: Begun;
  /** The study that the run is one of, if other `runs` of it have the same test set. */
  study?: { name: string; runs: number };
}

/** What a stored run decides for itself when it is opened again. */
export interface Begun {
  /** The name of its optimizer. */
  optimizer?: string;
  /** It keeps the rules of version 0.1.0. */
  former?: boolean;
  /** Its own examples, if the ones that are given differ only because their file is now read better. */
  data?: Splits;
  /** What it took over from the run that it extends. */
  inUse?: RunHeader["inUse"];
}

/** What the run with this header decides, if there is one. To be regraded is to give up its rules. */
export function begunAs(stored: RunHeader | undefined, { data, regrade }: Pick<RunOptions, "data" | "regrade">): Begun {
  const former = stored && !stored.rules && !regrade;
  const isReread = stored && !stored.rules && SPLITS.some((name) => data?.[name]?.some?.(wasReadAnew)) &&
    digest(checkSplits(data)) !== digest(stored.data);
  return { optimizer: stored?.optimizer.name, former, data: isReread ? stored.data : undefined, inUse: stored?.inUse };
}

/** Checks a run's options before anything is written or spent. */
export function setUp(options: RunOptions, defaultCache: string, begun: Begun = {}): Setup {
  const { task, budget = {}, cache = defaultCache, signal, regrade = false } = options;
  const data = checkSplits(begun.data ?? options.data);
  const scoring = setUpScoring(options, SPLITS.flatMap((name) => data[name]), begun.former);
  const search = begun.optimizer === "race" ? raceSearch : jointSearch;
  const { optimizer = search({ preset: presetFor(scoring.reflector) }) } = options;
  if (typeof optimizer?.step !== "function") {
    throw new TypeError("An 'optimizer' must be one such as paretoSearch(), or one that defineOptimizer() makes");
  }
  if (!Number.isSafeInteger(scoring.seed)) {
    throw new RangeError(`'seed' must be a whole number: received ${scoring.seed}`);
  }
  checkBudget(budget);
  const test = checkTest(options.test ?? {});
  // An optimizer that cannot work on a program says so in its plan.
  if (scoring.program.app) optimizer.plan({ train: 1, calibration: 1, nodes: 1, parts: scoring.program.nodes });
  return { ...scoring, task, data, optimizer, budget, cache, signal, regrade, test, begun };
}

/** The first line of the run's journal. */
export function headerOf(setup: Setup): RunHeader {
  const { program: { layout, metric }, optimizer, model, reflector, seed, data, begun: { inUse } } = setup;
  const { former, ...task } = layout;
  const settings = concealed({
    format: FORMAT as typeof FORMAT,
    ...!former && { rules: RULES as typeof RULES },
    task,
    metric: { name: metric.name, settings: metric.settings },
    optimizer: { name: optimizer.name, settings: optimizer.settings },
    model: { name: model.name, identity: model.identity },
    reflector: { name: reflector.name, identity: reflector.identity },
    seed,
  });
  return { ...settings, ...inUse && { inUse }, data };
}

/** The prompt that a run goes on from, if it extends another and that prompt is not the seed. */
export function promptInUse({ begun: { inUse }, program }: Setup): Prompts | undefined {
  return inUse && digest(inUse.prompts) !== digest(program.seed) ? inUse.prompts : undefined;
}
