import type { Metric } from "./metric.ts";

/** Scores the share of an example's IFBench constraints that a reply meets. */
export function constraintsMet({ loose = false }: { loose?: boolean } = {}): Metric {
  return {
    name: "constraints met",
    settings: { loose },
    score(_output, example) {
      throw new Error(`Cannot check the constraints of example ${example.id}: no constraint type is known`);
    },
  };
}
