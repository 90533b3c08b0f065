import { isSuccess } from "../metrics/metric.ts";
import type { Interval } from "../statistics/intervals.ts";
import type { Verdict } from "../store/verdict.ts";
import { comparison, MOST_UNSCORED, type Pair, type Sides } from "./verdict/comparison.ts";
import { beatsGuessing, recallsOf } from "./verdict/labels.ts";
import { powerOf } from "./verdict/power.ts";
import { noticesOf, sentenceOf } from "./verdict/words.ts";

/** What a verdict is drawn from. */
export interface TestResults extends Sides, Pick<Verdict, "candidate" | "look" | "runs" | "calibrationGain"> {
  /** False if the run has scored no prompt but its seed. */
  tried?: boolean;
}

/**
 * The confidence of a look. The first may err one time in twenty, and so may all the others together, since the shares
 * 1 / (k (k − 1)) add up to 1. The runs of a study divide theirs.
 */
export function levelOf(look: number, runs: number = 1): number {
  return 1 - 0.05 / Math.max(1, look * (look - 1)) / runs;
}

/** Compares the best prompt with the seed. */
export function verdict(results: TestResults): Verdict {
  const { examples, metric, candidate, look, runs, calibrationGain, tried = true } = results;
  const isSeed = candidate === 0;
  const level = levelOf(look, runs);
  const found = comparison(results, level);
  const { pairs, seed, best, gain, units, unscoredBy } = found;
  const n = pairs.length;
  const unscored = examples.length - n;
  const isUsable = n > 0 && unscored <= MOST_UNSCORED * examples.length;
  const interval = !isSeed ? found.interval : isUsable ? { low: 0, high: 0, p: 1 } : undefined;
  const bounds = isSeed && gain !== 0 ? undefined : interval; // A seed that was scored again differs only by noise.

  const labels = metric.aggregate && !metric.majorityScore ? undefined : recallsOf(pairs);
  const byInterval = findingOf(interval, isSeed);
  const isGuessing = byInterval === "gain" && labels !== undefined && !beatsGuessing(labels);
  const power = byInterval === "no evidence" ? powerOf(found.strict, level) : undefined;
  const figures = {
    finding: isGuessing ? "no evidence" : byInterval,
    candidate,
    look,
    runs,
    passes: results.seed.length,
    n,
    unscored,
    unscoredBy: unscored > 0 ? unscoredBy : undefined,
    units,
    leaked: !isSeed && results.leaked?.size || undefined,
    seed,
    best,
    gain,
    level,
    calibrationGain,
    low: bounds?.low ?? null,
    high: bounds?.high ?? null,
    method: interval && !isSeed ? found.method : null,
    p: isSeed ? undefined : interval?.p,
    calibrationGap: gain === null || calibrationGain === null ? null : calibrationGain - gain,
    adverse: flipped(pairs, true),
    beneficial: flipped(pairs, false),
    labels,
    majority: labels && (metric.majorityScore?.(labels[0].n / n, labels.length) ?? labels[0].n / n),
    detectable: power?.detectable,
    examplesNeeded: power?.examplesNeeded,
  } as const;
  const sentence = sentenceOf(figures, { narrow: found.narrow, isGuessing, power, tried });
  return { ...figures, sentence, notices: noticesOf(figures) };
}

/** The same finding where the `seed` of these results is the prompt in use, which may itself be the best. */
export function againstInUse(results: TestResults, isBest: boolean): Verdict["inUse"] {
  const { finding, sentence, seed: score, gain, low, high } = verdict({ ...results, candidate: isBest ? 0 : 1 });
  const words = finding === "unchanged"
    ? "The prompt in use is still the best, so there is nothing new to ship."
    : `Against the prompt in use, ${sentence.replace(/^./, (letter) => letter.toLowerCase())}`;
  return { finding, sentence: words, score, gain, low, high };
}

function findingOf(interval: Interval | undefined, isSeed: boolean): Verdict["finding"] {
  if (!interval) return "no verdict";
  if (isSeed) return "unchanged";
  return interval.low > 0 ? "gain" : interval.high < 0 ? "loss" : "no evidence";
}

/** Of the examples that the seed got right in the first pass, or of those that it got wrong, the share that changed. */
function flipped(pairs: readonly Pair[], wasRight: boolean): number | null {
  const some = pairs.filter(({ before }) => isSuccess(before[0]) === wasRight);
  return some.length > 0 ? some.filter(({ after }) => isSuccess(after[0]) !== wasRight).length / some.length : null;
}
