import { verdict } from "../../../metrics/math/feedback.ts";
import { plainBox } from "../../../metrics/math/latex.ts";
import { quoted, type Score } from "../../../metrics/metric.ts";

/** LiveBench's multiple choice. Any one sign of the right letter earns the point, whatever else the reply says. */
export function gradeChoice(reply: string, gold: string, question: string): Score {
  const lastLine = reply.trim().split("\n").at(-1)!.replaceAll("*", "").trim();
  const letters = [
    [...reply.matchAll(/<solution>(.{0,200}?)<\/solution>/g)].at(-1)?.[1].trim().replace(/^(.)\1+$/i, "$1"),
    reply.includes(gold.repeat(4)) ? gold : [...reply.matchAll(/([A-E])\1{3}/g)].at(-1)?.[1],
    plainBox(reply),
    lastLine,
    lastLine.match(/^[^(]*\(([^)]*)\)/)?.[1],
  ];
  const chosen = letters.find((letter) => letter?.toLowerCase() === gold.toLowerCase());
  if (chosen) return verdict(true, chosen);
  const value = optionValue(question, gold);
  if (value && ending(reply, 20 + [...value].length).includes(value)) return verdict(true, value);
  const read = letters.find((letter) => /^[a-e]$/i.test(letter ?? "")) ?? plainBox(reply);
  if (read) return verdict(false, read, gold);
  const feedback = `No option was found: end with its letter five times. The right answer is ${quoted(gold)}.`;
  return { score: 0, feedback };
}

/** LiveBench's AIME: the three digits are somewhere in the last 50 characters, if only within a longer number. */
export function gradeAime(reply: string, gold: string): Score {
  const end = ending(reply, 50);
  if (end.includes(gold)) return verdict(true, gold);
  const wanted = `The right answer is ${quoted(gold)}, which must be among them with any leading zeros.`;
  return { score: 0, feedback: `The last 50 characters were read: ${quoted(end)}. ${wanted}` };
}

function optionValue(question: string, letter: string): string | undefined {
  const options = [...question.matchAll(/\\textbf\{\(([A-Z])\) ?\}(.*?)(?=\\qquad|\$|$)/gs)];
  return options.find((option) => option[1] === letter)?.[2].replace(/^[\s~]+|[\s~]+$/g, "");
}

/** The last code points, as Python counts them. */
function ending(text: string, length: number): string {
  return [...text.slice(-2 * length)].slice(-length).join("");
}
