import { type ColumnTable, from } from "arquero";
import { correlation } from "../../analysis/comparisons.ts";
import { inPercent, withHolm } from "../../analysis/results.ts";
import { meanOf, rowsOf } from "../../analysis/rows.ts";
import { TOLERANCE } from "../../metrics/metric.ts";
import type { Outcome } from "../../program/outcome.ts";
import { comparison } from "../../run/verdict/comparison.ts";
import { seeded } from "../../statistics/random.ts";
import { checkOptions } from "../../text/options.ts";
import type { Condition } from "./conditions.ts";
import { FATES } from "./filter.ts";
import type { Finding, Findings } from "./findings.ts";

/** Two conditions for one model on one dataset. Scores are in percent, and their differences in points. */
export interface Contrast {
  /** Such as "rewrite vs original". */
  contrast: string;
  rewriter: string;
  mode: string;
  model: string;
  dataset: string;
  /** The second condition's score. */
  baseline: number;
  score: number;
  gain: number;
  /** The mean change, on this dataset, in the cosine similarity of question and answer-free context. */
  alignment: number | null;
}

const PAIRS: [Condition, Condition][] = [
  ["original+context", "original"],
  ["original+afc", "original"],
  ["rewrite", "original"],
  ["rewrite", "original+afc"],
  ["rewrite+afc", "original+afc"],
  ["single-call", "original+afc"],
  ["rewrite", "single-call"],
];

function batchesOf(questions: readonly Finding[]): Finding[][] {
  return [...Map.groupBy(questions, ({ dataset, mode }) => `${mode} ${dataset}`).values()];
}

/**
 * A `Contrast` for each pair of conditions, mode, model and dataset, with its `n`, its paired 95% interval and its
 * p-value before and after Holm's adjustment. Each mode has its own kept questions, or with `common` those that all kept.
 */
export function contrastTable(
  { questions, rewriter, models }: Findings,
  options: { common?: boolean } = {},
): ColumnTable {
  checkOptions("contrastTable()", options, ["common"]);
  const { common = false } = options;
  const key = ({ dataset, id }: Finding) => JSON.stringify([dataset, id]);
  const lost = new Set(questions.filter(({ fate }) => fate !== "kept").map(key));
  const batches = batchesOf(questions.filter((finding) => common ? !lost.has(key(finding)) : finding.fate === "kept"));
  const rows = PAIRS.flatMap(([first, second]) =>
    batches.flatMap((batch) =>
      models.map((model) => {
        const [{ mode, dataset }] = batch;
        const alignment = meanOf(batch.map(({ alignment }) => alignment));
        const figures = compared(batch, model, first, second);
        return { contrast: `${first} vs ${second}`, rewriter, mode, model, dataset, ...figures, alignment };
      })
    )
  );
  return from(withHolm(rows.filter(({ n }) => n > 0)));
}

/** Two conditions on the questions that both have scores for. */
function compared(batch: readonly Finding[], model: string, first: Condition, second: Condition) {
  const pass = (condition: Condition) =>
    batch.map(({ id: example, scores }): Outcome => {
      const score = scores[model]?.[condition] ?? null;
      return score === null ? { kind: "unscored", example, reason: "" } : { kind: "scored", example, score, trace: {} };
    });
  const sides = {
    examples: batch.map(({ id, cluster }) => ({ id, input: `${cluster}` })),
    seed: [pass(second)],
    best: [pass(first)],
    metric: {},
    random: seeded("bootstrap"),
  };
  const { pairs: { length: n }, seed: baseline, best: score, gain, narrow } = comparison(sides, 0.95, { plain: true });
  const { low = null, high = null, p = null } = narrow ?? {};
  return { n, ...inPercent({ baseline, score, gain, low, high }), p };
}

/**
 * For each contrast, rewriter and mode, unweighted means over the models and datasets, and how many of those points
 * rose and fell. Where the alignment is known: how many rose in both it and the score, and Pearson's r of the two.
 */
export function contrastMeans(contrasts: ColumnTable): ColumnTable {
  const rows = rowsOf<Contrast>(contrasts, "contrast", "rewriter", "mode", "baseline", "score", "gain", "alignment");
  const groups = Map.groupBy(rows, ({ contrast, rewriter, mode }) => JSON.stringify([contrast, rewriter, mode]));
  return from([...groups.values()].map((points) => {
    const [{ contrast, rewriter, mode }] = points;
    const count = (holds: (row: Contrast) => boolean) => points.filter(holds).length;
    const mean = (column: "baseline" | "score" | "gain") => meanOf(points.map((row) => row[column]));
    const aligned = contrast === "rewrite vs original" && points.some(({ alignment }) => alignment !== null);
    return {
      contrast,
      rewriter,
      mode,
      points: points.length,
      baseline: mean("baseline"),
      score: mean("score"),
      gain: mean("gain"),
      rose: count(({ gain }) => gain > TOLERANCE),
      fell: count(({ gain }) => gain < -TOLERANCE),
      ...aligned ? agreement(points) : { bothRose: null, r: null },
    };
  }));
}

/** How many points rose in both the score and the alignment, and Pearson's r of the two. */
export function agreement(points: Contrast[]): { bothRose: number; r: number | null } {
  const bothRose = points.filter(({ gain, alignment }) => gain > TOLERANCE && alignment! > 0).length;
  return { bothRose, r: correlation(from(points), "gain", "alignment") };
}

/** For each dataset and mode, what became of the rewrites, the changes in their ratings, and how many changed nothing. */
export function fateTable({ questions }: Findings): ColumnTable {
  return from(
    batchesOf(questions).map((batch) => {
      const [{ dataset, mode }] = batch;
      const reviews = batch.flatMap(({ review }) => review ?? []);
      const fates = FATES.map((fate) => [fate, batch.filter((finding) => finding.fate === fate).length]);
      const changes = (["clarity", "difficulty", "groundedness", "giveaway"] as const)
        .map((name) => [name, meanOf(reviews.map(({ original, rewrite }) => rewrite[name] - original[name]))]);
      const checks = (["answerCorrect", "explanationCorrect"] as const).map((name) => [
        name,
        reviews.filter((review) => review[name]).length,
      ]);
      const known = batch.filter(({ unchanged }) => unchanged !== undefined);
      const unchanged = known.length > 0 ? known.filter(({ unchanged }) => unchanged).length : null;
      const counts = Object.fromEntries([...fates, ...checks, ...changes]);
      return { dataset, mode, questions: batch.length, ...counts, unchanged };
    }),
  );
}

/** For each dataset, mode and kind of text: how many could be checked for the answer, and how many hold it. */
export function leakTable({ questions }: Findings): ColumnTable {
  return from(
    batchesOf(questions).flatMap((batch) =>
      (["context", "answerFree", "rewrite"] as const).map((text) => {
        const [{ dataset, mode }] = batch;
        const checked = batch.filter(({ leaks }) => leaks[text] !== null);
        const leaked = checked.filter(({ leaks }) => leaks[text]);
        return {
          dataset,
          mode,
          text,
          checked: checked.length,
          leaked: leaked.length,
          percent: checked.length > 0 ? 100 * leaked.length / checked.length : null,
          leakedAndKept: leaked.filter(({ fate }) => fate === "kept").length,
        };
      })
    ),
  );
}
