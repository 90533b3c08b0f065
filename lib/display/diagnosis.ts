import type { Diagnosis } from "../run/diagnose.ts";
import { badge, card, line, type View } from "../text/html.ts";
import { counted, percent } from "../text/numbers.ts";
import type { Splits } from "../examples/example.ts";
import { type Estimate, smallTestWarning } from "../run/estimate.ts";
import { estimateView } from "./run.ts";

/** What was found before a search. `isPart` says that some oddities were told already, and are left out. */
export function diagnosisView({ n, score, detectable, oddities }: Diagnosis, isPart?: boolean): View {
  const summary = [
    n > 0 && `On a first ${counted(n, "example")}, the seed scores ${percent(score)}.`,
    `The test can show a gain of about ${counted(Math.round(100 * detectable), "point")} or more.`,
    oddities.length === 0 && !isPart && "Nothing looks odd.",
  ].filter(Boolean).join(" ");
  return {
    text: [summary, ...oddities.map(({ message, remedy }) => `Warning: ${message}\n  ${remedy}`)].join("\n"),
    html: card(
      "Diagnosis",
      line(summary),
      oddities.map(({ kind, message, remedy }) => line(badge(kind, "bad"), ` ${message} ${remedy}`)),
    ),
  };
}

/** An estimate that is shown beside a diagnosis, and leaves the size of the test to that. */
export function briefEstimate(estimate: Estimate, data: Splits): string {
  const warnings = estimate.warnings.filter((warning) => warning !== smallTestWarning(data));
  return estimateView({ ...estimate, warnings }).text;
}
