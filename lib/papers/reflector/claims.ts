import { type ColumnTable, from } from "arquero";
import { mean, sum, sumNthPowerDeviations } from "simple-statistics";
import { resultTable, testedRuns } from "../../analysis/results.ts";
import { rowsOf } from "../../analysis/rows.ts";
import { tQuantile } from "../../statistics/distributions.ts";
import { wilsonLow } from "../../statistics/intervals.ts";
import type { StudyRecord } from "../../study/record.ts";
import { type Claim, claimOf, finals, leads, seeds } from "../claims.ts";

type Row =
  & Record<"optimizer" | "task", string>
  & Record<"gain" | "gap" | "calibrationGain" | "rounds" | "parentImprovements", number>;

/** The claims of "What Should the Reflector See?", as a study of the nine strategies bears them out or does not. */
export function reflectorClaims(study: Pick<StudyRecord, "runs">): ColumnTable {
  const runs = testedRuns(study);
  const rows = rowsOf<Row>(resultTable(study), "optimizer", "task", "gain", "gap", "rounds", "parentImprovements");
  const of = (name: string) => runs.filter(({ optimizer }) => optimizer === name);
  const but = (name: string) => runs.filter(({ optimizer }) => optimizer !== name);
  const beats = (claim: string, first: typeof runs, second: typeof runs) =>
    withLuck(leads(claim, finals(first), finals(second)), rows, "gain", 1 / first.length + 1 / second.length);
  const promised = { ...seeds(runs), plus: mean(rows.map((row) => row.calibrationGain)) };
  return from([
    withLuck(leads("Reflection improves on the seed prompt", finals(runs), seeds(runs)), rows, "gain", 1 / runs.length),
    beats("Failures-only gains more than the others do on average", of("failures-only"), but("failures-only")),
    beats("So does Balanced-mix", of("balanced-mix"), but("balanced-mix")),
    beats("No-examples gains less than the others do on average", but("no-examples"), of("no-examples")),
    beats("Blind rewrites do better if they must pass a trial", of("no-examples+val"), of("no-examples")),
    blindRounds(rows),
    withLuck(
      leads("The calibration gain overstates the test gain", promised, finals(runs)),
      rows,
      "gap",
      1 / runs.length,
    ),
  ]);
}

/**
 * Widens an interval for the luck of the searches, which is taken to be the spread of the runs within a task. `share`
 * is the difference's variance as a multiple of one run's.
 */
function withLuck(claim: Claim, rows: readonly Row[], column: "gain" | "gap", share: number): Claim {
  const tasks = [...Map.groupBy(rows, ({ task }) => task).values()].map((own) => own.map((row) => row[column]));
  const freedom = rows.length - tasks.length;
  const { difference, low, high } = claim;
  if (difference === null || freedom === 0) return claimOf({ ...claim, low: null, high: null });
  const variance = sum(tasks.map((values) => sumNthPowerDeviations(values, 2))) / freedom;
  const luck = tQuantile(0.975, freedom) * Math.sqrt(variance * share);
  const reach = (end: number | null) => Math.hypot((end ?? difference) - difference, luck);
  return claimOf({ ...claim, low: difference - reach(low), high: difference + reach(high) });
}

/** The difference of two shares of rounds, with Newcombe's interval. */
function blindRounds(rows: readonly Row[]): Claim {
  const claim = "No-examples beats its parent in more rounds than the others do";
  const [blind, others] = [true, false].map((isBlind) => {
    const own = rows.filter(({ optimizer }) => (optimizer === "no-examples") === isBlind);
    const n = sum(own.map((row) => row.rounds));
    const share = sum(own.map((row) => row.parentImprovements)) / n;
    return { share, down: share - wilsonLow(share, n), up: 1 - share - wilsonLow(1 - share, n) };
  });
  const difference = 100 * (blind.share - others.share);
  if (Number.isNaN(difference)) return claimOf({ claim, difference: null, low: null, high: null });
  const low = difference - 100 * Math.hypot(blind.down, others.up);
  return claimOf({ claim, difference, low, high: difference + 100 * Math.hypot(blind.up, others.down) });
}
