import { scoreBadge, tableView } from "../../display/tables.ts";
import { diffView } from "../../output/diff.ts";
import { badge, block, card, type Content, line, table, topic, type View } from "../../text/html.ts";
import { type Condition, CONDITIONS } from "./conditions.ts";
import type { Fate } from "./filter.ts";
import type { Finding, Findings } from "./findings.ts";
import type { Review } from "./stages.ts";
import { fateTable } from "./tables.ts";

/** Whose numbers an experiment's are. */
export function authorship({ questions, models, rewriter }: Findings): string {
  return `${questions.some(({ texts }) => texts) ? "Answers" : "Recorded answers"} of ${
    models.join(" and ")
  }, to rewrites by ${rewriter}`;
}

/** An experiment: its models, and what became of its rewrites. */
export function findingsView(findings: Findings): View {
  const { judge, remover, questions } = findings;
  const counted = questions.some(({ unchanged }) => unchanged !== undefined) ? ["unchanged"] : [];
  const fates = fateTable(findings).select("dataset", "mode", "questions", Object.keys(FATES), counted);
  const parts = `${remover ? `Answers were removed by ${remover}. ` : ""}Rewrites were reviewed by ${judge}.`;
  const text = authorship(findings);
  return { text, html: card(text, line(parts), tableView(fates).html) };
}

const FATES: Record<Fate, string> = {
  kept: "The rewrite is kept.",
  failed: "A stage gave no usable reply.",
  dissimilar: "The rewrite is dropped: it, or its answer, is too far from the original.",
  givesAway: "The rewrite is dropped: it gives more away than the original.",
};

/** One question, stage by stage. */
export function findingView({ dataset, id, mode, fate, texts, leaks, review, scores, alignment }: Finding): View {
  const title = `Question "${id}" (${dataset}), ${mode}`;
  const models = Object.keys(scores);
  const leak = (found: boolean | null) =>
    found !== null && badge(found ? "holds the answer" : "no match for the answer", found ? "bad" : "good");
  const answer = (condition: Condition) => (model: string): Content => {
    return [scoreBadge(scores[model][condition] ?? null), " ", texts?.replies[model][condition]];
  };
  const stages = texts && [
    topic(
      "Question.",
      texts.question,
      ` (${mode === "answer-blind" ? "Only the grader sees" : "All but the answering models see"} the gold answer: ${
        texts.answers[0]
      }.)`,
    ),
    texts.answerFree === undefined ? block(texts.context) : [
      topic("Answer-free context.", leak(leaks.answerFree)),
      diffView(texts.context, texts.answerFree),
    ],
    texts.rewritten && [
      topic("Rewrite.", leak(leaks.rewrite)),
      block(texts.rewritten.question),
      line(`The rewriter's own answer: ${texts.rewritten.answer} (${texts.rewritten.explanation})`),
    ],
  ];
  return {
    text: `${title}. ${FATES[fate]}`,
    html: card(
      title,
      stages,
      review && reviewed(review),
      topic("Filter.", badge(FATES[fate], fate === "kept" ? "good" : "bad"), " ", texts?.failure),
      models.length > 0 && table(
        ["condition", ...models],
        (Object.keys(CONDITIONS) as Condition[]).map((condition) => [condition, ...models.map(answer(condition))]),
      ),
      alignment !== undefined &&
        line(`The rewrite moves the question's cosine similarity to the context by ${alignment.toFixed(3)}.`),
    ),
  };
}

function reviewed(
  { original, rewrite, questionSimilarity, answerSimilarity, answerCorrect, explanationCorrect }: Review,
): Content {
  const word = (correct: boolean) => correct ? "right" : "wrong";
  const answers = answerSimilarity === undefined ? "" : `, and the answers ${answerSimilarity}`;
  return [
    topic(
      "Judge.",
      `For similarity, the questions get ${questionSimilarity} of 10${answers}. It finds the rewriter's answer ` +
        `${word(answerCorrect)}, and the explanation ${word(explanationCorrect)}.`,
    ),
    table(["", ...Object.keys(original)], [["original", ...Object.values(original)], [
      "rewrite",
      ...Object.values(rewrite),
    ]]),
  ];
}
