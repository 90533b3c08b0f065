import { type ColumnTable, from } from "arquero";
import type { Example } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { Meter, type Spending } from "../models/meter.ts";
import type { Scores } from "../optimizers/step.ts";
import type { Prompts } from "../program/forward.ts";
import { score } from "../program/scorer.ts";
import { compile } from "../program/task.ts";
import { seeded } from "../statistics/random.ts";
import { difference } from "./difference.ts";
import { checkEdit } from "./edit.ts";
import type { Screen } from "./screen.ts";
import type { RunOptions } from "./setup.ts";
import { inSession } from "./work.ts";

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

/** Scores a task's prompt, without a search and without a folder. */
export async function evaluate(options: EvaluateOptions, screen: Screen): Promise<Evaluated> {
  const { examples, results: [scores], spent } = await scoreEach(options, screen, [["Scoring"]]);
  return screen.present({ ...scores, spent }, { kind: "scores", scores, examples });
}

/** Scores two prompts on the same examples. The one row has the second's gain over the first, with its interval. */
export async function headToHead(options: HeadToHeadOptions, screen: Screen): Promise<ColumnTable> {
  const { prompts, model, seed = 0 } = options, [first, second, extra] = Object.keys(prompts ?? {});
  if (second === undefined || extra !== undefined || typeof prompts === "string") {
    throw new RangeError(`'prompts' must name two prompts, as in { old: "…", new: "…" }`);
  }
  const sides = [first, second].map((name): Side => [`Scoring ${name}`, prompts[name] ?? ""]);
  const { examples, metric, results } = await scoreEach(options, screen, sides);
  const outcomes = results.map(({ outcomes }) => outcomes);
  const { before, after, n, ...change } = difference(examples, outcomes, metric, seeded(seed, "bootstrap"));
  return from([{ model: model.name, first, second, n, firstScore: before, secondScore: after, ...change }]);
}

/** A label, and the wording to score in place of the task's own. */
type Side = [label: string, wording?: string | Prompts];

async function scoreEach(options: EvaluateOptions, screen: Screen, sides: readonly Side[]) {
  const { task, model, reflector = model, seed = 0, cache, signal } = options;
  const examples = checkExamples(options.examples, "examples"), program = compile(task, examples);
  const prompts = sides.map(([, wording]) => ({
    ...program.seed,
    ...wording !== undefined && checkEdit(wording, program),
  }));
  const meter = new Meter(options.budget), watch = screen.watch(), results: Scores[] = [];
  await inSession({ meter, cache, signal, watch }, async (session) => {
    for (const [i, [label]] of sides.entries()) {
      results[i] = await score({ ...program, model, reflector, session }, prompts[i], examples, {
        draw: `${seed}/evaluate`,
        progress: (progress) => watch?.hear({ kind: "progress", label, ...progress }),
      });
    }
  });
  return { examples, metric: program.metric, results, spent: meter.spent };
}
