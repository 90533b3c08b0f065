import { type ColumnTable, from } from "arquero";
import type { Example } from "../examples/example.ts";
import { isSuccess, TOLERANCE } from "../metrics/metric.ts";
import { compare, History } from "../optimizers/history.ts";
import type { Evaluation } from "../optimizers/step.ts";
import { sum } from "../program/cost.ts";
import { paired } from "../program/outcome.ts";
import { marksOf, maskingOf } from "../run/mask.ts";
import type { RunRecord } from "../run/record.ts";
import { testOf } from "../run/record.ts";
import { holm } from "../statistics/significance.ts";
import type { TestRecord } from "../store/schema.ts";
import type { StudyRecord, StudyRun } from "../study/record.ts";

/** A run's row, in a study of yours or of a paper's. Scores are in percent, and their differences in points. */
export interface ResultRow {
  optimizer: string;
  task: string;
  /** Test examples. */
  n: number;
  /** The seed prompt's test score. */
  baseline: number | null;
  score: number | null;
  gain: number | null;
  /** The gain's interval, and its p-value before and after Holm's adjustment. A seed that won has none. */
  low: number | null;
  high: number | null;
  p: number | null;
  holm: number | null;
  calibrationGain: number | null;
  /** The calibration gain less the test gain. */
  gap: number | null;
  /** In the first pass, the share of the seed's right answers that were lost, and of its wrong ones that were fixed. */
  acr: number | null;
  bcr: number | null;
  /** The same, as counts. */
  lost: number;
  fixed: number;
  /** The iteration that wrote the final prompt: 0 for the seed. */
  iteration: number;
  changed: boolean;
}

/** A run of a study, with the test of its final prompts. */
export interface TestedRun extends StudyRun {
  test: TestRecord;
}

/** The runs whose final prompts have been tested. */
export function testedRuns({ runs }: Pick<StudyRecord, "runs">): TestedRun[] {
  return runs.flatMap((member) => {
    const test = testOf(member.run);
    return test ? [{ ...member, test }] : [];
  });
}

/** A run's test examples. A recording has no inputs, so their ids stand in, lest they all count as one example. */
export function testExamples({ data, settings }: RunRecord): readonly Example[] {
  return settings.redacted ? data.test.map((example) => ({ ...example, input: example.id })) : data.test;
}

/** A row for each tested run of a study: a `ResultRow`, its seed and tags, and how its search went. */
export function resultTable(study: Pick<StudyRecord, "runs">): ColumnTable {
  const rows = withHolm(testedRuns(study).map(rowOf));
  return from(rows, [...new Set(rows.flatMap(Object.keys))]);
}

/** Fills in `holm`. Every run counts towards the number of tests, even one that has no p-value. */
export function withHolm<Row extends Pick<ResultRow, "p">>(rows: readonly Row[]): (Row & Pick<ResultRow, "holm">)[] {
  const adjusted = holm(rows.map(({ p }) => p ?? 1));
  return rows.map((row, i) => ({ ...row, holm: row.p === null ? null : adjusted[i] }));
}

function rowOf({ optimizer, task, seed, tags, run, test }: TestedRun): ResultRow {
  const { best, proposals, steps } = run;
  const { verdict } = test;
  const { n, gain, method, low, high, p, calibrationGain, calibrationGap, adverse, beneficial } = verdict;
  const flips = paired(test.seed[0], test.best[0]).map(([a, b]) => Number(isSuccess(b)) - Number(isSuccess(a)));
  const mask = maskingOf(run);
  const cost = sum(steps.flatMap((step) => Object.values(step.cost ?? {})));
  const costed = steps.every((step) => step.cost);
  const row = {
    optimizer,
    task,
    seed,
    n,
    ...inPercent({ baseline: verdict.seed, score: verdict.best, gain, low: method && low, high: method && high }),
    p: p ?? null,
    holm: null,
    ...inPercent({ calibrationGain, gap: calibrationGap, acr: adverse, bcr: beneficial }),
    lost: flips.filter((flip) => flip < 0).length,
    fixed: flips.filter((flip) => flip > 0).length,
    iteration: best.iteration,
    changed: best.id !== 0,
    rounds: run.iterations,
    ...improvements(run),
    ...proposals,
    words: best.words,
    copied: Math.max(0, marksOf(mask(best.prompt)).length - marksOf(mask(run.candidates[0].prompt)).length),
    calls: costed ? cost.calls : null,
    tokens: costed && cost.unmetered === 0 ? cost.input + cost.output : null,
  };
  const clash = Object.keys(tags).find((name) => name in row);
  if (clash) throw new Error(`The tag "${clash}" has the name of a column of the results. Give it another.`);
  return { ...row, ...tags };
}

/** Shares from 0 to 1, as percentages. */
export function inPercent<Key extends string>(shares: Record<Key, number | null>): Record<Key, number | null> {
  const entries = Object.entries<number | null>(shares).map(([key, share]) => [key, share && 100 * share]);
  return Object.fromEntries(entries);
}

/** How many of the search's calibrated children beat their parents, and how many beat all before them. */
function improvements({ steps, candidates }: RunRecord): { parentImprovements: number; bestImprovements: number } {
  const { calibrations } = new History(steps);
  const counts = { parentImprovements: 0, bestImprovements: 0 };
  const firsts = Map.groupBy(
    steps.flatMap(({ kind, evaluations }) =>
      evaluations.filter(({ purpose }) => purpose === "calibration").map(({ candidate }) => ({ candidate, kind }))
    ),
    ({ candidate }) => candidate,
  );
  let best: Evaluation | undefined;
  for (const [id, [{ kind }]] of firsts) {
    const own = calibrations.get(id)!;
    const leads = !best || beats(own, best);
    if (own.status === "dropped") continue;
    if (kind === "search") {
      counts.parentImprovements += Number(candidates[id].parents.every((id) => beats(own, calibrations.get(id))));
      counts.bestImprovements += Number(leads);
    }
    if (leads) best = own;
  }
  return counts;
}

/** A race scores prompts on more or fewer examples. Those two go by the examples that they share. */
function beats(own: Evaluation, other?: Evaluation): boolean {
  if (!other || own.score === null || other.score === null) return false;
  return own.outcomes.length === other.outcomes.length
    ? own.score > other.score + TOLERANCE
    : compare(other, own, {}).passed;
}
