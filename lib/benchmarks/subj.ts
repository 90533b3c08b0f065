import { z } from "zod";
import type { Example } from "../examples/example.ts";
import type { Loader } from "./benchmark.ts";
import { classification, sentenceData } from "./classification.ts";

const LABELS = ["objective", "subjective"];

/** Subj (Pang and Lee, 2004): sentences from plot summaries and from reviews, with a file for each label. */
export const subj: Loader = {
  async load(read) {
    const parts: Example[][] = [];
    for (const label of LABELS) {
      const sentences = await read({ url: sentenceData(`raw/subj.${label}`), lines: "windows-1252" }, z.string());
      parts.push(sentences.map((input, i) => ({ id: `${label}-${i + 1}`, input, target: label })));
    }
    const task = classification(
      "Label a sentence about a film as objective or subjective.",
      "Say what kind of sentence about a film this is",
      LABELS,
    );
    return { task, examples: parts.flat() };
  },
};
