import { aggregate, type Metric, TOLERANCE } from "../metrics/metric.ts";
import type { Prompts } from "../program/nodes.ts";
import { paired, type Scores } from "../program/outcome.ts";
import { digest } from "../text/digest.ts";
import { type Candidate, emptyProposal, type Evaluation, evaluationsOf, type Proposal, type Step } from "./step.ts";

/** What follows from a list of steps. */
export class History {
  readonly candidates: readonly Candidate[];
  /** Each calibrated candidate's latest calibration, in the order that they were first calibrated. */
  readonly calibrations: ReadonlyMap<number, Evaluation>;

  constructor(readonly steps: readonly Step[]) {
    this.candidates = steps.flatMap((step) => step.candidates);
    const calibrations = steps.flatMap((step) => step.evaluations).filter(({ purpose }) => purpose === "calibration");
    this.calibrations = new Map(calibrations.map((calibration) => [calibration.candidate, calibration]));
  }

  /** The iterations spent. */
  get iterations(): number {
    return this.steps.at(-1)?.iteration ?? 0;
  }

  /** Whether the optimizer has said that it has no more to do. */
  get done(): boolean {
    return this.steps.findLast(({ kind }) => kind === "search")?.done ?? false;
  }

  /** The best candidate so far. */
  get chosen(): number {
    return this.steps.at(-1)?.chosen ?? 0;
  }

  /** The evaluations that count against a budget so far. A user's edits and retries do not. */
  get evaluations(): number {
    return evaluationsOf(this.steps.filter(({ kind }) => kind === "seed" || kind === "search"));
  }

  /** The candidate that has these prompts, which is added to the step if it is new. */
  admit(step: Proposal, prompts: Prompts, parents: number[]): Candidate {
    const known = [...this.candidates, ...step.candidates];
    const key = digest(prompts);
    const twin = known.find((candidate) => digest(candidate.prompts) === key);
    if (!twin) step.candidates.push({ id: known.length, prompts, parents });
    return twin ?? step.candidates.at(-1)!;
  }

  /**
   * The best candidate once a step's calibrations are counted. Each challenges the best before it, on the examples
   * that both have scores for, and the earlier wins a tie.
   */
  best(step: Proposal, metric: Pick<Metric, "aggregate">, among?: readonly number[]): number {
    const latest = new Map(this.calibrations);
    for (const evaluation of step.evaluations) {
      if (evaluation.purpose === "calibration") latest.set(evaluation.candidate, evaluation);
    }
    const [first, ...others] = [...latest.values()]
      .filter(({ candidate, status }) => status !== "dropped" && (among?.includes(candidate) ?? true))
      .sort((a, b) => a.candidate - b.candidate);
    return others.reduce((best, next) => compare(best, next, metric).passed ? next : best, first)?.candidate ??
      this.chosen;
  }

  /**
   * The choice after a step that is not the optimizer's. If the optimizer chose on other grounds than calibration,
   * only a candidate that the step accepts may take its place.
   */
  after(step: Proposal, metric: Pick<Metric, "aggregate">): number {
    const byCalibration = this.best(emptyProposal(this.chosen), metric) === this.chosen;
    return this.best(step, metric, byCalibration ? undefined : [this.chosen, ...step.accepted]);
  }
}

/** Two sets of scores on the examples that they share, and whether the second is strictly higher. */
export function compare(
  parent: Pick<Scores, "outcomes">,
  child: Pick<Scores, "outcomes">,
  metric: Pick<Metric, "aggregate">,
): { parent: number | null; child: number | null; passed: boolean } {
  const pairs = paired(parent.outcomes, child.outcomes);
  if (pairs.length === 0) return { parent: null, child: null, passed: false };
  const [before, after] = [0, 1].map((side) => aggregate(metric, pairs.map((pair) => pair[side])));
  return { parent: before, child: after, passed: after > before + TOLERANCE };
}

/**
 * Scores on a calibration set of this size, as a step records them. A candidate is dropped if under half of the
 * examples that it was asked are scored.
 */
export function calibration(candidate: number, scores: Scores, size: number = scores.outcomes.length): Evaluation {
  const { n, outcomes: { length } } = scores;
  return {
    candidate,
    purpose: "calibration",
    status: n === size ? "complete" : 2 * n < length ? "dropped" : "partial",
    ...scores,
  };
}
