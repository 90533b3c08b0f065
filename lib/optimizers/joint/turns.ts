import { counted, percent } from "../../text/numbers.ts";
import type { Iteration } from "../iteration.ts";
import { compare } from "../history.ts";
import type { Outcome, Scores } from "../../program/outcome.ts";
import { calibrationOrder } from "../parts/blocks.ts";
import { formatsOf, promptsOf, type Recipe, suitsTurns } from "./recipe.ts";
import { worthOf } from "./worth.ts";

/** Turns do much better if their gain is likely to be over three points. */
const MUCH = 0.03;

/** A gain that large shows on this many examples. */
const ENOUGH = 40;

/** The calibration scores of a recipe's examples as turns, where the task has them inline. They make no candidate. */
export async function tryTurns(search: Iteration, recipe?: Recipe): Promise<Scores | undefined> {
  if (!recipe || !suitsTurns(search) || formatsOf(search).includes("turns")) return undefined;
  return await search.evaluate(
    { prompts: promptsOf(search, { ...recipe, format: "turns" }) },
    calibrationOrder(search).slice(0, ENOUGH),
  );
}

/** Keeps the score of the turns with the step, and tells the user if it is much higher than the best prompt's. */
export function reportTurns(search: Iteration, turns: Scores, best: Outcome[]): void {
  const { metric, calibration: examples, step } = search;
  const { parent, child } = compare({ outcomes: best }, turns, metric);
  if (parent === null || child === null) return;
  step.measures = { ...step.measures, turnsScore: child };
  const { gain, error } = worthOf([best, turns.outcomes], 0, { examples, metric });
  if (child <= parent || gain - error / 2 < MUCH) return;
  const advice =
    `Sent as example turns, the same examples score ${percent(child)} on ${
      counted(turns.n, "calibration example")
    }, against ` +
    `${percent(parent)} for the first iteration's best prompt. If your application can send turns, set the task's ` +
    `demonstrations to "turns" in a new run.`;
  search.note(advice);
  search.notify(advice);
}
