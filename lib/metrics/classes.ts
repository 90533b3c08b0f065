// Metrics in which a rare label weighs as much as a common one.
import { mean } from "simple-statistics";
import { type Example, targetText } from "../examples/example.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import { tidy } from "./forms.ts";
import { readLabels } from "./labels.ts";
import { type Metric, quoted, type Score, targetOf } from "./metric.ts";
import { replyOf } from "./rules.ts";

/** How often a label was given rightly, given wrongly, and not given when it was right. */
type Tally = Record<"hit" | "wrong" | "missed", number>;

/**
 * The mean of each label's F1, over the labels that the targets have. With `several`, a reply and a target may list
 * labels, as for `labelSet()`.
 */
export function macroF1(options: { several?: boolean } = {}): Metric {
  checkOptions("macroF1()", options, ["several"]);
  const { several = false } = options;
  return {
    name: "macro-F1",
    settings: { several },
    objective: "Raise macro-F1: a rare label counts as much as a common one.",
    score: (output, example) => scoreOf(output, example, several),
    aggregate: (scores) => overLabels(scores, ({ hit, wrong, missed }) => 2 * hit / (2 * hit + wrong + missed)),
    majorityScore: several ? undefined : (share, labels) => 2 * share / (1 + share) / labels,
  };
}

/** The mean of each label's recall. Always giving one label scores one over the number of labels. */
export function balancedAccuracy(): Metric {
  return {
    name: "balanced accuracy",
    settings: {},
    objective: "Raise balanced accuracy: a rare label counts as much as a common one.",
    score: (output, example) => scoreOf(output, example, false),
    aggregate: (scores) => overLabels(scores, ({ hit, missed }) => hit / (hit + missed)),
    majorityScore: (_, labels) => 1 / labels,
  };
}

function scoreOf(output: string, example: Example, several: boolean): Score {
  const targets = [targetOf(example)].flat().map(targetText);
  if (!several && targets.length !== 1) {
    throw new Error(`The target has ${targets.length} labels, and must have one. Use macroF1({ several: true }).`);
  }
  const given = several ? readLabels(replyOf(output)) : new Set([tidy(replyOf(output))]);
  const wanted = several ? readLabels(example.target) : new Set([tidy(targets[0])]);
  const kinds = { hit: given.intersection(wanted), wrong: given.difference(wanted), missed: wanted.difference(given) };
  // A recording keeps counts, so a label goes by its digest: a wrong one is a model's free text.
  const counts = Object.entries(kinds).flatMap(([kind, labels]) =>
    [...labels].map((label) => [`${kind} ${digest(label).slice(0, 8)}`, 1])
  );
  const score = given.size + wanted.size === 0 ? 1 : 2 * kinds.hit.size / (given.size + wanted.size);
  const feedback = score === 1 ? "Right." : `The right answer is ${quoted(targets.join(", "))}.`;
  return { score, feedback, counts: Object.fromEntries(counts) };
}

function overLabels(scores: readonly Score[], measure: (tally: Tally) => number): number {
  const totals = new Map<string, number>();
  for (const { counts } of scores) for (const key in counts) totals.set(key, (totals.get(key) ?? 0) + counts[key]);
  const labels = new Set([...totals.keys()].filter((key) => !key.startsWith("wrong")).map((key) => key.split(" ")[1]));
  if (labels.size === 0) return mean(scores.map(({ score }) => score));
  return mean([...labels].map((label) => {
    const [hit, wrong, missed] = ["hit", "wrong", "missed"].map((kind) => totals.get(`${kind} ${label}`) ?? 0);
    return measure({ hit, wrong, missed });
  }));
}
