import { z } from "zod";
import { id, type Loader, texts } from "./benchmark.ts";
import { gitHub, huggingFace } from "./files.ts";
import { questionAnswering, type ShortAnswerQuestion } from "./questions.ts";

const open = { url: gitHub("google-research-datasets/natural-questions/master/nq_open/NQ-open.dev.jsonl") };
const openRow = z.object({ question: z.string(), answer: texts })
  .transform(({ question, answer }) => ({ question, answers: answer }));

const pages = {
  url: huggingFace("google-research-datasets/natural_questions", "dev/validation-00000-of-00007.parquet"),
  columns: ["id", "question", "document", "annotations"],
};
const pageRow = z.object({
  id,
  question: z.object({ text: z.string() }),
  document: z.object({ tokens: z.object({ token: texts, is_html: z.array(z.boolean()) }) }),
  annotations: z.object({
    long_answer: z.array(z.object({ start_token: z.coerce.number(), end_token: z.coerce.number() })),
    short_answers: z.array(z.object({ text: texts })),
  }),
}).transform(({ id, question, document: { tokens }, annotations }): ShortAnswerQuestion[] => {
  const answers = annotations.short_answers.map(({ text }) => text.join(", "));
  const span = annotations.long_answer.find((_, i) => answers[i]);
  if (!span) return [];
  const { start_token: start, end_token: end } = span;
  const context = tokens.token.slice(start, end).filter((_, i) => !tokens.is_html[start + i]).join(" ");
  return [{ id, question: question.text, answers: answers.filter(Boolean), context }];
});

/** Natural Questions (Kwiatkowski and others, 2019): those with a short answer, alone or with the passage that has it. */
export const naturalQuestions: Loader = {
  variants: ["open", "pages"],
  takes: ["grader"],
  load: async (read, { variant, grader = "exact" }) =>
    questionAnswering(variant === "pages" ? (await read(pages, pageRow)).flat() : await read(open, openRow), {
      description: "Answer a question that someone typed into a search engine.",
      grader,
    }),
};
