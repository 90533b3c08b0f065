import { type ColumnTable, from } from "arquero";
import { inputText, targetText } from "../examples/example.ts";
import { History } from "../optimizers/history.ts";
import { isScored, outputText } from "../program/outcome.ts";
import type { RunRecord } from "../run/record.ts";

/** A row for each candidate. Those that were never calibrated have a null score. */
export function candidateTable({ candidates, best }: RunRecord): ColumnTable {
  return from(candidates.map(({ id, parents, iteration, origin, score, n, unscored, dropped, words, prompt }) => {
    return { id, parents, iteration, origin, score, n, unscored, dropped, best: id === best.id, words, prompt };
  }));
}

/** A row for each calibration example that each calibrated candidate was asked. */
export function outcomeTable({ steps, data }: RunRecord): ColumnTable {
  const examples = new Map(data.calibration.map((example) => [example.id, example]));
  return from(
    [...new History(steps).calibrations.values()].flatMap(({ candidate, outcomes }) =>
      outcomes.map((outcome) => ({
        candidate,
        example: outcome.example,
        input: inputText(examples.get(outcome.example)!.input),
        target: targetText(examples.get(outcome.example)!.target),
        output: isScored(outcome) ? outputText(outcome) : null,
        score: isScored(outcome) ? outcome.score : null,
        feedback: isScored(outcome) ? outcome.feedback : outcome.reason,
      }))
    ),
  );
}
