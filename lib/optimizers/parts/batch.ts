import type { Example } from "../../examples/example.ts";
import { isSuccess } from "../../metrics/metric.ts";
import { isScored, type Outcome, scoresOf } from "../../program/outcome.ts";
import { type Observation, observations } from "../../reflection/evidence.ts";
import { sample } from "../../statistics/random.ts";
import type { Iteration } from "../iteration.ts";
import { reaching } from "./nodes.ts";
import type { Candidate } from "../step.ts";

/** The parent, and what it made of its batch. */
export interface ParentBatch {
  parent: Candidate;
  outcomes: readonly Outcome[];
  batch: readonly Observation[];
}

/** The parent answers a batch of these examples, and twice as many while that gives too few failures to fill a group. */
export async function answerBatch(
  search: Iteration,
  parent: Candidate,
  from: readonly Example[],
  sizes: { batch: number; groupSize: number },
): Promise<ParentBatch> {
  const examples = sample(await reaching(search, parent, from), Infinity, search.random("batch", search.iteration));
  const outcomes: Outcome[] = [];
  const failures = () => outcomes.filter((outcome) => isScored(outcome) && !isSuccess(outcome)).length;
  for (let end = sizes.batch; outcomes.length < examples.length && failures() < sizes.groupSize; end *= 2) {
    outcomes.push(...(await search.evaluate(parent, examples.slice(outcomes.length, end))).outcomes);
  }
  search.step.evaluations.push({ candidate: parent.id, purpose: "batch", ...scoresOf(outcomes, search.metric) });
  return { parent, outcomes, batch: observations(outcomes, examples) };
}
