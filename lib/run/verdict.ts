import { clusters, type Example } from "../examples/example.ts";
import { aggregate, isSuccess, type Metric } from "../metrics/metric.ts";
import { isScored, type Outcome, type Scored } from "../program/outcome.ts";
import { bootstrapInterval, type Interval, tangoInterval } from "../statistics/intervals.ts";
import type { Random } from "../statistics/random.ts";
import type { Verdict } from "../store/verdict.ts";
import { percent, points } from "../text/numbers.ts";

/** What a verdict is drawn from. */
export interface TestResults extends Pick<Verdict, "candidate" | "look" | "calibrationGain"> {
  examples: readonly Example[];
  /** For each pass, the outcomes in the order of the examples. */
  seed: readonly (readonly Outcome[])[];
  best: readonly (readonly Outcome[])[];
  metric: Pick<Metric, "aggregate">;
  random: Random;
}

/** An example with a score from both prompts in every pass. */
interface Pair extends Example {
  before: Scored[];
  after: Scored[];
}

const MOST_UNSCORED = 0.1;

/** Compares the best prompt with the seed. */
export function verdict(results: TestResults): Verdict {
  const { examples, metric, candidate, look, calibrationGain } = results;
  const pairs = examples.flatMap((example, i): Pair[] => {
    const [before, after] = [results.seed, results.best].map((passes) => passes.map((pass) => pass[i]));
    return before.every(isScored) && after.every(isScored) ? [{ ...example, before, after }] : [];
  });
  const n = pairs.length;
  const unscored = examples.length - n;
  const passes = results.seed.length;
  const scoreOf = (sample: readonly Pair[], side: "before" | "after") =>
    results.seed.reduce((sum, _, pass) => sum + aggregate(metric, sample.map((pair) => pair[side][pass])), 0) / passes;
  const [seed, best] = n > 0 ? [scoreOf(pairs, "before"), scoreOf(pairs, "after")] : [null, null];
  const gain = n > 0 ? best! - seed! : null;
  const level = 1 - 0.05 / Math.max(1, look);

  const right = pairs.filter(({ before }) => isSuccess(before[0]));
  const wrong = pairs.filter(({ before }) => !isSuccess(before[0]));
  const broken = right.filter(({ after }) => !isSuccess(after[0])).length;
  const fixed = wrong.filter(({ after }) => isSuccess(after[0])).length;

  const units = clusters(pairs);
  const usable = n > 0 && unscored <= MOST_UNSCORED * examples.length;
  const binary = pairs.every(({ before, after }) =>
    [...before, ...after].every(({ score }) => score === 0 || score === 1)
  );
  const method = binary && passes === 1 && !metric.aggregate && units.length === n ? "Tango" : "bootstrap";
  const difference = (resample: readonly Pair[][]) => {
    const sample: Pair[] = [];
    for (const unit of resample) for (const pair of unit) sample.push(pair); // Several times faster than flat().
    return scoreOf(sample, "after") - scoreOf(sample, "before");
  };
  const interval = !usable
    ? undefined
    : candidate === 0
    ? { low: 0, high: 0, p: 1 }
    : method === "Tango"
    ? tangoInterval(fixed, broken, n, level)
    : bootstrapInterval(units, difference, level, results.random);

  const bounded = interval && (candidate !== 0 || gain === 0); // A seed that was scored again differs only by noise.
  const figures = {
    finding: findingOf(interval, candidate),
    candidate,
    look,
    passes,
    n,
    unscored,
    seed,
    best,
    gain,
    level,
    calibrationGain,
    low: bounded ? Math.max(-1, interval.low) : null,
    high: bounded ? Math.min(1, interval.high) : null,
    method: interval && candidate !== 0 ? method : null,
    ...interval && candidate !== 0 && { p: interval.p },
    calibrationGap: gain === null || calibrationGain === null ? null : calibrationGain - gain,
    adverse: right.length > 0 ? broken / right.length : null,
    beneficial: wrong.length > 0 ? fixed / wrong.length : null,
  } as const;
  return { ...figures, sentence: sentence(figures, usable) };
}

function findingOf(interval: Interval | undefined, candidate: number): Verdict["finding"] {
  if (!interval) return "no verdict";
  if (candidate === 0) return "unchanged";
  return interval.low > 0 ? "gain" : interval.high < 0 ? "loss" : "no evidence";
}

function sentence(figures: Omit<Verdict, "sentence">, usable: boolean): string {
  const { finding, n, unscored, seed, best, gain, low, high, level, look } = figures;
  if (!usable) return `No verdict: ${unscored} of ${n + unscored} test examples are unscored, which is over 10%.`;
  const sample = `${n} held-out examples${unscored > 0 ? ` (${unscored} more are unscored)` : ""}`;
  if (finding === "unchanged") {
    return `The seed prompt wins: no candidate beat it, so there is no evidence of a gain. It scores ${
      percent(seed)
    } on ${sample}.`;
  }
  const change = `the score goes from ${percent(seed)} to ${percent(best)} on ${sample}`;
  if (finding === "no verdict") return `No verdict: ${change}, but they vary too little to give an interval.`;
  const opening = {
    "gain": "The gain is real",
    "loss": "The new prompt is worse",
    "no evidence": "There is no evidence of a gain",
  }[finding];
  const interval = `${Number((100 * level).toFixed(1))}% interval ${points(low)} to ${points(high)}`;
  const again = look > 1 ? ` This is the ${ordinal(look)} look at this test set, so the interval is wider.` : "";
  return `${opening}: ${change}, a change of ${points(gain)} points (${interval}).${again}`;
}

function ordinal(n: number): string {
  const suffix =
    { one: "st", two: "nd", few: "rd" }[new Intl.PluralRules("en", { type: "ordinal" }).select(n) as string];
  return ["second", "third"][n - 2] ?? `${n}${suffix ?? "th"}`;
}
