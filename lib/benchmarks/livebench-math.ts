import { z } from "zod";
import { markReadAnew } from "../examples/reading.ts";
import { mathEquivalence } from "../metrics/math.ts";
import { digest } from "../text/digest.ts";
import { BOXED, type Loader } from "./benchmark.ts";
import { huggingFace } from "./files.ts";
import { liveBenchMath } from "./graders/livebench.ts";

const source = { url: huggingFace("livebench/math", "data/test-00000-of-00001.parquet"), copies: ["*/question.jsonl"] };

/** Some questions end by asking for their letter five times over, which only LiveBench's own grader wants. */
const FIVE_TIMES = /\s*[^.]*\bletter five times\b[^]*$/;

const row = z.object({
  question_id: z.string(),
  task: z.string(),
  subtask: z.string(),
  turns: z.array(z.string()).min(1),
  ground_truth: z.string(),
  livebench_removal_date: z.union([z.string(), z.date()]).nullish(),
});

/**
 * LiveBench's mathematics (White and others, 2024): every question, as in GTBP; those not yet retired; or, as in the
 * Reflector paper, all but the proofs, by symbolic equivalence. LiveBench's graders read the formats that its
 * questions ask for, so the task adds none for them.
 */
export const liveBench: Loader = {
  variants: ["all", "current", "equivalence"],
  async load(read, { variant }) {
    const symbolic = variant === "equivalence";
    const examples = (await read(source, row))
      .filter((row) => symbolic ? row.task !== "olympiad" : variant === "all" || !row.livebench_removal_date)
      .map(({ question_id: id, turns: [question], ground_truth: answer, subtask }) => {
        const group = problemOf(question, subtask);
        const input = symbolic ? question.replace(FIVE_TIMES, "") : question;
        return { id, input, target: symbolic ? answer : { answer, subtask }, ...group && { group } };
      });
    if (symbolic) markReadAnew(examples);
    const task = {
      description: "Solve a problem from a mathematics competition, or one in symbolic algebra or calculus.",
      prompt: "Solve the problem.",
      ...symbolic ? { template: BOXED, metric: mathEquivalence() } : { metric: liveBenchMath() },
    };
    return { task, examples };
  },
};

/**
 * Marks the questions that are one problem, so that no split parts them. An AMC problem comes again with other names
 * and the same numbers, and a proof with other formulas masked.
 */
function problemOf(question: string, subtask: string): string | undefined {
  const contest = subtask.match(/amc.*/)?.[0];
  const statement = question.match(/The question is:\s*(.{60})/s)?.[1];
  const mark = contest ? [contest, [...new Set(question.match(/\d+/g))].sort()] : statement;
  return mark && `problem ${digest(mark).slice(0, 8)}`;
}
