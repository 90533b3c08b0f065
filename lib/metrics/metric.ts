import type { Example } from "../examples/example.ts";
import type { AnyModel, ChatRequest, Reply, ToolCall } from "../models/model.ts";
import { codeOf } from "../text/code.ts";
import { shortened } from "../text/cut.ts";

/** How good one output is. */
export interface Score {
  /** From 0 to 1, higher better. Only 1 counts as a success. */
  score: number;
  /** What was right or wrong, in words that a reflector can act on. */
  feedback?: string;
  /** For the metric's own `aggregate`. */
  counts?: Readonly<Record<string, number>>;
  /** The measure in its own units, where the score is derived from one. */
  display?: number;
}

/** What a metric may need besides the output's text. */
export interface ScoringContext {
  toolCalls?: readonly ToolCall[];
  /** Each node's output, by name. */
  trace: Readonly<Record<string, string>>;
  /** Asks a model, by default the reflector, through the run's cache and under its caps. */
  ask(request: ChatRequest, label: string, model?: AnyModel): Promise<Reply>;
  /** Aborts at an interrupt or a cap on time. The score is then no longer waited for. */
  signal?: AbortSignal;
}

/** A way to score outputs. */
export interface Metric {
  name: string;
  /** Tells the metric from others of its name when a run is reopened. Without it, the code of `score` does. */
  settings?: unknown;
  /** What a good prompt achieves under this metric, for a reflector that is told the aim. */
  objective?: string;
  /** Model calls for each example, for the estimate and the caps. */
  calls?: number;
  score(output: string, example: Example, scoring?: ScoringContext): Score | Promise<Score>;
  /** The score of a set of examples, where that is not their mean. */
  aggregate?(scores: readonly Score[]): number;
  /**
   * Only for a metric that weighs every label alike: the score of always giving the commonest of so many labels, which
   * has this share of the examples. The default search then compares prompts on the whole calibration set.
   */
  majorityScore?(share: number, labels: number): number;
}

/** A user's own metric, at its simplest. */
export type MetricFunction = (
  output: string,
  example: Example,
  scoring: ScoringContext,
) => Score | number | boolean | Promise<Score | number | boolean>;

/** Scores this close are equal. */
export const TOLERANCE = 1e-9;

/** Whether a score counts as right. */
export function isSuccess({ score }: Score): boolean {
  return score >= 1 - TOLERANCE;
}

/** The score of a set of examples, which must not be empty. */
export function aggregate(metric: Pick<Metric, "aggregate">, scores: readonly Score[]): number {
  return metric.aggregate?.(scores) ?? scores.reduce((sum, { score }) => sum + score, 0) / scores.length;
}

/** A metric, from either form. */
export function asMetric(metric: Metric | MetricFunction): Metric {
  if (typeof metric !== "function") {
    if (typeof metric?.score !== "function") throw new TypeError("A task needs a metric, such as exactMatch()");
    return {
      name: "custom",
      ...metric as Omit<Metric, "name">,
      settings: metric.settings ?? codeOf(metric.score),
      score: metric.score.bind(metric),
      aggregate: metric.aggregate?.bind(metric),
    };
  }
  return {
    name: "custom",
    settings: codeOf(metric),
    async score(output, example, scoring) {
      const result = await metric(output, example, scoring!);
      return typeof result === "number" || typeof result === "boolean" ? { score: Number(result) } : result;
    },
  };
}

/** An example's target, for a metric that cannot do without. */
export function targetOf({ id, target }: Example): unknown {
  if (target === undefined) throw new Error(`Example ${id} has no target. Name a target column, or use judge().`);
  return target;
}

/** A text in quotes for feedback, shortened if it is long. */
export function quoted(text: string): string {
  return JSON.stringify(shortened(text, 300));
}

/** Feedback without the texts and numbers that it quotes, so that failures of one kind read alike. */
export function unquoted(feedback: string): string {
  return feedback.replace(/"(?:[^"\\]|\\.)*"|\d+(?:\.\d+)?/g, "…");
}
