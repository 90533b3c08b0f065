// A judge's question and its answer, where that is more than right or wrong.
import { plainMarks } from "./forms.ts";
import { replyOf } from "./rules.ts";

/** What a judge is asked for: a grade for each name, from 1 to `scale`, or else CORRECT or INCORRECT. */
export interface Grading {
  names: readonly string[];
  scale?: number;
}

/** The lines that a judge must end with. */
export function ending({ names, scale }: Grading): string {
  const grade = scale ? `a whole number from 1, the worst, to ${scale}, the best` : "CORRECT or INCORRECT";
  const lines = names.map((name) => `${name}: …`).join("\n");
  return `End with ${names.length > 1 ? "these lines, each" : "this line,"} with ${grade}:\n${lines}`;
}

/** The last grade that a reply gives for each name, from 0 to 1; or nothing, if one is missing or off the scale. */
export function readGrades(reply: string, { names, scale }: Grading): Record<string, number> | undefined {
  const plain = (text: string) => plainMarks(text).replace(/[*"`]/g, "").toLowerCase();
  const text = plain(replyOf(reply));
  const grade = scale ? String.raw`\d+(?:\.\d+)?(?![\d.]*\s*(?:-|to|or)\s*\d)` : String.raw`(?:in)?correct\b(?! or\b)`;
  const grades = names.map((name) => {
    const literal = plain(name).replace(/[^\p{L}\p{N}]/gu, (mark) => `\\u{${mark.codePointAt(0)!.toString(16)}}`);
    const pattern = RegExp(
      String.raw`(?:^|[.;,] )[^\p{L}\n]*${literal}\s*:\s*(${grade})(?:\s*(?:/|out of)\s*(\d+))?`,
      "gmu",
    );
    const [, given, outOf = scale] = [...text.matchAll(pattern)].at(-1) ?? [];
    return [
      name,
      given === undefined || Number(outOf ?? 0) !== (scale ?? 0) ? undefined : gradeOf(given, scale),
    ] as const;
  });
  return grades.every(([, value]) => value !== undefined)
    ? Object.fromEntries(grades) as Record<string, number>
    : undefined;
}

/** A grade as a score: a number from 1 to `scale`, or with no scale from 0 to 1, or a word for passing or failing. */
export function gradeOf(grade: unknown, scale?: number): number | undefined {
  const text = String(grade).trim();
  if (/^(true|yes|y|pass(ed)?|correct|right|good|ok)$/i.test(text)) return 1;
  if (/^(false|no|n|fail(ed)?|incorrect|wrong|bad)$/i.test(text)) return 0;
  const score = scale ? (Number(text) - 1) / (scale - 1) : Number(text);
  return text !== "" && score >= 0 && score <= 1 ? score : undefined;
}
