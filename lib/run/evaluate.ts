import type { Example } from "../examples/example.ts";
import { checkExamples } from "../examples/split.ts";
import { ReplyCache } from "../models/cache.ts";
import { Meter, type Spending } from "../models/meter.ts";
import { Session } from "../models/session.ts";
import { score } from "../workflow/evaluate.ts";
import type { Scores } from "../workflow/step.ts";
import { compile } from "../workflow/task.ts";
import type { Screen } from "./screen.ts";
import type { RunOptions } from "./setup.ts";

/** What `evaluate()` takes. Replies are kept only if `cache` names a file. */
export interface EvaluateOptions extends Omit<RunOptions, "data" | "optimizer"> {
  examples: readonly Example[];
}

/** A prompt's scores, and what they cost. */
export interface Evaluated extends Scores {
  spent: Spending;
}

/** Scores a task's prompt, without a search and without a folder. */
export async function evaluate(options: EvaluateOptions, screen: Screen): Promise<Evaluated> {
  const { task, model, reflector = model, seed = 0 } = options;
  const examples = checkExamples(options.examples, "examples"), program = compile(task, examples);
  const meter = new Meter(options.budget), cache = new ReplyCache(options.cache), watch = screen.watch();
  try {
    const scores = await meter.timed(0, (deadline) => {
      const signals = [deadline, options.signal, watch?.signal];
      const session = new Session({
        cache,
        meter,
        signals,
        notify: (message) => watch?.hear({ kind: "notice", message }),
      });
      return score({ ...program, model, reflector, session }, program.seed, examples, {
        draw: `${seed}/evaluate`,
        progress: (progress) => watch?.hear({ kind: "progress", label: "Scoring", ...progress }),
      });
    });
    return screen.present({ ...scores, spent: meter.spent }, { kind: "scores", scores, examples });
  } finally {
    cache.close();
    await watch?.close();
  }
}
