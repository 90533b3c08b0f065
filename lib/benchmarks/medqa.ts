import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { multipleChoice } from "../metrics/choice.ts";
import { retrievalAndGeneration } from "../metrics/retrieval.ts";
import { bm25 } from "../retrieval/bm25.ts";
import { LETTER, type Loader, withOptions } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { RETRIEVED } from "./multihop.ts";
import { joined } from "./questions.ts";

const source = { url: huggingFace("GBaker/MedQA-USMLE-4-options", "phrases_no_exclude_test.jsonl") };
const letter = z.enum(["A", "B", "C", "D"]);
const row = z.object({ question: z.string(), options: z.record(letter, z.string()), answer_idx: letter });

/** MedQA (Jin and others, 2020). No passage is marked as evidence, so retrieval must find the right option's words. */
export const medQA: Loader = {
  takes: ["corpus"],
  async load(read, { corpus }) {
    const rows = await read(source, row);
    const index = corpus && bm25(corpus);
    const examples = rows.map(({ question: stem, options, answer_idx: answer }, i): Example => {
      const id = String(i + 1);
      const question = withOptions(stem, letter.options.map((key) => options[key]));
      if (!index) return { id, input: { question }, target: answer };
      const context = joined(index.search(stem, RETRIEVED).map((hit) => corpus[hit.index]));
      return { id, input: { context, question }, target: { answer, evidence: [options[answer]] } };
    });
    const generation = multipleChoice({ letters: "ABCD" });
    const task = {
      description: "Choose the best of four options in a question from the United States medical licensing exam.",
      prompt: "Choose the best option. If a context comes with the question, use what helps in it.",
      template: LETTER,
      metric: corpus ? retrievalAndGeneration({ generation }) : generation,
    };
    return { task, examples, ...corpus && { corpus } };
  },
};
