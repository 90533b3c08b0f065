import { sum } from "simple-statistics";
import { asMetric } from "../../metrics/metric.ts";
import { type Model, roughTokens } from "../../models/model.ts";
import { dollarsFor } from "../../models/usage.ts";
import type { Estimate } from "../../run/estimate.ts";
import { CONDITIONS } from "./conditions.ts";
import type { RewritingSetup } from "./options.ts";
import { questionOf } from "./prepare.ts";
import { ASKS } from "./templates.ts";

/** What an experiment will take: from "every rewrite is dropped" to "every one is kept, and answered". */
export type RewritingEstimate = Omit<Estimate, "iterations">;

/** Guesses in tokens: at a stage's request and an analysis, at what a rewrite adds, and at an answer or a grade. */
const [ASK, ANALYSIS, ADDED, REPLY] = [roughTokens(ASKS.rewriting), 150, 50, 60];

type Call = [model: Model, input: number, output: number];

/** Counts the calls, and guesses their tokens from lengths of text. Retries and cache hits are not counted. */
export function estimate(
  { datasets, modes, remover, rewriter, judge, models, budget }: RewritingSetup,
): RewritingEstimate {
  const [rewriting, answering]: Call[][] = [[], []];
  for (const { task, examples } of Object.values(datasets)) {
    const frame = roughTokens(task.prompt + (task.template ?? ""));
    const grades = Array<Call>(asMetric(task.metric).calls ?? 0).fill([judge, ASK + REPLY, REPLY]);
    for (const given of examples.map(questionOf)) {
      const [question, context] = [given.question, given.context].map(roughTokens);
      const sizes = { question, context, answerFree: context, rewrite: question + ADDED };
      const input = ASK + question + context;
      const review: Call = [judge, input + ADDED, ANALYSIS];
      rewriting.push(
        [remover, input, ANALYSIS + context],
        [rewriter, input, ANALYSIS + sizes.rewrite],
        review,
        review,
        review,
      );
      for (const texts of Object.values(CONDITIONS)) {
        const shown = frame + sum(texts.map((name) => sizes[name]));
        for (const model of models) answering.push([model, shown, REPLY], ...grades);
      }
    }
  }
  const range = (of: (call: Call) => number) => {
    const [least, more] = [rewriting, answering].map((calls) => modes.length * sum(calls.map(of)));
    return { least, most: least + more };
  };
  const costs = {
    calls: range(() => 1),
    tokens: range(([, input, output]) => input + output),
    dollars: range(([{ price }, input, output]) => dollarsFor({ input, output }, price) ?? NaN),
  };
  const warnings = (["calls", "tokens", "dollars"] as const).filter((cap) =>
    costs[cap].most > (budget[cap] ?? Infinity)
  )
    .map((cap) => `The cap of ${budget[cap]} ${cap} may pause the experiment before its end.`);
  return { ...costs, dollars: Number.isNaN(costs.dollars.most) ? null : costs.dollars, warnings };
}
