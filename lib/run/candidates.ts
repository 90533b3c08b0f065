import type { Candidate, Step } from "../optimizers/step.ts";
import { type Prompts, promptsText } from "../program/nodes.ts";
import { wordCount } from "../text/words.ts";
import type { History } from "../optimizers/history.ts";

/** A candidate, with how it stands. */
export interface RunCandidate extends Candidate {
  /** Its prompt; or if it has several, each under the name of its node. */
  prompt: string;
  words: number;
  /** The iteration that it was written in. */
  iteration: number;
  origin: Step["kind"];
  /** Its calibration score, or null if it has none. */
  score: number | null;
  /** How many calibration examples were scored, and how many were not. */
  n: number;
  unscored: number;
  dropped: boolean;
}

/** Every prompt that a run has seen, by id. The seed is there even before it is scored. */
export function candidatesOf({ steps, calibrations }: History, seed: Prompts): RunCandidate[] {
  const unscored = { kind: "seed", iteration: 0, candidates: [{ id: 0, prompts: seed, parents: [] }] } as const;
  return (steps.length > 0 ? steps : [unscored]).flatMap(({ kind: origin, iteration, candidates }) =>
    candidates.map(({ id, prompts, parents }) => {
      const { score = null, n = 0, outcomes = [], status } = calibrations.get(id) ?? {};
      return {
        id,
        prompts,
        parents: [...parents],
        prompt: promptsText(prompts),
        words: wordCount(Object.values(prompts).join(" ")),
        iteration,
        origin,
        score,
        n,
        unscored: outcomes.length - n,
        dropped: status === "dropped",
      };
    })
  );
}
