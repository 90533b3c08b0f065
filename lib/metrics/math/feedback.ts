import { quoted, type Score } from "../metric.ts";

/** The score for an answer that is right, wrong, or (with no verdict) too much work to compare. */
export function verdict(right: boolean | undefined, answer: string | undefined, ...targets: string[]): Score {
  const read = answer?.trim()
    ? `The answer was read as ${shown(answer)}${right === undefined ? ", which is too large to work out" : ""}.`
    : "No answer was found: end with it in \\boxed{}.";
  if (right) return { score: 1, feedback: answer?.trim() ? `Right. ${read}` : "Right." };
  return { score: 0, feedback: `${read} The right answer is ${targets.slice(0, 3).map(shown).join(" or ")}.` };
}

/** A formula in quotes, with its backslashes single, as a prompt should write them. */
function shown(latex: string): string {
  return quoted(latex.trim()).replaceAll("\\\\", "\\");
}
