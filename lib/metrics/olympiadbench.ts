import { mathEquivalence } from "./math.ts";
import { type Metric, targetOf } from "./metric.ts";

/** Compares the reply with the target's `answer`. */
export function olympiadBench(): Metric {
  return {
    name: "olympiadbench",
    settings: {},
    score: (output, example) =>
      mathEquivalence().score(output, { ...example, target: (targetOf(example) as { answer: string }).answer }),
  };
}
