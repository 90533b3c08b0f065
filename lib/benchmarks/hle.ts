import { z } from "zod";
import type { Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { questionAnswering } from "./questions.ts";

const optional = z.string().nullish();
const row = z.object({
  id: z.string(),
  question: z.string(),
  answer: z.string(),
  image: optional,
  rationale: optional,
});
const source = {
  url: huggingFace("cais/hle", "data/test-00000-of-00001.parquet"),
  gated: true,
  columns: Object.keys(row.shape),
};

/** Humanity's Last Exam (2025): the questions with no image, alone or with the author's rationale as their context. */
export const hle: Loader = {
  variants: ["open", "rationale"],
  takes: ["grader"],
  async load(read, { variant, grader = "judge" }) {
    const rows = (await read(source, row)).filter((row) => !row.image && (variant === "open" || row.rationale));
    const questions = rows.map(({ id, question, answer, rationale }) => {
      return { id, question, answers: [answer], context: variant === "open" ? undefined : rationale! };
    });
    return questionAnswering(questions, {
      description: "Answer a question that an expert wrote to be hard, in any academic field.",
      grader,
      format: "the exact result, or the option's letter if there are options",
    });
  },
};
