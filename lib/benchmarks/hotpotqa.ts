import type { Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { HOP_VARIANTS, multiHop, multiHopRow } from "./multihop.ts";

const file = (name: string) => huggingFace("hotpotqa/hotpot_qa", `distractor/${name}.parquet`);
const validation = {
  url: file("validation-00000-of-00001"),
  copies: ["hotpot_dev_distractor*.json", "distractor_validation*.json"],
};
const training = { url: file("train-00000-of-00002"), copies: ["hotpot_train*.json"], limit: 10_000 };

/** HotpotQA (Yang and others, 2018), in the distractor setting. */
export const hotpotQA: Loader = {
  variants: HOP_VARIANTS,
  takes: ["grader", "train"],
  async load(read, options) {
    const rows = await read(validation, multiHopRow);
    if (!options.train) return multiHop(rows, "", options);
    const train = (await read(training, multiHopRow)).map((row) => ({ ...row, split: "train" as const }));
    return multiHop([...train, ...rows.map((row) => ({ ...row, split: "test" as const }))], "", options);
  },
};
