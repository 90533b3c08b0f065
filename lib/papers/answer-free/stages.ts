import { z } from "zod";
import { DEFAULT_MAX_TOKENS, type ModelError } from "../../models/model.ts";
import { ECHOED, isEcho } from "../../reflection/echo.ts";
import { askJson } from "../../reflection/inquire.ts";
import { type Reflector, withOwnLimits } from "../../reflection/reflector.ts";
import { user } from "../../reflection/templates.ts";
import { type Asks, BLANKS, comparison, rating, removal, rewriting } from "./templates.ts";

/** Who does the work, and how they are asked. */
export interface Rewriters {
  asks: Asks;
  /** It takes the answer out of a passage: by default, the rewriter. */
  remover?: Reflector;
  rewriter: Reflector;
  judge: Reflector;
  /** The remover's and the rewriter's. The judge's is 0. */
  temperature: number;
  maxTokens?: number;
}

/** A judge's view of one question, each from 1 to 10. */
export type Ratings = Record<"clarity" | "difficulty" | "groundedness" | "giveaway", number>;

/** A new question. The rewriter's own answer only shows whether it has drifted, and nothing is graded against it. */
export interface Rewritten {
  question: string;
  answer: string;
  explanation: string;
}

/** A judge's view of a rewrite. */
export interface Review {
  original: Ratings;
  rewrite: Ratings;
  questionSimilarity: number;
  /** Rated only if the judge may see the gold answer. */
  answerSimilarity?: number;
  answerCorrect: boolean;
  explanationCorrect: boolean;
}

/** A stage gave nothing that could be used. */
export class StageFailed extends Error {
  declare cause: ModelError | undefined;
}

const newPassage = z.string().trim().refine((text) => !isEcho(text, BLANKS.passage), ECHOED);
const newQuestion = z.string().trim().min(1).refine((text) => !isEcho(text, BLANKS.question), ECHOED);
const grade = z.literal([1, 2, 3, 4, 5, 6, 7, 8, 9, 10]);
const ratings = z.object({ clarity: grade, difficulty: grade, groundedness: grade, giveaway: grade });
const checks = { answerCorrect: z.boolean(), explanationCorrect: z.boolean() };

/** Checks a review. */
export const reviewSchema: z.ZodType<Review> = z.object({
  original: ratings,
  rewrite: ratings,
  questionSimilarity: grade,
  answerSimilarity: grade.optional(),
  ...checks,
});

/** A reply is asked to open with its analysis, but is not refused for lacking one. */
async function ask<T>(
  rewriters: Rewriters,
  role: "remover" | "rewriter" | "judge",
  question: string[],
  shape: z.ZodType<T> & Pick<z.ZodObject, "shape">,
  analysis = rewriters.asks.analysis,
): Promise<T> {
  const reflector = rewriters[role] ?? rewriters.rewriter;
  const temperature = role === "judge" ? 0 : rewriters.temperature;
  const asking = {
    reflector: rewriters.maxTokens ? reflector : withOwnLimits(reflector),
    node: role,
    temperature,
    maxTokens: rewriters.maxTokens ?? DEFAULT_MAX_TOKENS,
    labels: [role === "judge" ? role : "rewriter"],
  };
  const { value, record, lost } = await askJson(asking, {
    purpose: "review",
    write: () => [user(...question)],
    wanted: analysis ? z.object({ analysis: z.string(), ...shape.shape }) : shape,
    accepted: shape,
  });
  if (value === undefined) throw new StageFailed(`The ${role} failed. ${record.failure}`, { cause: lost });
  return value;
}

/** A passage with the answer to a question taken out. It may be left empty. */
export async function removeAnswer(
  rewriters: Rewriters,
  question: string,
  passage: string,
  gold?: string,
): Promise<string> {
  const shape = z.object({ passage: newPassage });
  return (await ask(rewriters, "remover", removal(rewriters.asks, question, passage, gold), shape)).passage;
}

/** A clearer question. */
export function rewrite(rewriters: Rewriters, question: string, background: string, gold?: string): Promise<Rewritten> {
  const shape = z.object({ question: newQuestion, answer: z.string(), explanation: z.string() });
  return ask(rewriters, "rewriter", rewriting(rewriters.asks, question, background, gold), shape);
}

/** Has the judge rate both questions against the same passage, and compare them. */
export async function review(
  rewriters: Rewriters,
  question: string,
  rewritten: Rewritten,
  passage: string,
  gold?: string,
): Promise<Review> {
  const likeness = gold === undefined
    ? z.object({ questionSimilarity: grade, ...checks })
    : z.object({ questionSimilarity: grade, answerSimilarity: grade, ...checks });
  const rate = (asked: string) => ask(rewriters, "judge", rating(rewriters.asks, asked, passage, gold), ratings);
  const replies = [
    rate(question),
    rate(rewritten.question),
    ask(rewriters, "judge", comparison(question, rewritten, passage, gold), likeness, false),
  ] as const;
  await Promise.allSettled(replies); // Of several failures, the one that is told must not depend on timing.
  const [original, rewrite, compared] = await Promise.all(replies);
  return { original, rewrite, ...compared };
}
