import { TOLERANCE } from "../metrics/metric.ts";
import { type Evaluation, paired } from "../workflow/step.ts";

/** The calibrations that no other dominates. Equal ones do not dominate each other, so both stay. */
export function paretoFront(calibrations: Iterable<Evaluation>): Evaluation[] {
  const pool = [...calibrations].filter(({ status }) => status !== "dropped");
  const front = pool.filter((member) => !pool.some((rival) => dominates(rival, member)));
  return front.length > 0 ? front : pool; // With scores missing, dominance can run in a circle.
}

/** No worse on any example that both have a score for, and better on one. */
function dominates(a: Evaluation, b: Evaluation): boolean {
  const leads = paired(a.outcomes, b.outcomes).map(([x, y]) => x.score - y.score);
  return leads.every((lead) => lead >= -TOLERANCE) && leads.some((lead) => lead > TOLERANCE);
}
