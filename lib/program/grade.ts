import type { Example } from "../examples/example.ts";
import { type Metric, quoted, type Score, type ScoringContext, TOLERANCE } from "../metrics/metric.ts";
import { ModelError } from "../models/model.ts";
import { type Output, textsOf } from "./outcome.ts";

/** The metric's score for an example's last output. A fault of the metric is shown with the example. */
export async function grade(
  metric: Metric,
  example: Example,
  { trace, fault }: { trace: Readonly<Record<string, Output>>; fault?: string },
  ask: ScoringContext["ask"],
  signal?: AbortSignal,
): Promise<Score> {
  const output = Object.values(trace).at(-1)!;
  const failures = new Set<unknown>();
  const scoring: ScoringContext = {
    toolCalls: output.toolCalls,
    trace: textsOf(trace),
    signal,
    ask: (...question) =>
      ask(...question).catch((error) => {
        failures.add(error);
        throw error;
      }),
  };
  try {
    return checked(await scoreOf(metric, output.text, fault ?? FAULTS[output.finish], example, scoring));
  } catch (cause) {
    if (cause instanceof ModelError || failures.has(cause)) throw cause; // A cap or an outage is not the metric's fault.
    const reason = cause instanceof Error ? cause.message : String(cause);
    const input = quoted(JSON.stringify(example.input).replace(/^"|"$/g, ""));
    throw new Error(
      `The metric failed on example ${example.id} (input ${input}, output ${quoted(output.text)}): ${reason}`,
      { cause },
    );
  }
}

const FAULTS = {
  stop: undefined,
  length: "The reply was cut off by the token limit.",
  refusal: "The model refused to answer.",
};

/** A reply with a fault scores 0. A metric that pools counts is asked what an empty reply counts. */
async function scoreOf(
  metric: Metric,
  text: string,
  fault: string | undefined,
  example: Example,
  scoring: ScoringContext,
): Promise<Score> {
  if (fault === undefined) return await metric.score(text, example, scoring);
  const empty = metric.aggregate && await metric.score("", example, { ...scoring, toolCalls: undefined });
  return { ...empty, score: 0, feedback: fault };
}

function checked(result: Score): Score {
  const { score, feedback, counts, display } = result ?? {};
  if (typeof score !== "number" || !(score >= -TOLERANCE && score <= 1 + TOLERANCE)) {
    throw new RangeError(`a score must be a number from 0 to 1: received ${score}`);
  }
  if (![display ?? 0, ...Object.values(counts ?? {})].every(Number.isFinite)) {
    throw new RangeError("counts and a display value must be finite numbers");
  }
  return { score: Math.min(1, Math.max(0, score)), feedback: feedback?.toString(), counts, display };
}
