import { grouped } from "../examples/alike.ts";
import type { Example } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { Meter, type Spending } from "../models/meter.ts";
import { checkWording } from "../optimizers/wording.ts";
import type { Prompts } from "../program/nodes.ts";
import type { Scores } from "../program/outcome.ts";
import { Scorer, type ScoringSetup, setUpScoring } from "../program/scorer.ts";
import { scorePair } from "../program/served.ts";
import { seeded } from "../statistics/random.ts";
import { checkOptions } from "../text/options.ts";
import { difference } from "./difference.ts";
import type { RunScreen } from "./record.ts";
import { inSession } from "./session.ts";
import { RUN_OPTIONS, type RunOptions } from "./setup.ts";

/** What `evaluate()` takes. Replies are kept in the file that `cache` names, or else only in a notebook's kernel. */
export interface EvaluateOptions extends Omit<RunOptions, "data" | "optimizer" | "regrade" | "extend"> {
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

const DRAW = ["evaluate"];

/** Scores a task's prompt, without a search and without a folder. */
export async function evaluate(options: EvaluateOptions, screen: RunScreen): Promise<Evaluated> {
  checkOptions("evaluate()", options, OPTIONS);
  const { setup, examples } = prepare(options);
  const pass = { label: "Scoring", draw: DRAW };
  const [scores, spent] = await scoring(options, setup, screen, (one) => one.score(setup.program.seed, examples, pass));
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
  const { setup, examples } = prepare(options);
  const [a, b] = [first, second].map((name) => ({
    prompts: { ...setup.program.seed, ...checkWording(prompts[name] ?? "", setup.program) },
    draw: DRAW,
  }));
  const label = `Scoring ${first} and ${second}`;
  const [outcomes] = await scoring(options, setup, screen, (scorer) => scorePair(scorer, [a, b], examples, { label }));
  const random = seeded(setup.seed, "bootstrap");
  const { before, after, n, ...change } = difference(grouped(examples), outcomes, setup.program.metric, random);
  return { model: setup.model.name, first, second, n, firstScore: before, secondScore: after, ...change };
}

function prepare(options: EvaluateOptions): { setup: ScoringSetup; examples: Example[] } {
  const examples = checkExamples(options.examples, "examples");
  return { setup: setUpScoring(options, examples), examples };
}

async function scoring<T>(
  { budget, cache, signal }: EvaluateOptions,
  setup: ScoringSetup,
  screen: RunScreen,
  work: (scorer: Scorer) => Promise<T>,
): Promise<[T, Spending]> {
  const meter = new Meter(budget);
  const terms = { meter, cache, keepsReplies: screen.keepsReplies, signal, watch: screen.watch() };
  return [await inSession(terms, (session) => work(new Scorer(setup, session))), meter.spent];
}
