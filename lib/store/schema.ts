import { z } from "zod";
import { exampleSchema, messageSchema, type Splits } from "../examples/example.ts";
import type { Model, ToolCall } from "../models/model.ts";
import type { Outcome, Step } from "../optimizers/step.ts";
import type { Cost } from "../program/cost.ts";
import type { Prompts } from "../program/forward.ts";
import { type Blueprint, blueprintSchema } from "../program/nodes.ts";
import type { Verdict } from "../run/verdict.ts";

/** The version of the journal's format. */
export const FORMAT = 1;

/** The first line of a journal: all that a run must still be when it is reopened. */
export interface Header {
  format: typeof FORMAT;
  task: Blueprint;
  metric: { name: string; settings?: unknown };
  optimizer: { name: string; settings?: unknown };
  model: Pick<Model, "name" | "identity">;
  reflector: Pick<Model, "name" | "identity">;
  seed: number;
  data: Splits;
  /** For a fork, the iteration that it left its parent after. */
  forkedAt?: number;
  /** The texts of the examples, and all that could quote them, have been taken out. */
  redacted?: true;
}

/** A look at the test set. */
export interface Test {
  kind: "test";
  prompts: Prompts;
  /** The outcomes of each pass. */
  seed: Outcome[][];
  best: Outcome[][];
  verdict: Verdict;
  /** The later passes of the best prompt were drawn for this optimizer alone. */
  rescored?: true;
  cost?: { seed: Cost; best: Cost };
}

/** A line after the first. */
export type Entry = Step | Test;

const id = z.int().nonnegative(), ids = z.array(id), texts = z.array(z.string()), score = z.number().nullable();
const prompts = z.record(z.string(), z.string());
const part = z.object({ name: z.string(), settings: z.json().optional() });
const model = z.object({ name: z.string(), identity: z.record(z.string(), z.json()) });
const examples = z.array(exampleSchema);

const header: z.ZodType<Header> = z.object({
  format: z.literal(FORMAT),
  task: blueprintSchema,
  metric: part,
  optimizer: part,
  model,
  reflector: model,
  seed: z.int(),
  data: z.object({ train: examples, calibration: examples, test: examples }),
  forkedAt: id.optional(),
  redacted: z.literal(true).optional(),
});

const toolCall: z.ZodType<ToolCall> = z.looseObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

const outcomes = z.array(z.discriminatedUnion("kind", [
  z.object({
    kind: z.literal("scored"),
    example: z.string(),
    score: z.number().min(0).max(1),
    feedback: z.string().optional(),
    counts: z.record(z.string(), z.number()).optional(),
    display: z.number().optional(),
    trace: z.record(
      z.string(),
      z.object({
        text: z.string(),
        toolCalls: z.array(toolCall).optional(),
        finish: z.enum(["stop", "length", "refusal"]),
      }),
    ),
  }),
  z.object({ kind: z.literal("unscored"), example: z.string(), reason: z.string() }),
]));

const tally = z.object({ calls: id, input: z.number(), output: z.number(), unmetered: id }).optional();
const cost = z.object({ task: tally, judge: tally, reflector: tally });

const step = z.object({
  kind: z.enum(["seed", "search", "edit", "retry"]),
  iteration: id,
  parents: ids,
  candidates: z.array(z.object({ id, prompts, parents: ids })),
  evaluations: z.array(z.object({
    candidate: id,
    purpose: z.enum(["batch", "trial", "calibration"]),
    split: z.literal("calibration").optional(),
    status: z.enum(["complete", "partial", "dropped"]).optional(),
    score,
    n: id,
    outcomes,
  })),
  reflections: z.array(z.object({
    purpose: z.enum(["rewrite", "judge", "review", "example", "start", "target"]),
    node: z.string(),
    evidence: texts,
    messages: z.array(messageSchema),
    diagnosis: z.string().optional(),
    refused: texts.optional(),
    candidate: id.optional(),
    failure: z.string().optional(),
    cut: z.string().optional(),
    copies: z.array(z.object({ example: z.string(), text: z.string() })).optional(),
  })),
  trials: z.array(z.object({ candidate: id, examples: texts, parent: score, child: score, passed: z.boolean() })),
  accepted: ids,
  chosen: id,
  targets: z.record(z.string(), z.record(z.string(), z.string())).optional(),
  note: z.string().optional(),
  memo: z.json().optional(),
  measures: z.record(z.string(), z.number()).optional(),
  done: z.literal(true).optional(),
  cost: cost.optional(),
});

const verdict = z.object({
  finding: z.enum(["gain", "loss", "no evidence", "unchanged", "no verdict"]),
  sentence: z.string(),
  candidate: id,
  look: id,
  passes: id,
  n: id,
  unscored: id,
  seed: score,
  best: score,
  gain: score,
  low: score,
  high: score,
  level: z.number(),
  method: z.enum(["Tango", "bootstrap"]).nullable(),
  p: z.number().optional(),
  calibrationGain: score,
  calibrationGap: score,
  adverse: score,
  beneficial: score,
});

const test = z.object({
  kind: z.literal("test"),
  prompts,
  seed: z.array(outcomes),
  best: z.array(outcomes),
  verdict,
  rescored: z.literal(true).optional(),
  cost: z.object({ seed: cost, best: cost }).optional(),
});
const entry: z.ZodType<Entry> = z.discriminatedUnion("kind", [step, test]);

/** Checks the first line. */
export function parseHeader(value: unknown): Header {
  const format = (value as Partial<Header> | null)?.format;
  if (typeof format === "number" && format > FORMAT) {
    throw new Error(`it has format ${format}, and this version of Reflectory reads format ${FORMAT}`);
  }
  return header.parse(value);
}

/** Checks a later line. */
export function parseEntry(value: unknown): Entry {
  return entry.parse(value);
}

/** Checks a line of the spending log. */
export const spendingSchema = z.partialRecord(
  z.enum(["calls", "tokens", "dollars", "minutes", "replies", "unmetered", "unpriced"]),
  z.number(),
);
