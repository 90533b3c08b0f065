// How much better one prompt is than another, from a few examples. It steers the search, and proves nothing.
import { sum } from "simple-statistics";
import { type Example, targetText } from "../../examples/example.ts";
import { isSuccess, type Metric } from "../../metrics/metric.ts";
import { type Outcome, paired, type Scored } from "../../program/outcome.ts";
import { normalTails } from "../../statistics/distributions.ts";
import { compare } from "../history.ts";

/** How far the true gain of a change is taken to stray from what is hoped of it, as a standard deviation. */
const SPREAD = 0.06;

/** An estimate of a gain in score, and its standard error. */
export interface Worth {
  gain: number;
  error: number;
  /** How much of it comes from the examples, from 0 to 1. The rest is what was hoped. */
  trust: number;
}

/**
 * The estimate lies between what was hoped and what was measured: the fewer the examples, the nearer to the first.
 * Where both prompts have label probabilities, a near miss counts for more than a wide one.
 */
export function worthOf(
  [before, after]: readonly (readonly Outcome[])[],
  hope: number,
  { examples, metric }: { examples: readonly Example[]; metric: Metric },
): Worth {
  const targets = new Map(examples.map(({ id, target }) => [id, target]));
  const leads = paired(before, after).map((pair) => {
    const [first, second] = pair.map((outcome) => margin(outcome, targets.get(outcome.example)));
    return first === undefined || second === undefined ? pair[1].score - pair[0].score : second - first;
  });
  const n = leads.length;
  if (n === 0) return { gain: Math.min(0, hope), error: SPREAD, trust: 0 };
  const pooled = metric.aggregate && compare({ outcomes: [...before] }, { outcomes: [...after] }, metric);
  const lead = pooled ? pooled.child! - pooled.parent! : sum(leads) / n;
  // The quarter keeps a few equal scores from looking like certainty.
  const noise = (sum(leads.map((one) => one ** 2)) - sum(leads) ** 2 / n + 0.25) / n ** 2;
  const trust = SPREAD ** 2 / (SPREAD ** 2 + noise);
  return { gain: hope + trust * (lead - hope), error: Math.sqrt(trust * noise), trust };
}

/**
 * What more examples can be expected to add to the score, by overturning the choice that `value` would make now.
 * `growth` is their number, over that of the examples so far.
 */
export function worthOfKnowing(value: number, { error, trust }: Worth, growth: number): number {
  const swing = error * Math.sqrt(trust * growth / (1 + trust * growth));
  if (swing === 0) return 0;
  const z = Math.abs(value) / swing;
  return swing * (Math.exp(-z * z / 2) / Math.sqrt(2 * Math.PI) - z * normalTails(z) / 2);
}

/**
 * The right label's share of the probability that it and the likeliest wrong one have, which is a half where the
 * answer turns. There is none if the metric does not simply ask for that label.
 */
function margin(outcome: Scored, target: unknown): number | undefined {
  const { text, chances } = Object.values(outcome.trace).at(-1) ?? {};
  const isTarget = (label: string) => label.trim().toLowerCase() === targetText(target).trim().toLowerCase();
  if (!chances || isTarget(text!) !== isSuccess(outcome) || outcome.score % 1 !== 0) return undefined;
  const entries = Object.entries(chances);
  const right = entries.find(([label]) => isTarget(label))?.[1] ?? 0;
  const wrong = Math.max(0, ...entries.filter(([label]) => !isTarget(label)).map(([, chance]) => chance));
  return right / (right + wrong || 1);
}
