import { lastBox, LONGEST_ANSWER } from "./latex.ts";
import { isFormer } from "../rules.ts";

const STATED = /(?:\banswers?\b[* ]{0,3}(?:is\b|are\b|:|=)|^####(?= *[-$\d][^a-z\n]*$))[*: ]*/gim;
const SPAN = /\$\$([^$]+)\$\$|(?<!\\)\$((?:\\\$|[^$\n])+)\$(?!\d)|\\\(([^]+?)\\\)|\\\[([^]+?)\\\]/g;
/** A word of a script that formulas do not use. */
const OTHER_WORD = /(?![\p{sc=Latin}\p{sc=Greek}\p{sc=Common}])\p{L}/u;
const NUMBER = /(?:(?<![\w)])-)?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)(?:\/\d+)?%?/g;
const LEADING = RegExp(String.raw`^(\$[^$]+\$(?!\d)|\\\(.+?\\\)|\\?\$?${NUMBER.source})\**,? *(\(?\p{L}.*)`, "u");

/** The answer in a reply: its last box, else what it last calls the answer, else its last formula or number. */
export function findAnswer(reply: string): string {
  const box = lastBox(reply);
  if (box !== undefined) return box.trim();
  const ending = reply.trim().slice(-4 * LONGEST_ANSWER);
  const stated = [...ending.matchAll(STATED)].at(-1);
  if (!stated) return isProse(ending) || ending.includes("\n") ? lastFormula(ending) : bare(ending);
  const rest = ending.slice(stated.index + stated[0].length).trim();
  const sentence = rest.match(/^(?:\$\$[^$]+\$\$|\\\[[^]+?\\\])/)?.[0] ??
    rest.split(/\n|\.\*{0,2} +(?=[A-Z])|,? (?:because|since|which|as) /)[0];
  return isProse(sentence) ? leadingValue(sentence) ?? lastFormula(sentence) : bare(sentence);
}

/** The value that opens a stated answer, as in "72 clips over 2 months", unless the sentence goes on to work with it. */
function leadingValue(sentence: string): string | undefined {
  if (isFormer()) return undefined;
  const [, value, rest] = sentence.match(LEADING) ?? [];
  return value && !/=|\b(or|and|is|equals|gives|makes|plus|minus|times|divided)\b/i.test(rest)
    ? bare(value)
    : undefined;
}

/** Whether there are words outside the formulas, besides a unit at the end and the links of a list. */
function isProse(text: string): boolean {
  const words = text.replace(SPAN, "0").replace(/\\[a-z]+(\{[^{}]*\})?/gi, "0")
    .replace(/\b(and|or|pi|sqrt|sin|cos|tan|log|ln|exp)\b/g, "0").replace(/(?<=\d) [a-z]+( [a-z]+)?\W{0,3}$/i, "");
  return /\b([a-z]{3,}|is|so|it|we):?\s/i.test(words) || (!isFormer() && /\d/.test(text) && OTHER_WORD.test(words));
}

function lastFormula(text: string): string {
  const span = [...text.matchAll(SPAN)].at(-1);
  const after = span ? text.slice(span.index + span[0].length) : text;
  return after.match(NUMBER)?.at(-1) ?? bare(span?.[0] ?? text.slice(text.lastIndexOf("\n") + 1));
}

function bare(text: string): string {
  return text.replace(SPAN, (_, ...groups) => groups.slice(0, 4).join("")).replace(
    /^[\s*`]+|(?<![\s*`.])[\s*`.]+$/g,
    "",
  );
}
