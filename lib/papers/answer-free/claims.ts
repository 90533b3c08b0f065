import { type ColumnTable, from } from "arquero";
import { mean } from "simple-statistics";
import { meanOf } from "../../analysis/rows.ts";
import { judged } from "../claims.ts";
import type { Condition } from "./conditions.ts";
import type { Finding, Findings } from "./findings.ts";

const lead = (first: Condition, second: Condition) => ({ scores }: Finding) =>
  meanOf(
    Object.values(scores).map(({ [first]: a = null, [second]: b = null }) => a === null || b === null ? null : a - b),
  );

/** Each claim, as a figure of one question that should be above zero. */
const CLAIMS: Record<string, (finding: Finding) => number | null | undefined> = {
  "A context with the answer helps": lead("original+context", "original"),
  "It helps less without the answer": lead("original+context", "original+afc"),
  "A rewrite beats the original": lead("rewrite", "original"),
  "It beats the original with the AFC": lead("rewrite", "original+afc"),
  "With the AFC, it beats the original with the AFC": lead("rewrite+afc", "original+afc"),
  "It beats rewriting and answering in one call": lead("rewrite", "single-call"),
  "It lies nearer to the AFC (cosine × 100)": ({ alignment }) => alignment,
};

/** The claims of the paper on answer-free context, in each mode: over the kept questions, as the mean of the models. */
export function afcClaims({ questions }: Findings): ColumnTable {
  const modes = Map.groupBy(questions.filter(({ fate }) => fate === "kept"), ({ mode }) => mode);
  return from([...modes].flatMap(([mode, kept]) => {
    const passages = [...Map.groupBy(kept, ({ dataset, cluster }) => `${dataset} ${cluster}`).values()];
    return Object.entries(CLAIMS).map(([claim, figure]) => {
      const units = passages.map((own) => own.flatMap((finding) => figure(finding) ?? []));
      return { mode, ...judged(claim, units.filter(({ length }) => length > 0), (some) => 100 * mean(some.flat())) };
    });
  }));
}
