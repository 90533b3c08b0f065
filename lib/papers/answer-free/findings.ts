import { existsSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import type { Spending } from "../../models/meter.ts";
import { readWhole, writeWhole } from "../../store/files.ts";
import { spendingSchema } from "../../store/schema.ts";
import { checkOptions } from "../../text/options.ts";
import { type Condition, CONDITIONS } from "./conditions.ts";
import { type Fate, FATES } from "./filter.ts";
import { type Mode, MODES, type Prepared, type Question } from "./prepare.ts";
import { type Review, reviewSchema, type Rewritten } from "./stages.ts";

/** Something for each answering model, in each condition. */
export type Answered<T> = Record<string, Partial<Record<Condition, T>>>;

/** One question in one mode, through every stage. Only those that were kept are answered. */
export interface Finding {
  dataset: string;
  mode: Mode;
  id: string;
  /** Questions that are not independent, such as those on one passage, share this number. */
  cluster: number;
  fate: Fate;
  /** Whether the rewrite has just the words of the original. Version 0.1.0 did not say. */
  unchanged?: boolean;
  review?: Review;
  leaks: Prepared["leaks"];
  /** The rewrite's cosine similarity to the answer-free context, less the original's. */
  alignment?: number;
  /** Null is unscored. */
  scores: Answered<number | null>;
  /** A saved copy has none. */
  texts?: Question & { answerFree?: string; rewritten?: Rewritten; failure?: string; replies: Answered<string> };
}

/** All that a rewriting experiment found. */
export interface Findings {
  rewriter: string;
  /** It is named only if it is not the rewriter. */
  remover?: string;
  judge: string;
  embedder?: string;
  models: string[];
  spent: Partial<Spending>;
  questions: Finding[];
}

/** The file that holds them. */
export const FILE = "rewriting.json";
const text = z.string();
const leak = z.boolean().nullable();
const answered = <T>(value: z.ZodType<T>) => z.record(text, z.partialRecord(z.enum(Object.keys(CONDITIONS)), value));
const schema = z.object({
  format: z.literal(1),
  rewriter: text,
  remover: text.optional(),
  judge: text,
  embedder: text.optional(),
  models: z.array(text),
  spent: spendingSchema,
  questions: z.array(z.object({
    dataset: text,
    mode: z.enum(MODES),
    id: text,
    cluster: z.int(),
    fate: z.enum(FATES),
    unchanged: z.boolean().optional(),
    review: reviewSchema.optional(),
    leaks: z.object({ context: leak, answerFree: leak, rewrite: leak }),
    alignment: z.number().optional(),
    scores: answered(z.number().nullable()),
    texts: z.object({
      question: text,
      context: text,
      answers: z.array(text),
      answerFree: text.optional(),
      failure: text.optional(),
      rewritten: z.object({ question: text, answer: text, explanation: text }).optional(),
      replies: answered(text),
    }).optional(),
  })),
});

/** A finished rewriting experiment, which needs no model to read. */
export interface Rewriting extends Findings {
  /** Writes a copy to share, which `loadRewriting()` reads. It has no text, unless the questions are yours to publish. */
  save(folder: string, options?: { texts?: boolean }): Promise<void>;
}

/** Stores findings in a folder. */
export function writeFindings(folder: string, findings: Findings): void {
  writeWhole(join(folder, FILE), schema.parse({ format: 1, ...findings }));
}

/** The findings that are in a folder. */
export function readFindings(folder: string): Rewriting {
  const file = join(folder, FILE);
  if (!existsSync(file)) throw new Error(`There is no finished rewriting experiment in ${folder}: it has no ${FILE}`);
  const findings: Findings = readWhole(file, schema);
  // deno-lint-ignore require-await
  const save: Rewriting["save"] = async (copy, options = {}) => {
    checkOptions("save()", options, ["texts"]);
    if (existsSync(join(copy, "spending.jsonl"))) {
      throw new Error(`Cannot save to ${copy}: that would replace the work there`);
    }
    const questions = findings.questions.map((finding) => options.texts ? finding : { ...finding, texts: undefined });
    writeFindings(copy, { ...findings, questions });
  };
  return { ...findings, save };
}
