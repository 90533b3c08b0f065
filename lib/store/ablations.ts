import { join } from "node:path";
import { type ColumnTable, from } from "arquero";
import { z } from "zod";
import type { Prompts } from "../program/forward.ts";
import { appendLines, asJson, readLines } from "./lines.ts";

const FINDINGS = ["helpful", "harmful", "idle", "unclear", "required", "not measured"] as const;
const REASONS = ["harmful", "not needed", "needed", "required", "asked for", "not tried"] as const;

/** A sentence of a node's prompt, counted from 1. */
export interface Located {
  node: string;
  sentence: number;
  text: string;
}

/** The score that is lost without a sentence, with its 95% interval and its p-value after Holm's adjustment. */
export interface Effect extends Located, Record<"effect" | "low" | "high" | "holm", number | null> {
  finding: typeof FINDINGS[number];
  /** The examples that were scored both ways, and those that score better and worse with the sentence. */
  n: number;
  better: number;
  worse: number;
}

/** What pruning did with a sentence. */
export interface Fate extends Located, Pick<Effect, "effect"> {
  kept: boolean;
  reason: typeof REASONS[number];
}

interface Work<Row> {
  /** The prompts that sentences were left out of. */
  prompts: Prompts;
  /** The calls that it took, cached or not, and the most that it could take. */
  calls: number;
  budget: number;
  rows: Row[];
}

/** What each sentence of a candidate does for its score. */
export interface Attribution extends Work<Effect> {
  kind: "attribution";
  candidate: number;
  /** The whole prompt's score, on the `examples` that the budget allowed of all the `calibration` examples. */
  score: number | null;
  examples: number;
  calibration: number;
}

/** What was cut from a candidate. `low` and `high` bound the change from the score `before` to the score `after`. */
export interface Pruning extends Work<Fate>, Record<"before" | "after" | "low" | "high", number | null> {
  kind: "pruning";
  /** The shorter candidate, and the one that it was cut from. They are the same if nothing could go. */
  candidate: number;
  from: number;
  /** What it was asked for with. */
  options: { node?: string; keep: string[]; tolerance?: number };
  /** Whether the shorter candidate became the run's best. */
  best: boolean;
  n: number;
  tolerance: number;
  /** Input tokens for each example. They are `estimated` from the text if the model gave no count. */
  tokens: { before: number; after: number; saved: number; estimated: boolean };
}

type Ablation = Attribution | Pruning;

/** A row for each sentence, with the figures that hold for the whole prompt in `summary`. */
export type SentenceTable<T extends Ablation> = ColumnTable & { summary: Omit<T, "kind" | "rows" | "prompts"> };

// These are beside the journal, and not in it, so that a reader that knows nothing of them still reads the run.
const FILE = "ablations.jsonl";

const count = z.int().nonnegative(), figure = z.number().nullable();
const located = { node: z.string(), sentence: count, text: z.string(), effect: figure };
const work = { candidate: count, prompts: z.record(z.string(), z.string()), calls: count, budget: count };

const line: z.ZodType<Ablation> = z.discriminatedUnion("kind", [
  z.object({
    ...{ kind: z.literal("attribution"), ...work, score: figure, examples: count, calibration: count },
    rows: z.array(z.object({
      ...{ ...located, low: figure, high: figure, holm: figure, finding: z.enum(FINDINGS) },
      ...{ n: count, better: count, worse: count },
    })),
  }),
  z.object({
    ...{ kind: z.literal("pruning"), ...work, from: count, best: z.boolean() },
    options: z.object({ node: z.string().optional(), keep: z.array(z.string()), tolerance: z.number().optional() }),
    ...{ before: figure, after: figure, low: figure, high: figure, n: count, tolerance: z.number() },
    tokens: z.object({ before: z.number(), after: z.number(), saved: z.number(), estimated: z.boolean() }),
    rows: z.array(z.object({ ...located, kept: z.boolean(), reason: z.enum(REASONS) })),
  }),
]);

/** The attributions or the prunings in a run's folder, oldest first. */
export function readAblations<Kind extends Ablation["kind"]>(
  folder: string,
  kind: Kind,
): (Ablation & { kind: Kind })[] {
  return readLines(join(folder, FILE), (value) => line.parse(value))
    .filter((found): found is Ablation & { kind: Kind } => found.kind === kind);
}

/** Stores a result, unless it is the latest of its kind already. The caller holds the run's lock. */
export function storeAblation<T extends Ablation>(folder: string, result: T): T {
  const file = join(folder, FILE), stored = line.parse(asJson(result));
  const last = readLines(file, (value) => line.parse(value), true).findLast(({ kind }) => kind === result.kind);
  if (JSON.stringify(last) !== JSON.stringify(stored)) appendLines(file, [stored], { flush: true });
  return stored as T;
}

/** A result as a table. */
export function sentenceTable<T extends Ablation>({ kind: _, prompts: __, rows, ...summary }: T): SentenceTable<T> {
  return Object.assign(from(rows), { summary });
}
