import type { Prompts } from "../../program/forward.ts";
import type { Search } from "../optimizer.ts";
import type { Proposal } from "../step.ts";

/**
 * Ends a baseline's one step: what it offers is calibrated, and the best of that is chosen even if the seed is
 * better, since a baseline that fell back on the seed would hide its losses.
 */
export async function conclude(search: Search, step: Proposal, offers: readonly Prompts[]): Promise<Proposal> {
  const { history, metric } = search;
  for (const candidate of new Set(offers.map((prompts) => history.admit(step, prompts, [0])))) {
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
  return { ...step, chosen, note: [step.note, result].filter(Boolean).join(" "), done: true };
}
