import { z } from "zod";
import { mathEquivalence } from "../metrics/math.ts";
import { BOXED, type Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";

const source = { url: huggingFace("HuggingFaceH4/MATH-500", "test.jsonl") };
const row = z.object({ unique_id: z.string(), problem: z.string(), answer: z.string() })
  .transform(({ unique_id, problem, answer }) => ({ id: unique_id, input: problem, target: answer }));

/** MATH-500 (Hendrycks and others, 2021; Lightman and others, 2023). */
export const math500: Loader = {
  load: async (read) => ({
    task: {
      description: "Solve a problem from a high-school mathematics competition.",
      prompt: "Solve the problem.",
      template: BOXED,
      metric: mathEquivalence(),
    },
    examples: await read(source, row),
  }),
};
