import { z } from "zod";
import { type Input, isConversation } from "../examples/example.ts";
import { checkOptions } from "../text/options.ts";
import { asMetric, isSuccess, type Metric, type MetricFunction, quoted } from "./metric.ts";
import { shapedTarget } from "./target.ts";

/** Settings of `retrievalAndGeneration()`. */
export interface RetrievalAndGenerationOptions {
  /** Scores the reply against the target's `answer`. */
  generation: Metric | MetricFunction;
  /** Retrieval's part of the score: 0.3 by default, as in FLARE. */
  weight?: number;
  /** The node, or failing that the input's field, that holds the retrieved text: "context" by default. */
  source?: string;
}

/** In a spreadsheet's cell, each piece of evidence has a line. */
const pieces = (value: unknown) => typeof value === "string" ? value.split("\n").filter((line) => line.trim()) : value;
const target = z.object({ answer: z.json(), evidence: z.preprocess(pieces, z.array(z.string().regex(/\S/)).min(1)) });

/**
 * 0.3 × retrieval + 0.7 × generation, for a target `{ answer, evidence }`. Retrieval is the share of the pieces of
 * evidence that occur in the retrieved text as whole words, whatever their case. `counts` keeps the two parts.
 */
export function retrievalAndGeneration(options: RetrievalAndGenerationOptions): Metric {
  checkOptions("retrievalAndGeneration()", options, ["generation", "weight", "source"]);
  const { generation, weight = 0.3, source = "context" } = options;
  if (!(weight >= 0 && weight <= 1)) throw new RangeError(`'weight' must be from 0 to 1: received ${weight}`);
  const inner = asMetric(generation);
  return {
    name: "retrieval and generation",
    settings: { generation: { name: inner.name, settings: inner.settings }, weight, source },
    objective: `Retrieve the evidence (${weight} of the score), and answer rightly (the rest).`,
    calls: inner.calls,
    async score(output, example, scoring) {
      const { answer, evidence } = shapedTarget(example, target, "{ answer, evidence }");
      const retrieved = scoring?.trace[source] ?? field(example.input, source);
      if (retrieved === undefined) throw new Error(`No node or field called "${source}" holds the retrieved text`);
      const text = spaced(retrieved);
      const missed = evidence.filter((piece) => !text.includes(spaced(piece)));
      const answered = await inner.score(output, { ...example, target: answer }, scoring);
      const counts = { retrieval: 1 - missed.length / evidence.length, generation: answered.score };
      const faults = [
        missed.length > 0 ? `Retrieval missed ${missed.map(quoted).join(" and ")}.` : "Retrieval found the evidence.",
        isSuccess(answered) ? "The answer is right." : answered.feedback ?? "The answer is wrong.",
      ];
      const score = weight * counts.retrieval + (1 - weight) * counts.generation;
      return { score, feedback: missed.length === 0 && isSuccess(answered) ? "Right." : faults.join(" "), counts };
    },
  };
}

function field(input: Input, name: string): string | undefined {
  return typeof input === "string" || isConversation(input) ? undefined : input[name];
}

/** A space on each side of every word and sign, so that "iron" is not found in "environment". */
function spaced(text: string): string {
  return ` ${text.normalize("NFC").toLowerCase().match(/[\p{L}\p{M}\p{N}]+|\S/gu)?.join(" ") ?? ""} `;
}
