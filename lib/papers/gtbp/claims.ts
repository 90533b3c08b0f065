import { type ColumnTable, from } from "arquero";
import { testedRuns } from "../../analysis/results.ts";
import type { StudyRecord } from "../../study/record.ts";
import { finals, leads, seeds } from "../claims.ts";

/** The claims of the GTBP paper, for the optimizer of this name in a study, against each that is not GTBP. */
export function gtbpClaims(study: Pick<StudyRecord, "runs">, name: string): ColumnTable {
  const runs = testedRuns(study);
  const own = runs.filter(({ optimizer }) => optimizer === name);
  if (own.length === 0) throw new RangeError(`The study has no tested run of "${name}"`);
  const rivals = Map.groupBy(runs.filter(({ run }) => run.settings.optimizer.name !== "gtbp"), (run) => run.optimizer);
  return from([
    leads("Training improves the workflow", finals(own), seeds(own)),
    ...[...rivals].map(([rival, theirs]) => leads(`GTBP beats ${rival}`, finals(own), finals(theirs))),
  ]);
}
