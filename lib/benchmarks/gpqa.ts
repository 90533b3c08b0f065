import { z } from "zod";
import { multipleChoice } from "../metrics/choice.ts";
import { sample, seeded } from "../statistics/random.ts";
import { LETTER, type Loader, withOptions } from "./benchmark.ts";
import { huggingFace } from "./files.ts";

const columns = ["Question", "Correct Answer", "Incorrect Answer 1", "Incorrect Answer 2", "Incorrect Answer 3"];
const row = z.record(z.enum(columns), z.string().min(1)).transform((cells) => columns.map((name) => cells[name]));

/** GPQA (Rein and others, 2023). The file has the right option first, so the options are shuffled. */
export const gpqa: Loader = {
  variants: ["main", "diamond", "extended"],
  takes: ["seed"],
  async load(read, { variant, seed = 0 }) {
    const rows = await read({ url: huggingFace("Idavidrein/gpqa", `gpqa_${variant}.csv`), gated: true, columns }, row);
    const examples = rows.map(([question, ...options], i) => {
      const order = sample([0, 1, 2, 3], 4, seeded(seed, "options", question));
      const input = withOptions(question, order.map((option) => options[option]));
      return { id: String(i + 1), input, target: "ABCD"[order.indexOf(0)] };
    });
    const task = {
      description: "Choose the right one of four options in a graduate question on biology, chemistry or physics.",
      prompt: "Work out which option is right.",
      template: LETTER,
      maxTokens: 8192,
      firstLimit: 8192,
      metric: multipleChoice({ letters: "ABCD" }),
    };
    return { task, examples };
  },
};
