import { z } from "zod";
import { withOwnLimits } from "../reflection/reflector.ts";
import { isJson } from "../text/json.ts";
import { NEAREST } from "../text/options.ts";
import { beginIteration, type Iteration } from "./iteration.ts";
import type { Optimizer, Search } from "./optimizer.ts";
import { CallOrder } from "./parts/call-order.ts";
import type { Proposal } from "./step.ts";

/** What `defineOptimizer()` takes besides the name and the step. */
export interface OptimizerOptions {
  /** How many iterations make a finished run: 10 by default. */
  iterations?: number;
  /** JSON of all that decides its steps. A run refuses to reopen with other settings. */
  settings?: unknown;
  /** The work ahead, for the estimate, which is a guess without it. */
  plan?: Optimizer["plan"];
  /** Has each label's probability put in the outcomes, as `chances`, where the model can tell it. */
  usesChances?: boolean;
  /** The limits in its requests to the reflector are only guesses, to be raised if a reply is cut off. */
  guessesLimits?: boolean;
}

const callable = <F>() => z.custom<F>((value) => typeof value === "function", "must be a function");

const definitionSchema = z.object({
  name: z.string().trim().min(1),
  step: callable(),
  options: z.strictObject({
    iterations: z.union([z.int().nonnegative(), z.literal(Infinity)], "must be a whole number").default(10),
    settings: z.custom(isJson, "must be JSON").default({}),
    plan: callable<Optimizer["plan"]>().optional(),
    usesChances: z.boolean().optional(),
    guessesLimits: z.boolean().optional(),
  }),
});

/**
 * An optimizer from a function that makes one iteration. The library keeps the ids and the records, chooses the best
 * candidate, and checks the step before it is stored. What the function returns is not used.
 *
 * ```ts
 * import { defineOptimizer } from "reflectory";
 *
 * const shorten = defineOptimizer("shorten", async ({ best, rewrite, offer }) => offer(await rewrite(best, "Shorten it.")));
 * ```
 */
export function defineOptimizer(
  name: string,
  step: (iteration: Iteration) => unknown,
  options: OptimizerOptions = {},
): Optimizer {
  const { data, error } = definitionSchema.safeParse({ name, step, options }, NEAREST);
  if (error) throw new TypeError(`Cannot define the optimizer:\n${z.prettifyError(error)}`);
  const { iterations, settings, plan = guess, usesChances, guessesLimits } = data.options;
  const given = (search: Search) => guessesLimits ? { ...search, reflector: withOwnLimits(search.reflector) } : search;
  return { name, settings, iterations, plan, usesChances, step: (search) => propose(given(search), step) };
}

async function propose(search: Search, make: (iteration: Iteration) => unknown): Promise<Proposal> {
  const order = new CallOrder();
  const iteration = beginIteration(search, order);
  const made = (async () => await make(iteration))();
  // After a failure nothing more is sent, but the replies that are on their way are still kept.
  await search.all([made, Promise.allSettled([made]).then(() => order.drain())]);
  const { step, best } = iteration;
  return {
    ...step,
    parents: step.parents.length > 0 ? step.parents : [best.id],
    memo: "memo" in step ? step.memo : search.memo,
  };
}

/** One rewrite in each iteration, which is calibrated at most. */
const guess: Optimizer["plan"] = ({ calibration }) => ({
  least: { evaluations: 0, reflections: 1 },
  most: { evaluations: calibration, reflections: 1 },
  shown: 0,
  guessed: true,
});
