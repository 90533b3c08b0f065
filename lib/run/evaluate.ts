import type { Example } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { Meter, type Spending } from "../models/meter.ts";
import { checkWording } from "../optimizers/wording.ts";
import type { Prompts } from "../program/nodes.ts";
import type { Scores } from "../program/outcome.ts";
import { Scorer, setUpScoring } from "../program/scorer.ts";
import { seeded } from "../statistics/random.ts";
import { checkOptions } from "../text/options.ts";
import { difference } from "./difference.ts";
import type { RunScreen } from "./record.ts";
import { inSession } from "./session.ts";
import { RUN_OPTIONS, type RunOptions } from "./setup.ts";

/** What `evaluate()` takes. Replies are kept only if `cache` names a file. */
export interface EvaluateOptions extends Omit<RunOptions, "data" | "optimizer"> {
  examples: readonly Example[];
}

/** A prompt's scores, and what they cost. */
export interface Evaluated extends Scores {
  spent: Spending;
}

/** What `headToHead()` takes. */
export interface HeadToHeadOptions extends EvaluateOptions {
  /** Two prompts by name. In a workflow each is prompts by node, and the other nodes keep the task's. */
  prompts: Readonly<Record<string, string | Prompts>>;
}

/** A run's own options are let through, so that one object can serve for both. */
const OPTIONS = [...RUN_OPTIONS, "examples"] as const;

/** Scores a task's prompt, without a search and without a folder. */
export async function evaluate(options: EvaluateOptions, screen: RunScreen): Promise<Evaluated> {
  checkOptions("evaluate()", options, OPTIONS);
  const { examples, results: [scores], spent } = await scoreEach(options, screen, [{ label: "Scoring" }]);
  return screen.present({ ...scores, spent }, { kind: "scores", scores, examples });
}

/** Scores two prompts on the same examples. The row has the second's gain over the first, with its interval. */
export async function headToHead(options: HeadToHeadOptions, screen: RunScreen): Promise<Record<string, unknown>> {
  checkOptions("headToHead()", options, [...OPTIONS, "prompts"]);
  const { prompts } = options;
  const [first, second, extra] = Object.keys(prompts ?? {});
  if (second === undefined || extra !== undefined || typeof prompts === "string") {
    throw new RangeError(`'prompts' must name two prompts, as in { old: "…", new: "…" }`);
  }
  const sides = [first, second].map((name) => ({ label: `Scoring ${name}`, wording: prompts[name] ?? "" }));
  const { setup, examples, results } = await scoreEach(options, screen, sides);
  const outcomes = results.map(({ outcomes }) => outcomes);
  const random = seeded(setup.seed, "bootstrap");
  const { before, after, n, ...change } = difference(examples, outcomes, setup.program.metric, random);
  return { model: setup.model.name, first, second, n, firstScore: before, secondScore: after, ...change };
}

/** A label, and the wording to score in place of the task's own. */
interface Side {
  label: string;
  wording?: string | Prompts;
}

async function scoreEach(options: EvaluateOptions, screen: RunScreen, sides: readonly Side[]) {
  const examples = checkExamples(options.examples, "examples");
  const setup = setUpScoring(options, examples);
  const prompts = sides.map(({ wording }) => ({
    ...setup.program.seed,
    ...wording !== undefined && checkWording(wording, setup.program),
  }));
  const meter = new Meter(options.budget);
  const results: Scores[] = [];
  await inSession({ meter, cache: options.cache, signal: options.signal, watch: screen.watch() }, async (session) => {
    const scorer = new Scorer(setup, session);
    for (const [i, { label }] of sides.entries()) {
      results.push(await scorer.score(prompts[i], examples, { label, draw: ["evaluate"] }));
    }
  });
  return { setup, examples, results, spent: meter.spent };
}
