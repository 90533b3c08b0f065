import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { TOLERANCE } from "../metrics/metric.ts";
import { isScored, type Outcome, type Scored, scoresOf } from "../program/outcome.ts";
import { sample } from "../statistics/random.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { conclude } from "./parts/baseline.ts";
import { demonstrated, labelled, outputNode, replyText } from "./parts/demonstrations.ts";
import { checkSettings, count } from "./parts/settings.ts";
import type { Candidate } from "./step.ts";
import { isApp } from "../program/nodes.ts";

/** The numbers of `bootstrapFewShot()`. */
export interface BootstrapSettings {
  /** The model's own answers to keep as demonstrations: 4 by default. */
  bootstrapped: number;
  /** Labelled examples teach the model first, and then fill the output node up to this many: 16 by default. */
  total: number;
  /** The score from which an answer is kept: 1 by default. */
  threshold: number;
}

const standard: BootstrapSettings = { bootstrapped: 4, total: 16, threshold: 1 };

const shape = {
  bootstrapped: count,
  total: z.int().nonnegative(),
  threshold: z.number().positive().max(1),
};

/**
 * Demonstrations that the model writes itself, as in DSPy's BootstrapFewShot. It answers training examples until enough
 * are right, and each node is then shown what it was given and what it said in those.
 *
 * ```ts
 * import { bootstrapFewShot } from "reflectory";
 *
 * const ownAnswersOnly = bootstrapFewShot({ bootstrapped: 3, total: 0 });
 * ```
 */
export function bootstrapFewShot(options: Partial<BootstrapSettings> = {}): Optimizer {
  const settings = checkSettings("bootstrapFewShot()", shape, { standard }, options);
  return defineOptimizer("bootstrap-few-shot", (search) => iterate(search, settings), {
    settings,
    iterations: 1,
    plan: ({ train, calibration }) => ({
      least: { evaluations: Math.min(settings.bootstrapped, Math.ceil(train / 2)) + calibration, reflections: 0 },
      most: { evaluations: train + calibration, reflections: 0 },
      shown: 0,
    }),
  });
}

async function iterate(search: Iteration, settings: BootstrapSettings): Promise<void> {
  const { train, random } = search;
  const output = outputNode(search);
  search.step.parents.push(0);
  const shuffled = sample(train, train.length, random("demonstrations"));
  // If some targets are no replies, such as constraints to meet, the others pass for replies only by accident.
  const lessonsFrom = async (examples: Example[], most: number) => {
    const lessons = output === undefined ? [] : await labelled(search, output, examples.slice(0, Math.max(0, most)));
    return lessons.every((lesson) => lesson !== undefined) ? lessons : [];
  };

  // The teacher is never asked an example whose answer it has been shown.
  const lessons = await lessonsFrom(shuffled, Math.min(settings.total, Math.floor(train.length / 2)));
  const teacher = search.admit(demonstrated(search, (node) => node === output ? lessons : []), [0]);
  const unseen = shuffled.filter((example) => !lessons.some(({ id }) => id === example.id));
  const passes = await teach(search, settings, teacher, unseen);

  const rest = shuffled.filter((example) => !passes.some(([passed]) => passed === example));
  const filling = await lessonsFrom(rest, settings.total - passes.length);
  const prompts = demonstrated(search, (node) => [
    // A program's calls are its own affair, so its first prompt is shown its outputs.
    ...(isApp(search.nodes) && node !== output ? [] : passes).map(([example, outcome]) => ({
      id: example.id,
      input: search.inputOf(node, example, outcome),
      reply: replyText(outcome.trace[isApp(search.nodes) ? "output" : node]),
    })),
    ...node === output ? filling : [],
  ]);
  search.note(
    `The demonstrations are ${passes.length} of the model's own answers and ${filling.length} of the labelled examples.`,
  );
  await conclude(search, [prompts]);
}

/** Asks at once for as many answers as are still wanted, which costs no more than asking for one at a time. */
async function teach(
  search: Iteration,
  settings: BootstrapSettings,
  teacher: Candidate,
  examples: Example[],
) {
  const passes: [Example, Scored][] = [];
  const outcomes: Outcome[] = [];
  const waiting = [...examples];
  while (passes.length < settings.bootstrapped && waiting.length > 0) {
    const batch = waiting.splice(0, settings.bootstrapped - passes.length);
    const scores = await search.evaluate(teacher, batch);
    outcomes.push(...scores.outcomes);
    scores.outcomes.forEach((outcome, i) => {
      if (isScored(outcome) && outcome.score >= settings.threshold - TOLERANCE) passes.push([batch[i], outcome]);
    });
  }
  search.step.evaluations.push({ candidate: teacher.id, purpose: "batch", ...scoresOf(outcomes, search.metric) });
  return passes;
}
