import { aggregate, TOLERANCE } from "../../metrics/metric.ts";
import { isScored } from "../../program/outcome.ts";
import type { Evaluation } from "../step.ts";

/** A candidate that GEPA may writeChildren from. */
export interface Survivor {
  candidate: number;
  /** The calibration examples on which no candidate beats it. */
  leads: number;
}

/** GEPA goes by the mean of the examples' scores, even under a metric with an aggregate of its own. */
export function meanOf({ outcomes }: Pick<Evaluation, "outcomes">): number {
  return aggregate({}, outcomes.filter(isScored));
}

/**
 * The leaders of each calibration example, less those that are not needed: from the lowest mean up, a candidate goes
 * if every example that it leads on has another leader left. This is a greedy cover, and not pairwise dominance.
 */
export function survivors(calibrations: Iterable<Evaluation>): Survivor[] {
  const pool = [...calibrations].filter(({ status }) => status !== "dropped");
  const means = new Map(pool.map((calibration) => [calibration.candidate, meanOf(calibration)]));
  const scores = pool.flatMap(({ candidate, outcomes }) =>
    outcomes.filter(isScored).map(({ example, score }) => ({ candidate, example, score }))
  );
  const leaders = [...Map.groupBy(scores, ({ example }) => example).values()].map((rivals) => {
    const top = Math.max(...rivals.map(({ score }) => score));
    return new Set(rivals.filter(({ score }) => score >= top - TOLERANCE).map(({ candidate }) => candidate));
  });
  const weakestFirst = [...new Set(leaders.flatMap((set) => [...set]))].sort((a, b) => means.get(a)! - means.get(b)!);
  return weakestFirst.flatMap((candidate) => {
    const led = leaders.filter((set) => set.has(candidate));
    if (led.some(({ size }) => size === 1)) return [{ candidate, leads: led.length }];
    for (const set of led) set.delete(candidate);
    return [];
  }).sort((a, b) => a.candidate - b.candidate);
}
