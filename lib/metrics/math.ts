import { targetText } from "../examples/example.ts";
import { codeOf } from "../text/code.ts";
import { checkOptions } from "../text/options.ts";
import { findAnswer } from "./math/answer.ts";
import { equivalent } from "./math/equivalent.ts";
import { verdict } from "./math/feedback.ts";
import { lastBox, LONGEST_ANSWER } from "./math/latex.ts";
import { type Metric, targetOf } from "./metric.ts";
import { plainMarks, withEnglishLead } from "./forms.ts";
import { isFormer, replyOf } from "./rules.ts";

/** Settings of `mathEquivalence`. */
export interface MathEquivalenceOptions {
  /** Takes the answer out of a reply, in place of the search for a box, a stated answer or a last formula. */
  extract?: (output: string) => string;
  /** How far a number may be from the target, as a share of it. By default 0, so 0.333 is not 1/3. */
  tolerance?: number;
}

/**
 * 1 if the reply's answer is mathematically the target, which is LaTeX or a list of accepted answers.
 *
 * Fractions are compared exactly, other numbers to 80 digits, formulas at 16 fixed points, and words as text. The work
 * on one answer is bounded, and what is too large to work out, such as 9^{9^9}, equals only the same formula.
 */
export function mathEquivalence(options: MathEquivalenceOptions = {}): Metric {
  checkOptions("mathEquivalence()", options, ["extract", "tolerance"]);
  const { extract, tolerance = 0 } = options;
  if (typeof tolerance !== "number" || !(tolerance >= 0 && tolerance < 1)) {
    throw new RangeError(`'tolerance' must be a share of the target, from 0 to below 1: received ${tolerance}`);
  }
  return {
    name: "math equivalence",
    settings: { extract: codeOf(extract), tolerance },
    async score(output, example) {
      const targets = [targetOf(example)].flat().map(targetText).map(finalTarget);
      if (!targets.some(Boolean)) throw new Error(`Example ${example.id} has an empty target.`);
      const answer = (extract ? extract(replyOf(output)) : findAnswer(withEnglishLead(replyOf(output)))).trim();
      const { decide } = await import("./math/algebra.ts");
      const verdicts = targets.map((target) =>
        Math.max(answer.length, target.length) > LONGEST_ANSWER
          ? answer === target
          : decide("real", (algebra) => equivalent(answer, target, algebra, tolerance))
      );
      return verdict(verdicts.includes(true) || verdicts[0], answer, ...targets);
    },
  };
}

/** Of a worked solution, only the result: its last box, or what follows "####", as in GSM8K. */
function finalTarget(target: string): string {
  const marked = isFormer() ? undefined : target.trim().match(/#### *(.+)$/)?.[1];
  return plainMarks(marked ?? lastBox(target) ?? target).trim();
}
