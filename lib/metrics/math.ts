import { targetText } from "../examples/example.ts";
import { type Metric, quoted, targetOf } from "./metric.ts";
import type { TextOptions } from "./text.ts";

/** 1 if the reply's answer is the target, a LaTeX string or a list of accepted ones. */
export function mathEquivalence({ extract }: Pick<TextOptions, "extract"> = {}): Metric {
  return {
    name: "math equivalence",
    settings: {},
    score(output, example) {
      const answer = extract?.(output) ?? output, targets = [targetOf(example)].flat().map(targetText);
      return { score: Number(targets.includes(answer)), feedback: `The right answer is ${quoted(targets[0])}.` };
    },
  };
}
