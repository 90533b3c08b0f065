import { z } from "zod";
import { type Loader, texts } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { joined, passage, questionAnswering } from "./questions.ts";

const source = { url: huggingFace("bdsaglam/musique", "musique_ans_v1.0_dev.jsonl"), copies: ["musique_ans_*.jsonl"] };
const paragraphs = z.array(z.object({ title: z.string(), paragraph_text: z.string() }));
const row = z.object({ id: z.string(), question: z.string(), answer: z.string(), answer_aliases: texts, paragraphs })
  .transform(({ id, question, answer, answer_aliases, paragraphs }) => ({
    id,
    question,
    answers: [answer, ...answer_aliases],
    context: joined(paragraphs.map(({ title, paragraph_text }) => passage(title, paragraph_text))),
  }));

/** MuSiQue (Trivedi and others, 2022): its answerable questions. */
export const musique: Loader = {
  takes: ["grader"],
  load: async (read, { grader = "f1" }) =>
    questionAnswering(await read(source, row), {
      description: "Answer a question by following two to four linked facts through twenty Wikipedia paragraphs.",
      grader,
    }),
};
