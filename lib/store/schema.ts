import { z } from "zod";
import { exampleSchema, type Splits } from "../examples/example.ts";
import { modelRecordSchema } from "../models/model.ts";
import { type Step, stepSchema } from "../optimizers/step.ts";
import { type Blueprint, blueprintSchema } from "../program/blueprint.ts";
import { costSchema } from "../program/cost.ts";
import { promptsSchema } from "../program/nodes.ts";
import { outcomeSchema } from "../program/outcome.ts";
import { type Note, noteSchema } from "../reflection/notes.ts";
import { verdictSchema } from "./verdict.ts";

/** The version of the journal's format. */
export const FORMAT = 1;

/** The number of today's rules for making messages and scoring replies. */
export const RULES = 2;

const named = z.object({ name: z.string(), settings: z.unknown().optional() });
const examples = z.array(exampleSchema);
const splitsSchema: z.ZodType<Splits> = z.object({ train: examples, calibration: examples, test: examples });

const headerSchema = z.object({
  format: z.literal(FORMAT),
  /** The rules that it sends and scores by. Those of version 0.1.0 have no number. */
  rules: z.literal(RULES).optional(),
  task: blueprintSchema,
  metric: named,
  optimizer: named,
  model: modelRecordSchema,
  reflector: modelRecordSchema,
  seed: z.int(),
  data: splitsSchema,
  /** For a fork, the iteration that it left its parent after. */
  forkedAt: z.int().nonnegative().optional(),
  /** For a run that extends another: that one's best prompt, which it goes on from, and its looks at the test set. */
  inUse: z.object({
    prompts: promptsSchema,
    demonstrations: z.array(z.string()).optional(),
    looks: z.int().nonnegative(),
    /** What the default search knew of how that prompt was made. */
    memo: z.unknown().optional(),
  }).optional(),
  /** The texts of the examples, and all that could quote them, have been taken out. */
  redacted: z.literal(true).optional(),
});

const testSchema = z.object({
  kind: z.literal("test"),
  prompts: promptsSchema,
  /** The outcomes of each pass. */
  seed: z.array(z.array(outcomeSchema)),
  best: z.array(z.array(outcomeSchema)),
  /** Those of the prompt in use, in a run that extends another. */
  inUse: z.array(z.array(outcomeSchema)).optional(),
  verdict: verdictSchema,
  /** The later passes of the best prompt were drawn for this optimizer alone. */
  rescored: z.literal(true).optional(),
  cost: z.object({ seed: costSchema, best: costSchema }).optional(),
});

const entrySchema = z.discriminatedUnion("kind", [stepSchema, testSchema, noteSchema]);

/** The first line of a journal: all that a run must still be when it is reopened. */
export type RunHeader = z.infer<typeof headerSchema>;

/** A look at the test set. */
export type TestRecord = z.infer<typeof testSchema>;

/** A line after the first. */
export type Entry = Step | TestRecord | Note;

/** A stored task, under the rules that its run was begun with. */
export function taskOf({ task, rules }: Pick<RunHeader, "task" | "rules">): Blueprint {
  return rules ? task : { ...task, former: true };
}

/** Checks the first line. */
export function parseHeader(value: unknown): RunHeader {
  const format = (value as Partial<RunHeader> | null)?.format;
  if (typeof format === "number" && format > FORMAT) {
    throw new Error(`it has format ${format}, and this version of Reflectory reads format ${FORMAT}`);
  }
  return headerSchema.parse(value);
}

/** Checks a later line. */
export function parseEntry(value: unknown): Entry {
  return entrySchema.parse(value);
}

/** Checks a line of the spending log. */
export const spendingSchema = z.partialRecord(
  z.enum(["calls", "tokens", "dollars", "minutes", "replies", "unmetered", "unpriced"]),
  z.number(),
);
