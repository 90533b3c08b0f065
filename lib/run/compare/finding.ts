// Two sides on the same examples: whether the second is better, worse, or no worse than a margin.
import { grouped } from "../../examples/alike.ts";
import { type Example, inputText } from "../../examples/example.ts";
import { type Metric, TOLERANCE } from "../../metrics/metric.ts";
import type { Spending } from "../../models/meter.ts";
import { type Outcome, outputText } from "../../program/outcome.ts";
import type { Random } from "../../statistics/random.ts";
import { counted, percent, points } from "../../text/numbers.ts";
import { comparison, MOST_UNSCORED } from "../verdict/comparison.ts";
import { powerOf } from "../verdict/power.ts";

/** How one side did. Scores run from 0 to 1; null is "not known". */
export interface SideResult {
  name: string;
  /** The models that it asked. */
  models: string[];
  score: number | null;
  /** What answering a thousand inputs takes, without the judge. */
  dollarsPerThousand: number | null;
  tokensPerThousand: number | null;
}

/** An example whose score differs. */
export interface ChangedRow extends Record<"a" | "b", { output: string; score: number }> {
  id: string;
  input: string;
  target?: unknown;
}

/** What `compare()` and `check()` give. `gain` is of `b` over `a`, with its 95% interval. */
export interface SideBySide extends Record<"gain" | "low" | "high", number | null> {
  /** It is of `b`. With "no verdict", too many examples went unanswered to say anything. */
  finding: "better" | "worse" | "no worse" | "not enough evidence" | "no verdict";
  sentence: string;
  notices: string[];
  margin: number;
  /** The examples that both sides have scores for, and the others. */
  n: number;
  unscored: number;
  a: SideResult;
  b: SideResult;
  /** The greatest losses come first. */
  changed: ChangedRow[];
  spent: Spending;
}

/** A side, with its outcomes in the order of the examples. */
export interface SideOutcomes extends Omit<SideResult, "score"> {
  outcomes: readonly Outcome[];
}

/** Checks a margin. */
export function checkMargin(margin: number = 0): number {
  if (typeof margin === "number" && margin >= 0 && margin < 1) return margin;
  throw new RangeError(`'margin' is a share of the score, such as 0.02 for two points: received ${margin}`);
}

/** Sets two sides' outcomes against each other. */
export function sideBySide(
  [first, second]: readonly SideOutcomes[],
  terms: { examples: readonly Example[]; metric: Metric; margin: number; random: Random },
): Omit<SideBySide, "spent"> {
  const { metric, margin, random } = terms;
  const examples = grouped(terms.examples);
  const found = comparison({ examples, seed: [first.outcomes], best: [second.outcomes], metric, random }, 0.95);
  const { pairs, gain, interval: { low = null, high = null } = {} } = found;
  const resultOf = ({ outcomes: _, ...side }: SideOutcomes, score: number | null) => ({ ...side, score });
  const changed = pairs.filter(({ change }) => Math.abs(change) > TOLERANCE).sort((x, y) => x.change - y.change)
    .map(({ id, input, target, before: [a], after: [b] }) => ({
      id,
      input: inputText(input),
      target,
      a: { output: outputText(a), score: a.score },
      b: { output: outputText(b), score: b.score },
    }));
  const figures = {
    finding: findingOf(low, high, margin),
    margin,
    n: pairs.length,
    unscored: examples.length - pairs.length,
    a: resultOf(first, found.seed),
    b: resultOf(second, found.best),
    gain,
    low,
    high,
    changed,
  };
  const lost = [first, second].flatMap(({ outcomes }) => outcomes).find((outcome) => outcome.kind === "unscored");
  const reach = figures.finding === "not enough evidence" &&
    `This test would find a change of ${
      counted(Math.round(100 * powerOf(pairs, 0.95).detectable), "point")
    } four times in five.`;
  const notices = lost
    ? [`${counted(figures.unscored, "example")} could not be scored, as example ${lost.example}: ${lost.reason}`]
    : [];
  return { ...figures, sentence: [sentenceOf(figures), reach].filter(Boolean).join(" "), notices };
}

/** A loss that is sure to be within the margin is one that the user has said they will take. */
function findingOf(low: number | null, high: number | null, margin: number): SideBySide["finding"] {
  if (low === null || high === null) return "no verdict";
  if (low > 0) return "better";
  if (low > -margin) return "no worse";
  return high < 0 ? "worse" : "not enough evidence";
}

function sentenceOf(figures: Omit<SideBySide, "sentence" | "notices" | "spent">): string {
  const { finding, margin, n, unscored, a, b, gain, low, high } = figures;
  const all = n + unscored;
  if (finding === "no verdict") {
    return unscored > MOST_UNSCORED * all
      ? `No verdict: ${unscored} of ${all} examples are unscored, which is over 10%.`
      : "No verdict: an interval needs two or more independent examples.";
  }
  const by = counted(Number((100 * margin).toFixed(2)), "point");
  const opening = {
    "better": "Better",
    "worse": "Worse",
    "no worse": `No worse, by a margin of ${by}`,
    "not enough evidence": margin > 0
      ? `Not enough evidence of a loss, nor that any is under ${by}`
      : "Not enough evidence of a change",
  }[finding];
  return `${opening}: ${b.name} scores ${percent(b.score)} and ${a.name} ${percent(a.score)} on ${
    counted(n, "example")
  }, ` +
    `a change of ${points(gain)} points (95% interval ${points(low)} to ${points(high)}).`;
}
