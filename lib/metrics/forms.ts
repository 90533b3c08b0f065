// The differences between two texts that a metric forgives.
import { UNSPACED } from "../text/words.ts";
import { isFormer } from "./rules.ts";

/** With ASCII for the wide and typographic forms of digits, letters and marks, and no invisible characters. */
export function plainMarks(text: string): string {
  if (isFormer()) return text;
  return text.normalize("NFC").replace(/\p{Cf}/gu, "")
    .replace(/[\uFF01-\uFF5E\u00A0\u202F\u3000]/g, (wide) => wide.normalize("NFKC"))
    .replace(/[−‐‑‒–]/g, "-").replace(/[‘’‚]/g, "'").replace(/[“”„]/g, '"')
    .replace(/[。।۔]/g, ".").replace(/[、،]/g, ",").replace(/؛/g, ";")
    .replace(/(?![0-9])\p{Nd}/gu, digitOf);
}

/** Unicode keeps each script's ten digits together, and in order. */
function digitOf(digit: string): string {
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(digit.codePointAt(0)! - before - 1))) before++;
  return String(before % 10);
}

const KEYED =
  /["'](?:final[_ ]?)?(?:answer|choice)["']\s*:\s*(?:["']([^"']*)["']|([^,}\s]+))|<answer>([^<]*)<\/answer>/gi;
const LEADS = [
  /(?:答案|答え|正解|정답)\s*(?:[是为為は은]\s*:?|:)|[选選][择擇]?(?= ?\(?[A-J]\b)/g,
  /(?:réponse|respuesta|resposta|risposta|antwort|antwoord|ответ)(?: (?:est|es|é|è|ist|is)(?= )|\s*:)/giu,
];

/** "Answer:" in place of the same in some other languages, or as a key of JSON or a tag. */
export function withEnglishLead(text: string): string {
  if (isFormer()) return text;
  const unkeyed = plainMarks(text).replace(KEYED, "\nAnswer: $1$2$3\n");
  return LEADS.reduce((rest, lead) => rest.replace(lead, " Answer: "), unkeyed);
}

const NUMBER = /^([+-]?)(0|[1-9]\d{0,2}(?:,\d{3})+|[1-9]\d{0,2}(?: \d{3})+|[1-9]\d*)?(?:\.(\d+))?$/;

/** A number in its shortest spelling, and any other text as it is. Leading zeros make a code, so 007 is not 7. */
export function numberForm(text: string): string {
  const [, sign, whole, fraction] = text.match(NUMBER) ?? [];
  if (whole === undefined && fraction === undefined) return text;
  const size = `${whole?.replace(/[, ]/g, "") ?? 0}.${fraction ?? ""}`.replace(/\.?(?<!0)0*$/, "");
  return sign === "-" && size !== "0" ? `-${size}` : size;
}

/** The text inside a fence that is the whole reply. */
export function unfenced(text: string): string {
  const whole = text.trim();
  const [opening, fence] = whole.match(/^(`{3,}|~{3,})(?:[\w+-]*[ \t\r]*\n)?/) ?? [];
  const isFenced = opening && whole.length >= opening.length + fence.length && whole.endsWith(fence);
  return isFenced ? whole.slice(opening.length, -fence.length).trim() : text;
}

/** The marks that may stand around an answer, by the one that opens. */
const PAIRS = new Map(['""', "''", "``", "**", "__", "«»", "「」", "『』"].map((pair) => [pair[0], pair[1]]));

/**
 * Ignores case, spacing, the spelling of a number, a closing full stop, and a fence, quotes or emphasis around the
 * whole. Signs and symbols count, and so do any marks that are to `stay`.
 */
export function tidy(text: string, stay: string = ""): string {
  if (isFormer()) return formerTidy(text);
  const plain = plainMarks(unfenced(text)).toLowerCase().replace(/\s+/g, " ").trim();
  for (let rest = plain;;) {
    const isPair = rest.length > 2 && PAIRS.get(rest[0]) === rest.at(-1) && !stay.includes(rest[0]);
    const inner = (isPair ? rest.slice(1, -1) : rest.replace(/(?<![. ])[. ]+$/, "")).trim();
    if (inner === rest || inner === "") return numberForm(rest);
    rest = inner;
  }
}

/** What `tidy` was in version 0.1.0, which knew only ASCII's numbers and took off marks that were not paired. */
export function formerTidy(text: string): string {
  const plain = text.normalize("NFC").toLowerCase().replace(/\s+/g, " ").trim();
  return plain.replace(/^["'“‘`* ]+|(?<!["'”’`*. ])["'”’`*. ]+$/g, "") || plain;
}

/** The normal form of SQuAD and HotpotQA: lower case, with no ASCII punctuation and no articles. */
export function squadForm(text: string): string {
  return text.toLowerCase().replace(/[!-/:-@[-`{-~]/g, "")
    .replace(/(?<![\p{L}\p{N}])(a|an|the)(?![\p{L}\p{N}])/gu, " ").replace(/\s+/g, " ").trim();
}

const TOKEN =
  /(?:(?<![\p{L}\p{N}])-)?\d+(?:[.,]\d+)*(?![\p{L}\p{N}])|[\p{L}\p{M}\p{N}]+(?:['.-]\p{L}[\p{L}\p{M}\p{N}]*)*[+#]*/gu;
const UNSPACED_LETTER = RegExp(`${UNSPACED.source}\\p{M}*`, "gu");

/**
 * The words that token F1 counts, with spaces between them. It differs from SQuAD's form in that a number keeps its
 * sign and its point, C# is not C++, and in a script without spaces each letter is a word.
 */
export function wordForm(text: string): string {
  if (isFormer()) return squadForm(text);
  const tokens = plainMarks(text).toLowerCase().replace(UNSPACED_LETTER, " $& ").match(TOKEN) ?? text.split(/\s+/);
  const words = tokens.map((token) => /\p{L}/u.test(token) ? token.replace(/['.-]/g, "") : numberForm(token));
  const telling = words.filter((word) => !["a", "an", "the"].includes(word));
  return (telling.length > 0 ? telling : words).join(" ");
}
