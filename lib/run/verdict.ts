import { clusters, type Example } from "../examples/example.ts";
import { aggregate, isSuccess, type Metric } from "../metrics/metric.ts";
import { isScored, type Outcome, type Scored } from "../optimizers/step.ts";
import { bootstrapInterval, type Interval, tangoInterval } from "../statistics/intervals.ts";
import type { Random } from "../statistics/random.ts";
import { percent, points } from "../text/numbers.ts";

/** Whether a gain is real, from examples that the search never saw. Scores run from 0 to 1; null is "not defined". */
export interface Verdict {
  finding: "gain" | "loss" | "no evidence" | "unchanged" | "no verdict";
  /** The finding, in plain words. */
  sentence: string;
  candidate: number;
  /** Which comparison on this test set it is, from 1. Testing the seed alone compares nothing, and is 0. */
  look: number;
  passes: number;
  /** Examples that both prompts have scores for. */
  n: number;
  unscored: number;
  seed: number | null;
  best: number | null;
  gain: number | null;
  low: number | null;
  high: number | null;
  /** The interval's confidence: 0.95 at the first look, and 1 − 0.05 / k at look k. */
  level: number;
  method: "Tango" | "bootstrap" | null;
  /** The p-value that goes with the interval, not adjusted for the look. */
  p?: number;
  calibrationGain: number | null;
  /** The calibration gain less the test gain. */
  calibrationGap: number | null;
  /** Of the examples that the seed got right in the first pass, the share that the best gets wrong. */
  adverse: number | null;
  /** Of those that the seed got wrong, the share that the best gets right. */
  beneficial: number | null;
}

/** What a verdict is drawn from. */
export interface Evidence extends Pick<Verdict, "candidate" | "look" | "calibrationGain"> {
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
export function verdict(evidence: Evidence): Verdict {
  const { examples, metric, candidate, look, calibrationGain } = evidence;
  const pairs = examples.flatMap((example, i): Pair[] => {
    const [before, after] = [evidence.seed, evidence.best].map((passes) => passes.map((pass) => pass[i]));
    return before.every(isScored) && after.every(isScored) ? [{ ...example, before, after }] : [];
  });
  const n = pairs.length, unscored = examples.length - n, passes = evidence.seed.length;
  const scoreOf = (sample: readonly Pair[], side: "before" | "after") =>
    evidence.seed.reduce((sum, _, pass) => sum + aggregate(metric, sample.map((pair) => pair[side][pass])), 0) / passes;
  const [seed, best] = n > 0 ? [scoreOf(pairs, "before"), scoreOf(pairs, "after")] : [null, null];
  const gain = n > 0 ? best! - seed! : null, level = 1 - 0.05 / Math.max(1, look);

  const right = pairs.filter(({ before }) => isSuccess(before[0])),
    wrong = pairs.filter(({ before }) => !isSuccess(before[0]));
  const broken = right.filter(({ after }) => !isSuccess(after[0])).length;
  const fixed = wrong.filter(({ after }) => isSuccess(after[0])).length;

  const units = clusters(pairs), usable = n > 0 && unscored <= MOST_UNSCORED * examples.length;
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
    : bootstrapInterval(units, difference, level, evidence.random);

  const bounded = interval && (candidate !== 0 || gain === 0); // A seed that was scored again differs only by noise.
  const figures = {
    finding: findingOf(interval, candidate),
    ...{ candidate, look, passes, n, unscored, seed, best, gain, level, calibrationGain },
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
