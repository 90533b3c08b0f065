import { z } from "zod";
import { triviaForm } from "../metrics/answers.ts";
import { bm25 } from "../retrieval/bm25.ts";
import { type Loader, texts } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { joined, questionAnswering } from "./questions.ts";

const open = {
  url: huggingFace("RUC-NLPIR/FlashRAG_datasets", "triviaqa/test.jsonl"),
  copies: ["flashrag_test*.jsonl"],
};
const openRow = z.object({ id: z.string(), question: z.string().transform(unquoted), golden_answers: texts })
  .transform(({ golden_answers, ...row }) => ({ ...row, answers: golden_answers }));

const web = {
  url: huggingFace("mandarjoshi/trivia_qa", "rc.web/validation-00000-of-00003.parquet"),
  columns: ["question_id", "question", "answer", "search_results", "entity_pages"],
};
const webRow = z.object({
  question_id: z.string(),
  question: z.string().transform(unquoted),
  answer: z.object({ value: z.string(), aliases: texts }),
  search_results: z.object({ search_context: texts }),
  entity_pages: z.object({ wiki_context: texts }),
}).transform(({ question_id, question, answer, search_results, entity_pages }) => ({
  id: question_id,
  question,
  answers: [answer.value, ...answer.aliases],
  context: excerpts([...search_results.search_context, ...entity_pages.wiki_context], question),
}));

/** TriviaQA (Joshi and others, 2017): the questions alone, or with evidence from the web. */
export const triviaQA: Loader = {
  variants: ["open", "web"],
  takes: ["grader"],
  load: async (read, { variant, grader = "exact" }) =>
    questionAnswering(variant === "web" ? await read(web, webRow) : await read(open, openRow), {
      description: "Answer a quiz question.",
      grader,
      normalize: triviaForm,
    }),
};

/** Some questions still have the quoting of a CSV cell. */
function unquoted(question: string): string {
  return /^".*"".*"$/s.test(question) ? question.slice(1, -1).replaceAll('""', '"') : question;
}

/** The pages outgrow a model's context, so the five stretches of 150 words that best fit the question stand for them. */
function excerpts(pages: string[], question: string): string {
  const stretches = pages.flatMap((page) => page.match(/\S+(?:\s+\S+){0,149}/g) ?? []);
  return joined(bm25(stretches).search(question, 5).map(({ index }) => stretches[index]));
}
