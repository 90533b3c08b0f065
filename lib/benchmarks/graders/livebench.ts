import { z } from "zod";
import { inputText } from "../../examples/example.ts";
import { type Metric, quoted } from "../../metrics/metric.ts";
import { shapedTarget } from "../../metrics/target.ts";
import { gradeAmps } from "./livebench/amps.ts";
import { gradeAime, gradeChoice } from "./livebench/competition.ts";
import { gradeProof } from "./livebench/proof.ts";

const targetSchema = z.object({ answer: z.string().min(1), subtask: z.string() });

/**
 * LiveBench's graders for math_comp, olympiad and AMPS_Hard, oddities included. The target is `{ answer, subtask }`, a
 * row's `ground_truth` and `subtask`, and the input is the question. Where the official AMPS_Hard grader would go on
 * to ask a language model, this one scores 0.
 */
export function liveBenchMath(): Metric {
  return {
    name: "LiveBench math",
    settings: {},
    score(output, example) {
      const target = shapedTarget(example, targetSchema, "{ answer, subtask }");
      const { answer, subtask } = target;
      const reply = withoutThinking(output);
      if (/^(amc|updated_amc|smc)/.test(subtask)) return gradeChoice(reply, answer, inputText(example.input));
      if (/^aime/.test(subtask)) return gradeAime(reply, answer);
      if (/^(imo|usamo)/.test(subtask)) return gradeProof(reply, answer);
      if (/^amps_hard/i.test(subtask)) return gradeAmps(reply, answer);
      throw new RangeError(
        `The subtask must start with amc, updated_amc, smc, aime, imo, usamo or amps_hard: received ${quoted(subtask)}`,
      );
    },
  };
}

function withoutThinking(reply: string): string {
  return reply.replace(/<think>[^]*?(<\/think>|$)/g, (span, closed) => closed ? "" : span);
}
