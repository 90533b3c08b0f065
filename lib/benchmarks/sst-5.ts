import { z } from "zod";
import { type Example, SPLITS } from "../examples/example.ts";
import type { Loader } from "./benchmark.ts";
import { classification, sentenceData } from "./classification.ts";

const LABELS = ["very negative", "negative", "neutral", "positive", "very positive"];

const files = { train: "stsa.fine.train", calibration: "stsa.fine.dev", test: "stsa.fine.test" };
const row = z.string().regex(/^[0-4] \S/, "expected a digit from 0 to 4, and then a sentence")
  .transform((line) => ({ input: line.slice(2), target: LABELS[Number(line[0])] }));

/** The whole sentences of the Stanford Sentiment Treebank (Socher and others, 2013), in its own three splits. */
export const sst5: Loader = {
  async load(read) {
    const parts: Example[][] = [];
    for (const split of SPLITS) {
      const rows = await read({ url: sentenceData(files[split]), lines: "utf-8" }, row);
      parts.push(rows.map((row, i) => ({ id: `${split}-${i + 1}`, ...row, split })));
    }
    const task = classification(
      "Label a sentence from a film review with its sentiment, on a scale of five.",
      "Rate the sentiment of the sentence from a film review",
      LABELS,
    );
    return { task, examples: parts.flat() };
  },
};
