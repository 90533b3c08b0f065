import type { Candidate, Step } from "../optimizers/step.ts";
import { type Prompts, promptsText } from "../program/nodes.ts";
import { turnCount, withoutTurns } from "../program/turns.ts";
import { wordCount } from "../text/words.ts";
import type { History } from "../optimizers/history.ts";

/** A candidate, with how it stands. */
export interface RunCandidate extends Candidate {
  /** Its prompt; or if it has several, each under the name of its node. */
  prompt: string;
  words: number;
  /** The example turns that the search chose, which are sent after the prompt and are not in it. */
  turns: number;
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
    candidates.map(({ id, prompts, parents, ...rest }) => {
      const { score = null, n = 0, outcomes = [], status } = calibrations.get(id) ?? {};
      return {
        id,
        prompts,
        parents: [...parents],
        ...rest,
        prompt: promptsText(prompts),
        words: wordCount(Object.values(withoutTurns(prompts)).join(" ")),
        turns: turnCount(prompts),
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

/** The training examples that a candidate shows on purpose. An edited or pruned prompt keeps its ancestors'. */
export function demonstrationsOf(candidates: readonly Candidate[], id: number): Set<string> {
  const line = new Set([id]);
  for (const one of line) for (const parent of candidates[one].parents) line.add(parent);
  return new Set([...line].flatMap((one) => candidates[one].demonstrations ?? []));
}

/** The `change` of the candidate that a run takes over from the one that it extends. */
export const IN_USE = "the prompt in use";
