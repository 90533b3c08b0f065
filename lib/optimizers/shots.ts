import { z } from "zod";
import { sample } from "../statistics/random.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import type { Optimizer } from "./optimizer.ts";
import { conclude } from "./parts/baseline.ts";
import { demonstrated, labelled, outputNode } from "./parts/demonstrations.ts";
import { checkSettings, count } from "./parts/settings.ts";

/** The seed prompt as it is: the baseline that changes nothing. */
export function zeroShot(): Optimizer {
  const none = { evaluations: 0, reflections: 0 };
  return defineOptimizer("zero-shot", ({ stop }) => stop("Zero-shot changes nothing."), {
    iterations: 0,
    plan: () => ({ least: none, most: none, shown: 0 }),
  });
}

/** Settings of `fewShot()`. */
export interface FewShotOptions {
  /** The numbers of demonstrations to try: 1, 3, 5 and 10 by default. */
  sizes?: readonly number[];
}

/**
 * The seed prompt with training examples drawn at random, in the number that does best on calibration.
 *
 * ```ts
 * import { fewShot } from "reflectory";
 *
 * const fiveShot = fewShot({ sizes: [5] });
 * ```
 */
export function fewShot(options: FewShotOptions = {}): Optimizer {
  const shape = { sizes: z.array(count).min(1) };
  const settings = checkSettings("fewShot()", shape, { standard: { sizes: [1, 3, 5, 10] } }, options);
  const sizesFor = (train: number) =>
    [...new Set(settings.sizes.map((size) => Math.min(size, train)))].sort((a, b) => a - b);
  return defineOptimizer("few-shot", (search) => iterate(search, sizesFor(search.train.length)), {
    iterations: 1,
    settings,
    plan({ train, calibration }) {
      const work = { evaluations: sizesFor(train).length * calibration, reflections: 0 };
      return { least: work, most: work, shown: 0 };
    },
  });
}

async function iterate(search: Iteration, sizes: readonly number[]): Promise<void> {
  const { train, step } = search;
  const output = outputNode(search);
  const refusal = (cause: string) => new Error(`Cannot show labelled examples, as ${cause}. Use bootstrapFewShot().`);
  if (output === undefined) throw refusal("the output node has no prompt to tune");
  const drawn = sample(train, sizes.at(-1)!, search.random("demonstrations"));
  const shown = (await labelled(search, output, drawn)).map((one, i) => {
    if (!one) throw refusal(`example ${drawn[i].id} has no target that could be a reply`);
    return one;
  });
  const offers = sizes.map((size) => demonstrated(search, (node) => node === output ? shown.slice(0, size) : []));
  step.parents.push(0);
  await conclude(search, offers);
  const size = sizes[step.accepted.indexOf(step.chosen)];
  if (size) step.note = `Of ${sizes.join(", ")} demonstrations, ${size} did best. ${step.note}`;
}
