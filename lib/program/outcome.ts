import { z } from "zod";
import { aggregate, type Metric } from "../metrics/metric.ts";
import { toolCallSchema } from "../models/model.ts";

const outputSchema = z.object({
  text: z.string(),
  toolCalls: z.array(toolCallSchema).optional(),
  finish: z.enum(["stop", "length", "refusal"]),
  /** Each label's probability, where the optimizer asked for it and the model could tell. */
  chances: z.record(z.string(), z.number()).optional(),
  /** In a call of a user's program, each prompt that it held, and where. */
  prompts: z.record(z.string(), z.string()).optional(),
});

const scoredSchema = z.object({
  kind: z.literal("scored"),
  example: z.string(),
  score: z.number().min(0).max(1),
  feedback: z.string().optional(),
  counts: z.record(z.string(), z.number()).optional(),
  display: z.number().optional(),
  /** What each node gave, or each call and log of a program. The last is the output that was scored. */
  trace: z.record(z.string(), outputSchema),
  /** The model that the server named in its reply to each node, and to a judge. */
  servedBy: z.record(z.string(), z.string()).optional(),
});

const unscoredSchema = z.object({ kind: z.literal("unscored"), example: z.string(), reason: z.string() });

/** Checks an outcome. */
export const outcomeSchema = z.discriminatedUnion("kind", [scoredSchema, unscoredSchema]);

/** Checks some scores. */
export const scoresSchema = z.object({
  /** The metric's aggregate, or null if nothing was scored. */
  score: z.number().nullable(),
  /** How many outcomes were scored. */
  n: z.int().nonnegative(),
  outcomes: z.array(outcomeSchema),
});

/** What a node gave. */
export type Output = z.infer<typeof outputSchema>;

/** An example that was answered, with the metric's `Score`. */
export type Scored = z.infer<typeof scoredSchema>;

/** An example that got no answer or no grade. It is in no mean, no evidence and no pairing. */
export type Unscored = z.infer<typeof unscoredSchema>;

/** What became of one example. */
export type Outcome = Scored | Unscored;

/** The outcomes of some prompts on some examples. */
export type Scores = z.infer<typeof scoresSchema>;

/** Whether an outcome has a score. */
export function isScored(outcome: Outcome): outcome is Scored {
  return outcome.kind === "scored";
}

/** Outcomes with their aggregate. */
export function scoresOf(outcomes: Outcome[], metric: Metric): Scores {
  const scored = outcomes.filter(isScored);
  return { score: scored.length > 0 ? aggregate(metric, scored) : null, n: scored.length, outcomes };
}

/** The output that was scored, as text. */
export function outputText({ trace }: Scored): string {
  const { text, toolCalls = [] } = Object.values(trace).at(-1) ?? { text: "" }; // A recording has no trace.
  return [text, ...toolCalls.map(({ function: call }) => `${call.name}(${call.arguments})`)].filter(Boolean).join("\n");
}

/** The examples that are scored on both sides, as pairs in the order of the first. */
export function paired(first: readonly Outcome[], second: readonly Outcome[]): [Scored, Scored][] {
  const others = new Map(second.filter(isScored).map((outcome) => [outcome.example, outcome]));
  return first.filter(isScored).filter(({ example }) => others.has(example)).map((a) => [a, others.get(a.example)!]);
}

/** The text of each output. */
export function textsOf(trace: Readonly<Record<string, Output>>): Record<string, string> {
  return Object.fromEntries(Object.entries(trace).map(([node, { text }]) => [node, text]));
}
