import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { scaleOf, wasserstein } from "../metrics/distribution.ts";
import { ending, type Loader, texts, withOptions } from "./benchmark.ts";
import { huggingFace } from "./files.ts";

const file = (name: string) => ({ url: huggingFace("jjssuh/subpop", `subpop_${name}.jsonl`), gated: true });
const row = z.object({
  qkey: z.string(),
  attribute: z.string(),
  group: z.string(),
  question: z.string(),
  options: texts,
  responses: z.array(z.number().nonnegative()),
  ordinal: z.array(z.number()),
}).refine(
  ({ options, responses, ordinal }) => ordinal.length <= Math.min(options.length, responses.length),
  "expected an option and a response for each ordinal",
);

/** The authors leave these test questions out, as too like some in training. */
const TOO_ALIKE = ["marital", "satjob", "attend", "relpersn", "othlang"];

const ATTRIBUTES: Record<string, string> = {
  CREGION: "region",
  POLIDEOLOGY: "political outlook",
  POLPARTY: "party",
  RELIG: "religion",
};

/** SubPOP (Suh and others, 2025). A chat model writes its shares, where the authors read them off token probabilities. */
export const subPop: Loader = {
  async load(read) {
    const train = (await read(file("train"), row)).map((row) => toExample(row, "train"));
    const test = (await read(file("eval"), row)).filter(({ qkey }) => !TOO_ALIKE.includes(qkey));
    const task = {
      description:
        "Predict how the answers of one group of American adults to a survey question divide among its options.",
      prompt: "Estimate the share of this group of American adults that chose each option.",
      template: ending("Finish with the shares as one list in square brackets, in the options' order, adding up to 1."),
      metric: wasserstein(),
    };
    return { task, examples: [...train, ...test.map((row) => toExample(row, "test"))].flat() };
  },
};

/** None where the distance is undefined. Options past the last ordinal, such as a refusal, are not scored or shown. */
function toExample(survey: z.infer<typeof row>, split: "train" | "test"): Example[] {
  const { qkey, attribute, group, question, options, responses, ordinal } = survey;
  const shares = responses.slice(0, ordinal.length);
  // The training questions come with no scale, so their options are taken in the order listed.
  const target = split === "train" && new Set(ordinal).size === 1 ? { shares } : { shares, ordinal };
  const input = {
    group: `${group} (${ATTRIBUTES[attribute] ?? attribute.toLowerCase()})`,
    question: withOptions(question, options.slice(0, ordinal.length)),
  };
  return scaleOf(target) ? [{ id: `${qkey}/${attribute}/${group}`, input, target, group: qkey, split }] : [];
}
