// A verdict in words.
import type { Verdict } from "../../store/verdict.ts";
import { counted, percent, points } from "../../text/numbers.ts";
import { type Comparison, MOST_UNSCORED } from "./comparison.ts";
import { collapsed } from "./labels.ts";
import type { Power } from "./power.ts";

type Figures = Omit<Verdict, "sentence">;

/** What lies behind the figures. */
export interface Grounds extends Pick<Comparison, "narrow"> {
  /** The score rose, but by no more than guessing would give. */
  isGuessing: boolean;
  power?: Power;
  /** Some prompt besides the seed has been scored. */
  tried: boolean;
}

/** An interval on fewer groups than this deserves a warning. */
const FEW_GROUPS = 20;

/** The finding, with all that decides it. */
export function sentenceOf(figures: Figures, grounds: Grounds): string {
  const { finding, n, unscored, seed, best, gain, low, high, level, leaked } = figures;
  if (n === 0 || unscored > MOST_UNSCORED * (n + unscored)) {
    return `No verdict: ${unscored} of ${n + unscored} test examples are unscored, which is over 10%.`;
  }
  if (finding === "unchanged") return seedSentence(figures, grounds.tried);
  const change = `the score goes from ${percent(seed)} to ${percent(best)} on ${sampleOf(figures)}`;
  if (finding === "no verdict") {
    const reason = leaked ? "too few of them are unlike those that the search saw" : "an interval needs two or more";
    return `No verdict: ${change}, but ${reason}.`;
  }
  // Enough digits that the level never reads as 100%.
  const digits = Math.max(1, Math.ceil(-Math.log10(100 * (1 - level))));
  const interval = `${Number((100 * level).toFixed(digits))}% interval ${points(low)} to ${points(high)}`;
  const opening = `${openingOf(figures, grounds)}: ${change}, a change of ${points(gain)} points (${interval}).`;
  return [opening, widening(figures), reach(grounds)].filter(Boolean).join(" ");
}

/** The sentence for a run whose best prompt is its seed. That says something only if another was `tried`. */
export function seedSentence(figures: Figures, tried: boolean): string {
  const opening = tried
    ? "The seed prompt wins: no candidate beat it, so there is no evidence of a gain."
    : "No other prompt was tried, so nothing is known of whether the seed prompt can be improved.";
  return `${opening} It scores ${percent(figures.seed)} on ${sampleOf(figures)}.`;
}

/** What else a reader should know of the test. */
export function noticesOf(figures: Figures): string[] {
  const { finding, n, units = n, unscored, unscoredBy, leaked, labels = [], majority = 0, best } = figures;
  const isCompared = finding !== "unchanged";
  const label = JSON.stringify(labels[0]?.label);
  return [
    isCompared && unscoredBy &&
    `Of ${counted(unscored, "unscored test example")}, only the new prompt failed to answer ${unscoredBy.best}, and ` +
      `only the seed ${unscoredBy.seed}. A gain or a loss counts only if it holds with the winner's own scored as wrong.`,
    leaked &&
    `Test examples that nearly repeat a training or calibration example: ${leaked}. A gain or a loss counts only if ` +
      "it also holds without them.",
    isCompared && units < Math.min(n, FEW_GROUPS) &&
    `The interval rests on only ${counted(units, "independent group")}. More groups would narrow it, and more ` +
      "examples from the same groups would not.",
    labels.length > 0 && best! <= majority + 1e-9 &&
    `Always answering ${label}, the majority label, would score ${percent(majority)}. This prompt does no better.`,
    ...collapsed(labels).map(({ label, n, seed, best }) =>
      `The label ${JSON.stringify(label)} has collapsed: its recall goes from ${percent(seed)} to ${percent(best)} ` +
      `on ${counted(n, "example")}.`
    ),
  ].filter((notice) => typeof notice === "string");
}

function sampleOf({ n, units = n, unscored }: Figures): string {
  const groups = units < n ? ` in ${counted(units, "independent group")}` : "";
  return `${counted(n, "held-out example")}${groups}${unscored > 0 ? ` (${unscored} more are unscored)` : ""}`;
}

function openingOf({ finding, labels = [], majority, leaked, unscoredBy }: Figures, grounds: Grounds): string {
  if (finding === "loss") return "The new prompt is worse";
  if (finding === "gain") return `The gain is real${collapsed(labels).length > 0 ? ", but a label has collapsed" : ""}`;
  if (grounds.isGuessing) {
    return "There is no evidence of a gain beyond guessing, as the new prompt is not clearly better than always " +
      `answering the majority label, ${JSON.stringify(labels[0].label)} (${percent(majority)})`;
  }
  const doubts = [
    unscoredBy?.best && "the new prompt's unscored examples count as wrong",
    leaked && "near-duplicates are left out",
  ];
  return `There is no evidence of a gain${
    grounds.narrow!.low > 0 ? ` once ${doubts.filter(Boolean).join(" and ")}` : ""
  }`;
}

function widening({ look, runs }: Figures): string {
  const reasons = [
    look > 1 && `the ${ordinal(look)} look at this test set`,
    runs && `one of a study's ${runs} runs on ${look > 1 ? "it" : "this test set"}`,
  ].filter(Boolean);
  return reasons.length > 0 ? `This is ${reasons.join(", and ")}, so the interval is wider.` : "";
}

function reach({ power }: Grounds): string {
  if (!power) return "";
  const [detectable, sought] = [power.detectable, power.sought].map((gain) => Number((100 * gain).toPrecision(2)));
  const found = power.detectable < 1
    ? `This test would find a gain of about ${counted(detectable, "point")} four times in five.`
    : "This test is too small to be sure of finding any gain.";
  return `${found} To settle one of ${counted(sought, "point")} takes about ${
    counted(power.examplesNeeded, "example")
  }.`;
}

function ordinal(n: number): string {
  const suffix =
    { one: "st", two: "nd", few: "rd" }[new Intl.PluralRules("en", { type: "ordinal" }).select(n) as string];
  return ["second", "third"][n - 2] ?? `${n}${suffix ?? "th"}`;
}
