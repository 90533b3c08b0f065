import { z } from "zod";
import { BOXED, id, type Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { olympiadBench } from "./graders/olympiadbench.ts";

const SUBSET = "OE_TO_maths_en_COMP";
const source = {
  url: huggingFace("Hothan/OlympiadBench", `OlympiadBench/${SUBSET}/${SUBSET}.parquet`),
  copies: [`${SUBSET}.json`],
};
const row = z.object({
  id,
  question: z.string(),
  final_answer: z.array(z.string()).min(1),
  answer_type: z.string(),
  unit: z.string().nullish(),
  error: z.string().nullish(),
}).transform(({ id, question, final_answer: [answer], answer_type: type, unit, error }) => ({
  id,
  input: unit ? `${question}\n\nThe unit is ${unit}. Leave it out of the result.` : question,
  target: { answer, type, ...error && { tolerance: error } },
}));

/** OlympiadBench (He and others, 2024): its open-ended competition mathematics in English, with no figures. */
export const olympiad: Loader = {
  load: async (read) => ({
    task: {
      description:
        "Solve an olympiad problem whose result is a number, an expression, a tuple, an interval or several.",
      prompt: "Solve the problem.",
      template: `${BOXED} If there are several results, put commas between them.`,
      maxTokens: 8192,
      firstLimit: 8192,
      metric: olympiadBench(),
    },
    examples: await read(source, row),
  }),
};
