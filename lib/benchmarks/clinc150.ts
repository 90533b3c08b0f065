import { z } from "zod";
import { SPLITS } from "../examples/example.ts";
import { type Loader, texts } from "./benchmark.ts";
import { classification } from "./classification.ts";
import { gitHub } from "./files.ts";

const file = (name: string) => ({ url: gitHub(`clinc/oos-eval/master/data/${name}`) });
const pairs = z.array(z.tuple([z.string(), z.string()]));
const splits = z.object({ train: pairs, val: pairs, test: pairs })
  .transform(({ train, val, test }) => ({ train, calibration: val, test }));

/** The 15 banking intents of CLINC150 (Larson and others, 2019), in the three splits of its small edition. */
export const clinc150: Loader = {
  variants: ["banking"],
  async load(read) {
    const [{ banking: intents }] = await read(file("domains.json"), z.object({ banking: texts }));
    const [rows] = await read(file("data_small.json"), splits);
    const examples = SPLITS
      .flatMap((split) => rows[split].map(([input, target], i) => ({ id: `${split}-${i + 1}`, input, target, split })))
      .filter(({ target }) => intents.includes(target));
    const task = classification(
      "Label what a customer says to a bank's assistant with its intent.",
      "Name the intent of the bank customer's message",
      intents,
    );
    return { task, examples };
  },
};
