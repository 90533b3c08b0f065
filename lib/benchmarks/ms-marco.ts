import { z } from "zod";
import { type Loader, texts } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { joined, questionAnswering } from "./questions.ts";

const source = { url: huggingFace("RUC-NLPIR/FlashRAG_datasets", "msmarco-qa/dev.jsonl"), limit: 10_000 };
const metadata = z.object({ passages: z.object({ passage_text: texts }) });
const row = z.object({ question: z.string(), golden_answers: texts, metadata }).transform((row) => ({
  question: row.question,
  answers: row.golden_answers.filter((answer) => answer.trim() && answer !== "No Answer Present."),
  context: joined(row.metadata.passages.passage_text),
}));

/** MS MARCO (Bajaj and others, 2016): the questions that have an answer. Many are sentences, so a model grades. */
export const msMarco: Loader = {
  takes: ["grader"],
  load: async (read, { grader = "judge" }) =>
    questionAnswering((await read(source, row)).filter(({ answers }) => answers.length > 0), {
      description: "Answer a search query from the web passages that it found.",
      grader,
      format: "a phrase or one sentence",
    }),
};
