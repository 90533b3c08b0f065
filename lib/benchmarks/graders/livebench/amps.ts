import { verdict } from "../../../metrics/math/feedback.ts";
import { asSymPy, liveBenchBox, unwrapped } from "../../../metrics/math/latex.ts";
import type { Score } from "../../../metrics/metric.ts";

/** LiveBench's AMPS_Hard: the last box or formula differs from the gold by less than 0.001. */
export async function gradeAmps(reply: string, gold: string): Promise<Score> {
  const text = reply.replace(/\+ ?[Cc]|\\(?:left|right|[bB]ig[lr]|[,;])|\n/g, "")
    .replace(/\\[dt]frac/g, "\\frac").replaceAll("\\cdot", "*");
  const wanted = gold.replace(/\\left|\\right| (?=\^)/g, "").replaceAll("\\ ", "*");
  const answer = liveBenchBox(text) ?? lastSpan(text);
  if (answer === undefined) {
    const ends = text.replace(/\.$/, "").endsWith(wanted);
    return verdict(ends, ends ? wanted : undefined, gold);
  }
  const { decide } = await import("../../../metrics/math/algebra.ts");
  const margin = { absolute: 0.001, offset: 0.001 };
  return verdict(decide("principal", ({ equal }) => equal(formula(answer), formula(wanted), margin)), answer, gold);
}

/** Found from the end, so a reply that stops inside a formula has the gap before that formula as its last span. */
function lastSpan(text: string): string | undefined {
  const pieces = text.split("$").slice(1, -1);
  return pieces.at(-1) === "" ? pieces.at(-2) ?? "" : pieces.at(-1);
}

function formula(text: string): string {
  const plain = unwrapped(text.split("=").at(-1)!, "text|textbf|overline|boxed").replaceAll("$", "").trim();
  return asSymPy(/^[\d,]+$/.test(plain) ? plain.replaceAll(",", "") : plain);
}
