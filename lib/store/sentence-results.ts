import { join } from "node:path";
import type { ColumnTable } from "arquero";
import { z } from "zod";
import { promptsSchema } from "../program/nodes.ts";
import { asJson } from "../text/json.ts";
import { appendLines, readLines } from "./lines.ts";

// These are beside the journal, and not in it, so that a reader that knows nothing of them still reads the run.
/** The file of these results, in a run's folder. */
export const ABLATIONS = "ablations.jsonl";

const count = z.int().nonnegative();
const figure = z.number().nullable();

const sentenceShape = {
  node: z.string(),
  /** Its place in the node's prompt, from 1. */
  sentence: count,
  text: z.string(),
  /** The score that is lost without it. */
  effect: figure,
};

const effectSchema = z.object({
  ...sentenceShape,
  /** The effect's 95% interval, and its p-value after Holm's adjustment. */
  low: figure,
  high: figure,
  holm: figure,
  finding: z.enum(["helpful", "harmful", "idle", "unclear", "required", "not measured"]),
  /** The examples that were scored both ways, and those that score better and worse with the sentence. */
  n: count,
  better: count,
  worse: count,
});

const decisionSchema = z.object({
  ...sentenceShape,
  kept: z.boolean(),
  reason: z.enum(["harmful", "not needed", "needed", "required", "asked for", "not tried"]),
});

const workShape = {
  candidate: count,
  /** The prompts that sentences were left out of. */
  prompts: promptsSchema,
  /** The calls that it took, cached or not, and the most that it could take. */
  calls: count,
  budget: count,
};

const attributionSchema = z.object({
  kind: z.literal("attribution"),
  ...workShape,
  /** The whole prompt's score, on the `examples` that the budget allowed of all the `calibration` examples. */
  score: figure,
  examples: count,
  calibration: count,
  rows: z.array(effectSchema),
});

const pruningSchema = z.object({
  kind: z.literal("pruning"),
  ...workShape,
  /** The candidate that the shorter one was cut from. They are the same if nothing could go. */
  from: count,
  /** Whether the shorter candidate became the run's best. */
  best: z.boolean(),
  /** What it was asked for with. */
  options: z.object({ node: z.string().optional(), keep: z.array(z.string()), tolerance: z.number().optional() }),
  /** The score before and after, and the bounds of the change. */
  before: figure,
  after: figure,
  low: figure,
  high: figure,
  n: count,
  tolerance: z.number(),
  /** Input tokens for each example. They are `estimated` from the text if the model gave no count. */
  tokens: z.object({ before: z.number(), after: z.number(), saved: z.number(), estimated: z.boolean() }),
  rows: z.array(decisionSchema),
});

const line = z.discriminatedUnion("kind", [attributionSchema, pruningSchema]);

/** What a sentence does for the score. */
export type SentenceEffect = z.infer<typeof effectSchema>;

/** What pruning did with a sentence. */
export type SentenceDecision = z.infer<typeof decisionSchema>;

/** What each sentence of a candidate does for its score. */
export type Attribution = z.infer<typeof attributionSchema>;

/** What was cut from a candidate. */
export type Pruning = z.infer<typeof pruningSchema>;

/** Either result of leaving sentences out. */
export type Ablation = Attribution | Pruning;

/** A row for each sentence, with the figures that hold for the whole prompt in `summary`. */
export type SentenceTable<T extends Ablation> = ColumnTable & { summary: Omit<T, "kind" | "rows" | "prompts"> };

/** The attributions or the prunings in a run's folder, oldest first. */
export function readAblations<Kind extends Ablation["kind"]>(
  folder: string,
  kind: Kind,
): (Ablation & { kind: Kind })[] {
  return readLines(join(folder, ABLATIONS), (value) => line.parse(value))
    .filter((found): found is Ablation & { kind: Kind } => found.kind === kind);
}

/** Stores a result after those that it `restsOn`, unless it is the latest of its kind. The caller holds the run's lock. */
export function storeAblation<T extends Ablation>(folder: string, result: T, restsOn: readonly Ablation[] = []): T {
  const file = join(folder, ABLATIONS);
  const stored = line.parse(asJson(result));
  const last = readLines(file, (value) => line.parse(value), true).findLast(({ kind }) => kind === result.kind);
  if (JSON.stringify(last) !== JSON.stringify(stored)) {
    appendLines(file, [...restsOn.map((one) => line.parse(asJson(one))), stored], { flush: true });
  }
  return stored as T;
}
