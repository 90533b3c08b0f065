import { z } from "zod";
import { type Example, SPLITS } from "../examples/example.ts";
import { labelSet } from "../metrics/labels.ts";
import { ending, type Loader } from "./benchmark.ts";
import { gitHub } from "./files.ts";

const file = (name: string) => ({ url: gitHub(`google-research/google-research/master/goemotions/data/${name}`) });
const files = { train: "train.tsv", calibration: "dev.tsv", test: "test.tsv" };

/** GoEmotions (Demszky and others, 2020), in its own three splits. */
export const goEmotions: Loader = {
  async load(read) {
    const labels = (await read(file("emotions.txt"), z.tuple([z.string()]))).flat();
    const named = z.string().transform((indices) => indices.split(",").map((index) => labels[parseInt(index)]))
      .refine((names) => names.every(Boolean), `expected label numbers from 0 to ${labels.length - 1}`);
    const parts: Example[][] = [];
    for (const split of SPLITS) {
      const rows = await read(file(files[split]), z.tuple([z.string(), named, z.string()]));
      parts.push(rows.map(([input, target, id]) => ({ id, input, target, split })));
    }
    const task = {
      description: "Label a Reddit comment with every emotion that it expresses. Most comments have one.",
      // The list is long, so it goes before the input, where a prefix cache keeps it.
      prompt: `Name the emotions that the writer of the comment expresses, from this list: ${labels.join(", ")}.`,
      template: ending("Reply with labels only, separated by commas."),
      labels,
      severalLabels: true,
      metric: labelSet(),
    };
    return { task, examples: parts.flat() };
  },
};
