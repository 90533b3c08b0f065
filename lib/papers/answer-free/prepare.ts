import { z } from "zod";
import { type Example, targetText } from "../../examples/example.ts";
import { type Fate, fateOf, type Filter } from "./filter.ts";
import { leaks } from "./leaks.ts";
import { removeAnswer, type Review, review, rewrite, type Rewriters, type Rewritten, StageFailed } from "./stages.ts";

/** Whether the rewriter and the judge are shown the gold answer, as in the paper, or not, as in any real use. */
export const MODES = ["answer-blind", "answer-aware"] as const;

/** One of those. */
export type Mode = typeof MODES[number];

/** A question, with a passage that answers it. */
export interface Question {
  question: string;
  context: string;
  answers: string[];
}

/** How far a question came. */
export interface Prepared {
  fate: Fate;
  failure?: StageFailed;
  answerFree?: string;
  rewritten?: Rewritten;
  review?: Review;
  /** Whether the answer is in each text. Null where that cannot be told. */
  leaks: { context: boolean | null; answerFree: boolean | null; rewrite: boolean | null };
}

const inputSchema = z.object({ question: z.string().regex(/\S/), context: z.string().regex(/\S/) });

/** An example as a question. */
export function questionOf({ id, input, target }: Example): Question {
  const { data } = inputSchema.safeParse(input);
  if (!data) {
    throw new TypeError(`Example ${id} must have the input fields "question" and "context", with text in both`);
  }
  if (target === undefined) throw new TypeError(`Example ${id} has no target`);
  return { ...data, answers: [target].flat().map(targetText) };
}

/** Takes the answer out of the context, rewrites the question from what is left, and has the judge review that. */
export async function prepare(rewriters: Rewriters, given: Question, mode: Mode, filter: Filter): Promise<Prepared> {
  const { question, context, answers } = given;
  const gold = mode === "answer-aware" ? answers[0] : undefined;
  const made: Omit<Prepared, "leaks"> = { fate: "failed" };
  try {
    made.answerFree = await removeAnswer(rewriters, question, context, gold);
    made.rewritten = await rewrite(rewriters, question, made.answerFree, gold);
    made.review = await review(rewriters, question, made.rewritten, context, gold);
    made.fate = fateOf(made.review, filter);
  } catch (error) {
    if (!(error instanceof StageFailed)) throw error;
    made.failure = error;
  }
  const inText = (text?: string) => text === undefined ? null : leaks(text, question, answers);
  const found = {
    context: inText(context),
    answerFree: inText(made.answerFree),
    rewrite: inText(made.rewritten?.question),
  };
  return { ...made, leaks: found };
}
