import { z } from "zod";
import type { Example } from "../examples/example.ts";
import type { Loader } from "./benchmark.ts";
import { classification, sentenceData } from "./classification.ts";

const LABELS: Record<string, string> = {
  ABBR: "abbreviation",
  DESC: "description",
  ENTY: "entity",
  HUM: "human",
  LOC: "location",
  NUM: "number",
};

const LINE = new RegExp(`^(${Object.keys(LABELS).join("|")}):\\S+ (.+)$`);
const row = z.string().regex(LINE, 'expected "COARSE:fine question"').transform((line) => {
  const [, code, question] = line.match(LINE)!;
  return { input: question, target: LABELS[code] };
});

/** TREC's questions (Li and Roth, 2002), with the six coarse labels written out as words. */
export const trec: Loader = {
  async load(read) {
    const parts: Example[][] = [];
    for (const split of ["train", "test"] as const) {
      const rows = await read({ url: sentenceData(`raw/TREC.${split}`), lines: "windows-1252" }, row);
      parts.push(rows.map((row, i) => ({ id: `${split}-${i + 1}`, ...row, split })));
    }
    const task = classification(
      "Label a question with the kind of answer that it asks for.",
      "Say what kind of answer the question asks for",
      Object.values(LABELS),
    );
    return { task, examples: parts.flat() };
  },
};
