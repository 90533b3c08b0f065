import { z } from "zod";
import type { Review } from "./stages.ts";

/** Which rewrites are kept. */
export interface Filter {
  /** The least similarity, from 1 to 10, of the questions and of their answers: 5 by default. */
  similarity: number;
  /**
   * By the "paper", the default, a rewrite may give away no more than its original. By the rule of its "authors"
   * code, it may be one higher, or anything under 5.
   */
  giveaway: "paper" | "authors";
}

/** Checks a filter, and fills in its defaults. */
export const filterSchema: z.ZodType<Filter> = z.strictObject({
  similarity: z.number().min(1).max(10).default(5),
  giveaway: z.enum(["paper", "authors"]).default("paper"),
});

/** What can become of a rewrite. It has `failed` if a stage gave no usable reply. */
export const FATES = ["kept", "failed", "dissimilar", "givesAway"] as const;

/** One of those. */
export type Fate = typeof FATES[number];

/** What becomes of a rewrite that has been reviewed. */
export function fateOf(review: Review, { similarity, giveaway }: Filter): Fate {
  const [before, after] = [review.original.giveaway, review.rewrite.giveaway];
  if (Math.min(review.questionSimilarity, review.answerSimilarity ?? 10) < similarity) return "dissimilar";
  return after <= before || (giveaway === "authors" && (after <= before + 1 || after < 5)) ? "kept" : "givesAway";
}
