import { type ColumnTable, from } from "arquero";
import { resultTable, testedRuns } from "../../analysis/results.ts";
import { meanOf, rowsOf } from "../../analysis/rows.ts";
import type { StudyRecord } from "../../study/record.ts";
import { finals, judged, leads, seeds } from "../claims.ts";

type Row = { optimizer: string } & Record<"calibrationGain" | "rounds" | "parentImprovements", number>;

/** The claims of "What Should the Reflector See?", as a study of the nine strategies bears them out or does not. */
export function reflectorClaims(study: Pick<StudyRecord, "runs">): ColumnTable {
  const runs = testedRuns(study);
  const rows = rowsOf<Row>(resultTable(study), "optimizer", "calibrationGain", "rounds", "parentImprovements");
  const of = (name: string) => finals(runs.filter(({ optimizer }) => optimizer === name));
  const but = (name: string) => finals(runs.filter(({ optimizer }) => optimizer !== name));
  const promised = { ...seeds(runs), plus: meanOf(rows.map((row) => row.calibrationGain)) ?? 0 };
  const rounds = rows.flatMap(({ optimizer, rounds, parentImprovements }) =>
    Array.from({ length: rounds }, (_, i) => ({ isBlind: optimizer === "no-examples", paid: i < parentImprovements }))
  );
  const rate = (some: Readonly<typeof rounds>, isBlind: boolean) =>
    meanOf(some.filter((round) => round.isBlind === isBlind).map(({ paid }) => paid ? 100 : 0)) ?? NaN;
  return from([
    leads("Reflection improves on the seed prompt", finals(runs), seeds(runs)),
    leads("Failures-only gains more than the others do on average", of("failures-only"), but("failures-only")),
    leads("So does Balanced-mix", of("balanced-mix"), but("balanced-mix")),
    leads("No-examples gains less than the others do on average", but("no-examples"), of("no-examples")),
    leads("Blind rewrites do better if they must pass a trial", of("no-examples+val"), of("no-examples")),
    judged(
      "No-examples beats its parent in more rounds than the others do",
      rounds,
      (some) => rate(some, true) - rate(some, false),
    ),
    leads("The calibration gain overstates the test gain", promised, finals(runs)),
  ]);
}
