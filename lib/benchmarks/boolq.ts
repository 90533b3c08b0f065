import { z } from "zod";
import type { Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { questionAnswering } from "./questions.ts";

const source = { url: huggingFace("google/boolq", "data/validation-00000-of-00001.parquet"), copies: ["dev.jsonl"] };
const row = z.object({ question: z.string(), passage: z.string(), answer: z.boolean() })
  .transform(({ question, passage, answer }) => ({ question, context: passage, answers: [answer ? "yes" : "no"] }));

/** BoolQ (Clark and others, 2019). */
export const boolQ: Loader = {
  takes: ["grader"],
  load: async (read, { grader = "exact" }) =>
    questionAnswering(await read(source, row), {
      description: "Say from a Wikipedia passage whether the answer to a question is yes or no.",
      grader,
      labels: ["yes", "no"],
    }),
};
