import { type ColumnTable, from } from "arquero";
import { testedRuns } from "../../analysis/results.ts";
import { labelSet } from "../../metrics/labels.ts";
import type { StudyRecord } from "../../study/record.ts";
import { type ClaimSide, finals, leads, seeds } from "../claims.ts";

/** The claims of the FLARE paper, in micro-F1, from a study with a task for each size of calibration set. */
export function flareClaims(study: Pick<StudyRecord, "runs">): ColumnTable {
  const runs = testedRuns(study);
  const metric = labelSet();
  if (runs.some(({ run }) => run.settings.metric.name !== metric.name)) {
    throw new RangeError("These claims are of micro-F1, so every task must be scored by labelSet()");
  }
  const lead = (claim: string, first: ClaimSide, second: ClaimSide) => leads(claim, first, second, metric);
  const of = (name: string, size?: number) =>
    runs.filter(({ run }) =>
      run.settings.optimizer.name === name && run.data.calibration.length === (size ?? run.data.calibration.length)
    );
  const sizes = [...new Set(of("flare").map(({ run }) => run.data.calibration.length))].sort((a, b) => a - b);
  if (sizes.length === 0) throw new RangeError("The study has no tested run of flare()");
  // The paper's peak is at 100.
  const peak = sizes.findLast((size) => size <= 100) ?? sizes[0];
  return from([
    lead("FLARE improves on the seed prompt", finals(of("flare")), seeds(of("flare"))),
    lead("GEPA improves on it too", finals(of("gepa")), seeds(of("gepa"))),
    ...sizes.map((size) =>
      lead(`FLARE beats GEPA, with ${size} validation examples`, finals(of("flare", size)), finals(of("gepa", size)))
    ),
    ...peak > sizes[0]
      ? [
        lead(
          `FLARE does better with ${peak} than with ${sizes[0]}`,
          finals(of("flare", peak)),
          finals(of("flare", sizes[0])),
        ),
      ]
      : [],
  ]);
}
