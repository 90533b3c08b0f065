import { compare } from "../workflow/history.ts";
import type { Search } from "../workflow/optimizer.ts";
import type { Proposal } from "../workflow/step.ts";
import type { Prompts } from "../workflow/workflow.ts";

/**
 * Ends a baseline's one step: its candidates are calibrated, and the best of them is chosen even if the seed is
 * better, since a baseline that fell back on the seed would hide its losses.
 */
export async function conclude(search: Search, step: Proposal, offers: readonly Prompts[]): Promise<Proposal> {
  const { history, metric } = search, scores = [];
  for (const candidate of new Set(offers.map((prompts) => history.admit(step, prompts, [0])))) {
    const known = history.calibrations.get(candidate.id), calibration = known ?? await search.calibrate(candidate);
    if (!known) step.evaluations.push(calibration);
    step.accepted.push(candidate.id);
    if (calibration.status !== "dropped") scores.push(calibration);
  }
  const best = scores.reduce((best, next) => compare(best, next, metric).passed ? next : best, scores[0]);
  return { ...step, chosen: best?.candidate ?? step.chosen, done: true };
}
