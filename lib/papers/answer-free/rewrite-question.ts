import { z } from "zod";
import { adopted } from "../../models/adopt.ts";
import { type AnyModel, type CallOptions, modelSchema } from "../../models/model.ts";
import { NEAREST } from "../../text/options.ts";
import { type Fate, fateOf, type Filter, filterSchema } from "./filter.ts";
import { type Review, review, rewrite, type Rewriters, StageFailed } from "./stages.ts";
import { ASKS } from "./templates.ts";

/** How questions are rewritten. */
export interface RewriterSettings {
  /** The rewriter's temperature: 0 by default. */
  temperature?: number;
  /** The limit on a reply of the rewriter or the judge. By default it begins at 4,096, and grows. */
  maxTokens?: number;
  filter?: Partial<Filter>;
}

/** Checks those settings. */
export const rewriterShape = {
  temperature: z.number().nonnegative().default(0),
  maxTokens: z.int().positive().optional(),
  filter: filterSchema.prefault({}),
};

/** Settings of `rewriteQuestion()`. */
export interface RewriteOptions extends RewriterSettings, Pick<CallOptions, "signal"> {
  model: AnyModel;
  /** The model that reviews the rewrite, in three more calls: by default, the same. With `false`, none does. */
  judge?: AnyModel | false;
}

/** A question to ask. */
export interface RewrittenQuestion {
  /** The rewrite if it was kept, and otherwise the original. */
  question: string;
  fate: Fate;
  /** The rewrite, even if it was not kept. */
  rewrite?: string;
  review?: Review;
  failure?: string;
}

const callSchema = z.strictObject({
  question: z.string().regex(/\S/, "must not be empty"),
  passages: z.array(z.string()),
  model: modelSchema,
  judge: z.union([modelSchema, z.literal(false)]).optional(),
  signal: z.instanceof(AbortSignal).optional(),
  ...rewriterShape,
});

/**
 * Makes a user's question clear from the passages that were retrieved for it, with no gold answer. If the rewrite
 * fails, drifts or gives the answer away, the original comes back.
 *
 * ```ts ignore
 * import { embedded, rewriteQuestion } from "reflectory";
 *
 * const { question } = await rewriteQuestion("How long does it last?", ["The S2 has a 500 Wh battery."], { model: embedded() });
 * ```
 */
export async function rewriteQuestion(
  question: string,
  passages: readonly string[],
  options: RewriteOptions,
): Promise<RewrittenQuestion> {
  const { data, error } = callSchema.safeParse({ question, passages, ...options }, NEAREST);
  if (error) throw new TypeError(`Cannot rewrite the question:\n${z.prettifyError(error)}`);
  const { model, judge = model, signal, filter, temperature, maxTokens } = data;
  const background = passages.join("\n\n").trim();
  if (background === "") return { question, fate: "failed", failure: "There is no passage to rewrite it from." };
  const asking = (model: AnyModel): Rewriters["judge"] => ({
    ask: (request) => adopted(model).chat(request, { signal }),
  });
  const rewriters = { asks: ASKS, rewriter: asking(model), judge: asking(judge || model), temperature, maxTokens };
  let written;
  try {
    written = await rewrite(rewriters, question, background);
    const reviewed = judge ? await review(rewriters, question, written, background) : undefined;
    const fate = reviewed ? fateOf(reviewed, filter) : "kept";
    return {
      question: fate === "kept" ? written.question : question,
      fate,
      rewrite: written.question,
      review: reviewed,
    };
  } catch (error) {
    if (!(error instanceof StageFailed)) throw error;
    return { question, fate: "failed", rewrite: written?.question, failure: error.message };
  }
}
