import { z } from "zod";
import { type Loader, texts } from "./benchmark.ts";
import { gitHub } from "./files.ts";
import { joined, questionAnswering, type ShortAnswerQuestion } from "./questions.ts";

const file = (name: string) => ({ url: gitHub(`pubmedqa/pubmedqa/master/data/${name}.json`) });
const labels = ["yes", "no", "maybe"];
const items = z.record(z.string(), z.object({ QUESTION: z.string(), CONTEXTS: texts, final_decision: z.enum(labels) }));

/** PubMedQA (Jin and others, 2019). An abstract's conclusion gives the answer away, and is left out. */
export const pubMedQA: Loader = {
  takes: ["grader"],
  async load(read, { grader = "exact" }) {
    const [all] = await read(file("ori_pqal"), items);
    const [test] = await read(file("test_ground_truth"), z.record(z.string(), z.string()));
    const questions = Object.entries(all).map(([id, item]): ShortAnswerQuestion => ({
      id,
      question: item.QUESTION,
      context: joined(item.CONTEXTS),
      answers: [item.final_decision],
      split: id in test ? "test" : "train",
    }));
    const description = "Say from a medical abstract, less its conclusion, how the study answers its own question.";
    return questionAnswering(questions, { description, grader, labels });
  },
};
