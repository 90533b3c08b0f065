// Puts what the joint search has tried into the step.
import { scoresOf } from "../../program/outcome.ts";
import { calibration, compare } from "../history.ts";
import type { Iteration } from "../iteration.ts";
import type { VariantResult } from "./contest.ts";
import type { Runner } from "./runner.ts";

/** Enters a result as a child of these candidates, and gives its id. */
export function enter(search: Iteration, result: VariantResult, parents: number[]): number {
  const { step, metric, history } = search;
  const { runner, change, recipe: { shown }, trial } = result;
  const known = history.candidates.length + step.candidates.length;
  const candidate = search.admit(runner.prompts, parents);
  const { id } = candidate;
  if (id === known) {
    Object.assign(candidate, { change, demonstrations: shown.length > 0 ? shown.map(({ id }) => id) : undefined });
  }
  if (trial) {
    const examples = trial.before.map(({ example }) => example);
    step.evaluations.push({ candidate: id, purpose: "trial", ...trial.scores });
    step.trials.push({ candidate: id, examples, ...compare({ outcomes: trial.before }, trial.scores, metric) });
  }
  if (runner.progress > 0 && !step.accepted.includes(id)) step.accepted.push(id);
  return id;
}

/** Enters a calibration as far as it has come. One that stopped short of the end is dropped, unless it is `kept`. */
export async function enterCalibration(search: Iteration, id: number, runner: Runner, kept: boolean): Promise<void> {
  const { step, metric, calibration: { length: size } } = search;
  const isEntered = step.evaluations.some(({ candidate, purpose }) => candidate === id && purpose === "calibration");
  if (isEntered || runner.progress === 0) return;
  const outcomes = await runner.outcomes();
  const evaluation = calibration(id, scoresOf(outcomes, metric), size);
  step.evaluations.push(kept || outcomes.length === size ? evaluation : { ...evaluation, status: "dropped" });
}
