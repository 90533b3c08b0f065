import type { Prompts } from "../../program/nodes.ts";
import type { Iteration } from "../iteration.ts";

/**
 * Ends a baseline's one step: what it offers is calibrated, and the best of that is chosen even if the seed is
 * better, since a baseline that fell back on the seed would hide its losses.
 */
export async function conclude(search: Iteration, offers: readonly Prompts[]): Promise<void> {
  const { history, metric, step } = search;
  for (const candidate of new Set(offers.map((prompts) => search.admit(prompts, [0])))) {
    if (!history.calibrations.has(candidate.id)) {
      step.evaluations.push(await search.calibrate(candidate, step.accepted));
    }
    step.accepted.push(candidate.id);
  }
  const chosen = history.best(step, metric, step.accepted);
  const scoreOf = (id: number) => {
    const made = step.evaluations.find(({ candidate, purpose }) => candidate === id && purpose === "calibration");
    return `${(100 * (made ?? history.calibrations.get(id))!.score!).toFixed(1)}%`;
  };
  const result = !step.accepted.includes(chosen)
    ? "Too few calibration examples could be scored, so nothing changes."
    : chosen === 0
    ? "The prompt is unchanged."
    : `Candidate ${chosen} scores ${scoreOf(chosen)} on calibration, and the seed ${scoreOf(0)}.`;
  step.chosen = chosen;
  search.stop(result);
}
