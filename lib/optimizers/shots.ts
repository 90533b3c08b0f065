import { z } from "zod";
import { sample } from "../statistics/random.ts";
import type { Optimizer } from "./optimizer.ts";
import { conclude } from "./parts/baseline.ts";
import { demonstrated, labelled, outputNode } from "./parts/demonstrations.ts";
import { count, settle } from "./parts/settings.ts";
import { emptyProposal } from "./step.ts";

/** The seed prompt as it is: the baseline that changes nothing. */
export function zeroShot(): Optimizer {
  const none = { evaluations: 0, reflections: 0 };
  return {
    name: "zero-shot",
    settings: {},
    iterations: 0,
    step: ({ history }) =>
      Promise.resolve({
        ...emptyProposal(history.chosen, [history.chosen]),
        note: "Zero-shot changes nothing.",
        done: true,
      }),
    plan: () => ({ least: none, most: none, shown: 0 }),
  };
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
  const settings = settle(
    "few-shot",
    z.strictObject({ sizes: z.array(count).min(1) }),
    { sizes: [1, 3, 5, 10] },
    options,
  );
  const sizesFor = (train: number) =>
    [...new Set(settings.sizes.map((size) => Math.min(size, train)))].sort((a, b) => a - b);
  return {
    name: "few-shot",
    settings,
    iterations: 1,
    async step(search) {
      const { history, train } = search, sizes = sizesFor(train.length), output = outputNode(search);
      const refusal = (cause: string) =>
        new Error(`Cannot show labelled examples, as ${cause}. Use bootstrapFewShot().`);
      if (output === undefined) throw refusal("the output node has no prompt to tune");
      const drawn = sample(train, sizes.at(-1)!, search.random("demonstrations"));
      const shown = (await labelled(search, output, drawn)).map((one, i) => {
        if (!one) throw refusal(`example ${drawn[i].id} has no target that could be a reply`);
        return one;
      });
      const offers = sizes.map((size) => demonstrated(search, (node) => node === output ? shown.slice(0, size) : []));
      const step = await conclude(search, emptyProposal(history.chosen, [0]), offers);
      const size = sizes[step.accepted.indexOf(step.chosen)];
      return size ? { ...step, note: `Of ${sizes.join(", ")} demonstrations, ${size} did best. ${step.note}` } : step;
    },
    plan({ train, calibration }) {
      const work = { evaluations: sizesFor(train).length * calibration, reflections: 0 };
      return { least: work, most: work, shown: 0 };
    },
  };
}
