// A paper's claim is put as a difference that should be above zero, and is judged by that difference's interval.
import { type TestedRun, testExamples } from "../analysis/results.ts";
import { meanOf } from "../analysis/rows.ts";
import { clusters } from "../examples/example.ts";
import { aggregate, type Metric } from "../metrics/metric.ts";
import { isScored, type Scored } from "../program/outcome.ts";
import { bootstrapInterval } from "../statistics/intervals.ts";
import { seeded } from "../statistics/random.ts";

/** A claim, and what an experiment says of it. The figures are in points. */
export interface Claim {
  claim: string;
  finding: "reproduced here" | "contradicted" | "undecided";
  difference: number | null;
  /** Its 95% interval, which is not adjusted for the other claims. */
  low: number | null;
  high: number | null;
}

/** A claim with the finding that its interval gives. */
export function claimOf({ claim, difference, low, high }: Omit<Claim, "finding">): Claim {
  const finding = low! > 0 ? "reproduced here" : high! < 0 ? "contradicted" : "undecided";
  return { claim, finding, difference, low, high };
}

/** Judges a claim by a statistic of some independent units. */
export function judged<T>(claim: string, units: readonly T[], statistic: (units: readonly T[]) => number): Claim {
  const difference = units.length > 0 ? statistic(units) : NaN;
  if (Number.isNaN(difference)) return claimOf({ claim, difference: null, low: null, high: null });
  const { low = null, high = null } = bootstrapInterval(units, statistic, 0.95, seeded("claims")) ?? {};
  return claimOf({ claim, difference, low, high });
}

/** Some runs' seed prompts or final prompts. Their mean score has `plus` points added, which are taken as exact. */
export interface ClaimSide {
  runs: readonly TestedRun[];
  prompt: "seed" | "best";
  plus?: number;
}

/** The final prompts of some runs. */
export function finals(runs: readonly TestedRun[]): ClaimSide {
  return { runs, prompt: "best" };
}

/** The seed prompts of some runs. */
export function seeds(runs: readonly TestedRun[]): ClaimSide {
  return { runs, prompt: "seed" };
}

/** Judges the claim that one side has the higher mean test score. Runs on the same test rows are paired. */
export function leads(
  claim: string,
  first: ClaimSide,
  second: ClaimSide,
  metric: Pick<Metric, "aggregate"> = {},
): Claim {
  const setOf = ({ run }: TestedRun) => run.data.test.map(({ id }) => id).join();
  const sets = [...new Set([...first.runs, ...second.runs].map(setOf))];
  const places = new Map<string, number>();
  /** For each unit, the run's outcomes on it. */
  const outcomesOf = (tested: TestedRun, prompt: ClaimSide["prompt"]) => {
    const all = Map.groupBy(tested.test[prompt].flat().filter(isScored), ({ example }) => example);
    const own: Scored[][] = [];
    for (const members of clusters(testExamples(tested.run))) {
      const key = `${sets.indexOf(setOf(tested))} ${members[0].id}`;
      if (!places.has(key)) places.set(key, places.size);
      own[places.get(key)!] = members.flatMap(({ id }) => all.get(id) ?? []);
    }
    return own;
  };
  const [a, b] = [first, second].map(({ runs, prompt, plus = 0 }) => {
    const outcomes = runs.map((run) => outcomesOf(run, prompt));
    return (units: readonly number[]) => {
      const scores = outcomes.map((own) => aggregate(metric, gathered(own, units))).filter(Number.isFinite);
      return plus + 100 * (meanOf(scores) ?? NaN);
    };
  });
  return judged(claim, [...places.values()], (units) => a(units) - b(units));
}

/** This runs for each of thousands of resamples, where `flatMap` is ten times as slow. */
function gathered(outcomes: readonly (Scored[] | undefined)[], units: readonly number[]): Scored[] {
  const all: Scored[] = [];
  for (const unit of units) for (const outcome of outcomes[unit] ?? []) all.push(outcome);
  return all;
}
