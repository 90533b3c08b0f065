import { targetText } from "../examples/example.ts";
import { checkOptions } from "../text/options.ts";
import { type Metric, quoted, targetOf } from "./metric.ts";
import { unfenced, withEnglishLead } from "./forms.ts";
import { isFormer, replyOf } from "./rules.ts";

/** 1 if the reply chooses the option whose letter is the target. */
export function multipleChoice(options: { letters?: string } = {}): Metric {
  checkOptions("multipleChoice()", options, ["letters"]);
  const { letters = "ABCDEFGHIJ" } = options;
  if (!/^[A-Z]{2,}$/.test(letters)) {
    throw new RangeError(`'letters' must be capitals, such as "ABCD": received ${letters}`);
  }
  return {
    name: "multiple choice",
    settings: { letters },
    score(output, example) {
      const target = targetText(targetOf(example));
      const right = target.replace(/[().\s]/g, "").toUpperCase();
      if (right.length !== 1 || !letters.includes(right)) {
        throw new Error(`The target must be one of the letters ${letters}: received ${quoted(target)}`);
      }
      const chosen = chosenLetter(isFormer() ? output : unwrapped(replyOf(output)), letters);
      if (chosen === right) return { score: 1, feedback: "Right." };
      const fault = chosen
        ? `The reply chose ${chosen}.`
        : 'The reply chose no single option: end with "Answer: <letter>".';
      return { score: 0, feedback: `${fault} The right option is ${right}.` };
    },
  };
}

/** A reply without the marks of LaTeX, JSON, Markdown and quotation that may stand around a letter. */
function unwrapped(reply: string): string {
  return withEnglishLead(unfenced(reply)).replace(/\\[()[\]]|["`_「」]|\\(?:text|math)?(?:bf|rm)?(?=\{)/g, "")
    .replace(/[【]/g, "(").replace(/[】]/g, ")").replace(/(?<!\\boxed)\{([A-Za-z])\}/g, "$1").replace(/^\{|\}$/g, "");
}

/** The last stated answer; else a letter on the last line alone, or opening the reply; else the only "(X)". */
function chosenLetter(reply: string, letters: string): string | undefined {
  const text = reply.replace(/\\(?:text|mathrm|textbf)\b|[*$]/g, "").trim();
  // "A" and "I" are also words, and "B or C" is a hedge.
  const letter =
    `(?![AI] (?!because|since|is\\b|as\\b)[a-z]|I')([${letters}])\\b(?!\\)?,? (?:or|and) \\(?[${letters}]\\b)`;
  const lead = String.raw`(?:[Aa]nswer|ANSWER|[Cc]hoice|[Oo]ption)(?: is:?|\s*:)\s*(?:[Oo]ption )?[(\[]?|\\boxed\{+\(?`;
  const last = (pattern: string, flags = "") => [...text.matchAll(new RegExp(pattern, `g${flags}`))].at(-1)?.[1];
  const bracketed = new Set(text.match(new RegExp(String.raw`(?<=\()[${letters}](?=\))`, "g")));
  const listed = text.match(new RegExp(String.raw`^\(?[${letters}][).:] `, "gm"))?.length ?? 0;
  const stated = last(`(?:${lead})${letter}`) ??
    last(String.raw`(?:^|\n|answer(?: is|:) |option )\(?([${letters}])[).]*$`, "i");
  if (stated) return stated.toUpperCase();
  if (listed > 1 || bracketed.size > 1) return undefined;
  return last(String.raw`^\(?([${letters}])(?:[).:]\s|\n)`) ?? [...bracketed][0];
}
