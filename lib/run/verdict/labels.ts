// Where one label is common, a prompt can gain by answering with it more often and reading the input no better.
import { mean, sum } from "simple-statistics";
import { targetText } from "../../examples/example.ts";
import { isSuccess } from "../../metrics/metric.ts";
import { outputText } from "../../program/outcome.ts";
import { wilsonLow } from "../../statistics/intervals.ts";
import type { Verdict } from "../../store/verdict.ts";
import { isRightOrWrong, type Pair } from "./comparison.ts";

/** Each label's recall, the commonest label first. */
export type Recalls = NonNullable<Verdict["labels"]>;

/** More different targets than this are answers, and not labels. */
const MOST_LABELS = 100;

/** The recalls, if the targets are a few short labels and a right answer names its label. */
export function recallsOf(pairs: readonly Pair[]): Recalls | undefined {
  const isLabel = ({ target }: Pair) => target !== undefined && targetText(target).length <= 80;
  const byLabel = [...Map.groupBy(pairs, ({ target }) => targetText(target))];
  if (byLabel.length < 1 || byLabel.length > Math.min(MOST_LABELS, pairs.length / 2)) return undefined;
  if (!pairs.every((pair) => isLabel(pair) && isRightOrWrong(pair))) return undefined;
  // A metric of the user's own may score something else, such as the reply's form.
  const named = byLabel.flatMap(([label, own]) =>
    own.flatMap(({ before, after }) => [...before, ...after]).filter(isSuccess)
      .map((right) => Number(outputText(right).toLowerCase().includes(label.toLowerCase())))
  );
  if (named.length === 0 || mean(named) < 0.5) return undefined;
  return byLabel.map(([label, own]) => {
    const recall = (side: "before" | "after") => mean(own.flatMap((pair) => pair[side].map(({ score }) => score)));
    return { label, n: own.length, seed: recall("before"), best: recall("after") };
  }).sort((a, b) => b.n - a.n);
}

/**
 * Whether the best prompt clearly tells the labels apart. The recalls of answers that ignore the input add up to 1 at
 * most, whichever label they favour. The margin of the sum is made from Wilson's margin of each, after Newcombe.
 */
export function beatsGuessing(recalls: Recalls): boolean {
  const margin = Math.hypot(...recalls.map(({ best, n }) => best - wilsonLow(best, n)));
  return sum(recalls.map(({ best }) => best)) - margin > 1;
}

/** The labels that have lost over half of their recall, and three examples or the only two that they had right. */
export function collapsed(recalls: Recalls): Recalls {
  return recalls.filter(({ n, seed, best }) => best < seed / 2 && Math.round(n * (seed - best)) >= (best > 0 ? 3 : 2));
}
