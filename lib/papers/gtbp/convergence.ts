import { type ColumnTable, from } from "arquero";
import { meanOf } from "../../analysis/rows.ts";
import { isScored } from "../../program/outcome.ts";
import type { RunRecord } from "../../run/record.ts";

/** An iteration of GTBP. The scores are its batch's, before the update; the lengths are after it. */
export interface ConvergenceRow {
  iteration: number;
  score: number | null;
  /** Under `wasserstein()`: the mean distance, and the share of examples whose options are in the right order. */
  distance: number | null;
  rankMatch: number | null;
  /** Over all tunable prompts. */
  words: number;
  claims: number;
  /** The edits that each prompt was allowed, and those that were made and refused over all prompts. */
  budget: number;
  edits: number;
  refused: number;
  /** The most edits to any one prompt, as a count and as a share of its claims. */
  mostEdits: number;
  mostShare: number;
  /** Requests to the reflector, and those whose reply was of use. */
  asked: number;
  parsed: number;
}

/** A row for each iteration of GTBP in a run: a `ConvergenceRow`. */
export function convergenceTable({ steps, settings }: RunRecord): ColumnTable {
  const own = steps.filter(({ targets }) => targets);
  if (own.length === 0) {
    throw new RangeError(`The run has no iteration of GTBP: its optimizer is ${settings.optimizer.name}`);
  }
  return from(own.map(({ iteration, evaluations: [batch], reflections, measures }) => {
    const scored = batch.outcomes.filter(isScored);
    const rankMatch = meanOf(scored.map(({ counts }) => counts?.rankMatch));
    return {
      iteration,
      score: batch.score,
      rankMatch,
      distance: rankMatch === null ? null : meanOf(scored.map(({ display }) => display)),
      ...measures,
      asked: reflections.length,
      parsed: reflections.filter(({ failure }) => !failure).length,
    };
  }));
}
