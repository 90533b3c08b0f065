import { z } from "zod";
import { TOLERANCE } from "../metrics/metric.ts";
import { codeOf } from "../text/code.ts";
import { defineOptimizer } from "./define.ts";
import { diagnose } from "./flare/diagnose.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { briefOf, nodeInTurn } from "./parts/nodes.ts";
import { type PresetOption, SHORT_PROMPT } from "./parts/presets.ts";
import { checkSettings, reflectorShape } from "./parts/settings.ts";
import type { Candidate } from "./step.ts";

/** Settings of `flare()`. The defaults are the paper's. */
export interface FlareOptions extends PresetOption {
  /** 40 by default. */
  iterations?: number;
  /** What the reflector is told to aim for: by default, the metric's own objective. */
  objective?: string;
  /** How many of the latest rewrites the reflector sees, with their scores: 3 by default. */
  history?: number;
  /** What it sees of each of those: by default, the whole prompt. */
  summarize?: (prompt: string) => string;
  /** The score from which an example is marked correct: 1 by default. */
  threshold?: number;
  /** Has the best prompt answer the validation set afresh in each iteration. Its score stays as it was. */
  refresh?: boolean;
  /** The reflector's temperature: 1 by default. */
  temperature?: number;
  /** The limit on the reflector's reply: 16,000 by default. */
  maxTokens?: number;
  /** A cap on a prompt's length. The reflector is told it, and longer rewrites are rejected. */
  maxWords?: number;
}

const standard = { iterations: 40, history: 3, threshold: 1, refresh: false, temperature: 1, maxTokens: 16_000 };
const quick = { iterations: 3, ...SHORT_PROMPT };

const shape = {
  iterations: z.int().nonnegative(),
  objective: z.string().trim().min(1).optional(),
  history: z.int().nonnegative(),
  summarize: z.custom<(prompt: string) => string>((f) => typeof f === "function", "expected a function").optional(),
  threshold: z.number().positive().max(1),
  refresh: z.boolean(),
  ...reflectorShape,
};

type Settings = z.infer<z.ZodObject<typeof shape>>;

/** The memo is the paper's history H: the latest rewrites, oldest first. */
const memoSchema = z.array(z.object({ candidate: z.int(), node: z.string() })).default([]);

/**
 * FLARE. In each iteration the reflector sees the whole training set and the best prompt's result on every calibration
 * example, gives a diagnosis and rewrites the prompt. The rewrite is kept if its calibration score is strictly higher.
 *
 * ```ts
 * import { flare } from "reflectory";
 *
 * const optimizer = flare({ iterations: 10, objective: "Never miss a complaint." });
 * ```
 */
export function flare(options: FlareOptions = {}): Optimizer {
  const settings = checkSettings("flare()", shape, { standard, quick }, options);
  const { iterations, summarize, ...fixed } = settings;
  return defineOptimizer("flare", (search) => iterate(search, settings), {
    guessesLimits: options.maxTokens === undefined,
    settings: { ...fixed, summarize: codeOf(summarize) },
    iterations,
    plan({ train, calibration }) {
      const work = { evaluations: (settings.refresh ? 2 : 1) * calibration, reflections: 1 };
      return { least: work, most: work, shown: train + calibration, maxWords: settings.maxWords };
    },
  });
}

/** Lines 8 to 14 of the paper's Algorithm 1, less the test set. */
async function iterate(search: Iteration, settings: Settings): Promise<void> {
  const { iteration, history, metric, step } = search;
  const memo = memoSchema.parse(search.memo);
  const known = new Map(history.calibrations);
  search.remember(memo);
  // A prompt that was seen before keeps its score: scoring it again would let noise pass for an improvement.
  const calibrate = async (candidate: Candidate) => {
    if (known.has(candidate.id)) return;
    step.evaluations.push(await search.calibrate(candidate));
    known.set(candidate.id, step.evaluations.at(-1)!);
  };
  const isPerfect = (id: number) => known.get(id)!.score! >= 1 - TOLERANCE;

  await calibrate(history.candidates[history.chosen]); // Before a fork, another optimizer may have left it unscored.
  step.chosen = history.best(step, metric);
  const best = history.candidates[step.chosen];
  step.parents.push(best.id);
  if (isPerfect(best.id)) return search.stop("No rewrite can beat a perfect calibration score.");

  let { outcomes } = known.get(best.id)!;
  if (settings.refresh) {
    const fresh = await search.evaluate(best, search.calibration, "refresh", iteration);
    step.evaluations.push({ candidate: best.id, purpose: "batch", ...fresh });
    outcomes = fresh.outcomes;
  }
  const node = nodeInTurn(search);
  const {
    summarize = (prompt) => prompt,
    objective = metric.objective ?? "Raise the score on inputs that you have not seen.",
  } = settings;
  const recent = memo.map(({ candidate, node }) => {
    const { score, status } = known.get(candidate)!;
    return {
      node,
      text: summarize(history.candidates[candidate].prompts[node]),
      score: status === "dropped" ? null : score,
    };
  });
  const situation = { ...briefOf(search, best, node), node, objective, recent, score: known.get(best.id)!.score! };
  const { record, prompt } = await diagnose(search, settings, situation, outcomes);
  if (prompt === undefined) return void step.reflections.push(record);

  const child = search.admit({ ...best.prompts, [node]: prompt }, [best.id]);
  step.reflections.push({ ...record, candidate: child.id });
  await calibrate(child);
  search.remember([...memo, { candidate: child.id, node }].slice(Math.max(0, memo.length + 1 - settings.history)));
  step.chosen = history.best(step, metric);
  if (step.chosen !== child.id || child.id === best.id) return;
  step.accepted.push(child.id);
  if (isPerfect(child.id)) search.stop();
}
