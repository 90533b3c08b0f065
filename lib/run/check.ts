import { join } from "node:path";
import type { Metric, MetricFunction } from "../metrics/metric.ts";
import { concealed } from "../models/secrets.ts";
import { isScored } from "../program/outcome.ts";
import { modelNamed, Scorer } from "../program/scorer.ts";
import type { Task } from "../program/task.ts";
import { seeded } from "../statistics/random.ts";
import { Journal } from "../store/journal.ts";
import type { TestRecord } from "../store/schema.ts";
import { checkOptions } from "../text/options.ts";
import { type CompareOptions, withNotices } from "./compare.ts";
import { type ComparedSide, Contender } from "./compare/contender.ts";
import { checkMargin, type SideBySide, sideBySide, type SideOutcomes } from "./compare/finding.ts";
import { recalledMetric, recalledModel, recalledTask } from "./recall.ts";
import { RunRecord, type RunScreen, testOf } from "./record.ts";
import { isSameSetting } from "./reopen.ts";

/** What `check()` takes. What it leaves out is made again from the run's folder, as far as that can be done. */
export interface CheckOptions
  extends Pick<ComparedSide, "prompt" | "model">, Pick<CompareOptions, "reflector" | "margin" | "budget" | "signal"> {
  /** It is needed for a `program()`, or a workflow with functions or models of its own. Its seed prompts are not used. */
  task?: Task;
  /** It is needed for a metric of your own, and must be the run's. */
  metric?: Metric | MetricFunction;
}

/** Asks afresh for a finished run's test examples, and sets the result against the one that the run stored. */
export async function check(folder: string, options: CheckOptions, screen: RunScreen): Promise<SideBySide> {
  checkOptions("check()", options, ["prompt", "model", "reflector", "margin", "budget", "signal", "task", "metric"]);
  const margin = checkMargin(options.margin);
  const run = new RunRecord(Journal.read(folder), screen);
  const { settings, data: { test: examples }, best } = run;
  if (settings.redacted) {
    throw new Error(`The run in ${folder} is a recording, without the examples that a check needs.`);
  }
  const stored = testOf(run);
  if (!stored) {
    throw new Error(
      `The best prompt of the run in ${folder} has not been tested, so there is nothing to check against.`,
    );
  }

  const { task = recalledTask(settings), prompt } = options;
  const { metric = options.task?.metric ?? recalledMetric(settings) } = options;
  const { model = settings.task.app ? modelNamed(settings.model.name) : recalledModel(settings.model, "model") } =
    options;
  const isJudged = stored.cost?.best.judge && !Object(settings.metric.settings).model;
  const { reflector = isJudged ? recalledModel(settings.reflector, "reflector") : model } = options;
  const common = { task: { ...task, metric }, model, reflector, seed: settings.seed };
  const now = new Contender({ prompt }, common, examples, { base: best.prompts, former: !settings.rules });
  const { program } = now.setup;
  if (!isSameSetting(settings.metric, concealed({ name: program.metric.name, settings: program.metric.settings }))) {
    throw new Error(
      `The metric is not the one that ${
        join(folder, "journal.jsonl")
      } was scored by, so the scores cannot be compared.`,
    );
  }

  // The cache is this check's own, and so begins empty.
  const { result: { outcomes }, notices, spent } = await withNotices(
    { budget: options.budget, cache: ":memory:", signal: options.signal },
    screen,
    (session) => new Scorer(now.setup, session).score(now.prompts, examples, { ...now.side, label: "Checking" }),
  );
  if (options.model && now.setup.model.name !== settings.model.name) now.checkModelUsed();
  const sides = [asStored(stored, settings.model.name), now.answered("today", outcomes)];
  const found = sideBySide(sides, {
    examples,
    metric: program.metric,
    margin,
    random: seeded(settings.seed, "bootstrap"),
  });
  const result = { ...found, notices: [...found.notices, ...servedNotice(sides), ...notices], spent };
  return screen.present(result, { kind: "comparison", comparison: result });
}

/** The stored test's first pass. */
function asStored({ best, cost }: TestRecord, model: string): SideOutcomes {
  const { input = NaN, output = NaN, unmetered = 0 } = cost?.best.task ?? {};
  const tokens = 1000 * (input + output) / best.flat().filter(isScored).length;
  const tokensPerThousand = unmetered === 0 && Number.isFinite(tokens) ? tokens : null;
  return { name: "the run's test", outcomes: best[0], models: [model], dollarsPerThousand: null, tokensPerThousand };
}

/** One name may stand for several models in time, which is a common cause of drift. */
function servedNotice(sides: readonly SideOutcomes[]): string[] {
  const [was, now] = sides.map(({ outcomes }) => {
    const names = outcomes.filter(isScored).flatMap(({ servedBy = {} }) => Object.values(servedBy));
    return [...new Set(names)].sort().map((name) => JSON.stringify(name)).join(" and ");
  });
  return was && now && was !== now ? [`The server answered as ${was} then, and as ${now} today.`] : [];
}
