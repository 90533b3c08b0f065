import { z } from "zod";
import { costSchema } from "../program/cost.ts";
import { promptsSchema } from "../program/nodes.ts";
import { scoresSchema } from "../program/outcome.ts";
import { reflectionSchema } from "../reflection/reflector.ts";

const id = z.int().nonnegative();

const candidateSchema = z.object({
  id,
  prompts: promptsSchema,
  parents: z.array(id),
  /** How it differs from its parent, in a few words that quote no example. */
  change: z.string().optional(),
  /** The ids of the training examples that it shows on purpose. */
  demonstrations: z.array(z.string()).optional(),
});

const evaluationSchema = z.object({
  candidate: id,
  /** A `batch` supplies evidence and a `trial` tests a child, as a rule on training examples. */
  purpose: z.enum(["batch", "trial", "calibration"]),
  /** Set if a batch or a trial was on calibration examples. */
  split: z.literal("calibration").optional(),
  /**
   * A partial calibration lacks some scores. A dropped candidate is never a parent or the best. Under racing, either
   * may hold outcomes for only some of the examples.
   */
  status: z.enum(["complete", "partial", "dropped"]).optional(),
  ...scoresSchema.shape,
});

const trialSchema = z.object({
  candidate: id,
  examples: z.array(z.string()),
  parent: z.number().nullable(),
  child: z.number().nullable(),
  passed: z.boolean(),
});

/** Checks the shape of a proposal. */
export const proposalSchema = z.object({
  /** The candidates that the step set out from. */
  parents: z.array(id),
  /** The candidates that are new in this step. */
  candidates: z.array(candidateSchema),
  evaluations: z.array(evaluationSchema),
  reflections: z.array(reflectionSchema),
  trials: z.array(trialSchema),
  /** The candidates that were let through to calibration. */
  accepted: z.array(id),
  /** The best candidate after the step. */
  chosen: id,
  /** For each example of the batch, the outputs that its nodes should have given, where those were inferred. */
  targets: z.record(z.string(), z.record(z.string(), z.string())).optional(),
  /** Anything that the records above do not explain, such as why the step did nothing. */
  note: z.string().optional(),
  /** JSON that only the optimizer reads, and checks, in its next step. */
  memo: z.unknown().optional(),
  /** Figures of the optimizer's own, to plot by iteration. */
  measures: z.record(z.string(), z.number()).optional(),
  /** The optimizer has nothing more to do, whatever iterations are left. */
  done: z.literal(true).optional(),
});

/** Checks the shape of a step. */
export const stepSchema = z.object({
  kind: z.enum(["seed", "search", "edit", "retry"]),
  iteration: z.int().nonnegative(),
  ...proposalSchema.shape,
  cost: costSchema.optional(),
});

/** A set of prompts that a run has seen. Candidate 0 is the seed. */
export type Candidate = z.infer<typeof candidateSchema>;

/** A candidate's scores, within a step. */
export type Evaluation = z.infer<typeof evaluationSchema>;

/** A child against its parent, on the examples that both were scored on. */
export type Trial = z.infer<typeof trialSchema>;

/** What an optimizer makes of one iteration. */
export type Proposal = z.infer<typeof proposalSchema>;

/** One entry in the history of a run. Only a `search` step spends an iteration. */
export type Step = z.infer<typeof stepSchema>;

/** A step in which nothing has happened yet. */
export function emptyProposal(chosen: number, parents: number[] = []): Proposal {
  return { parents, candidates: [], evaluations: [], reflections: [], trials: [], accepted: [], chosen };
}

/** Where an evaluation's examples are from. An id is unique only within its split. */
export function splitOf({ purpose, split }: Evaluation): "train" | "calibration" {
  return purpose === "calibration" ? purpose : split ?? "train";
}

/** Whether a candidate was dropped for losing a race, and not for want of scores. */
export function isOutraced({ status, n, outcomes }: Evaluation): boolean {
  return status === "dropped" && 2 * n >= outcomes.length;
}

/** The evaluations that some steps made, whether or not their replies came from the cache. */
export function evaluationsOf(steps: readonly Proposal[]): number {
  return steps.flatMap((step) => step.evaluations).reduce((sum, { outcomes }) => sum + outcomes.length, 0);
}
