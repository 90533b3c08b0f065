import { words } from "./text.ts";

// Short rules in place of the official grader's trained models and dictionaries: NLTK's Punkt, Treebank tokenizer
// and tagger, and syllapy.

const TITLES = new Set(words("mr mrs ms messrs dr prof gen sen rep col lt maj adm st vs v"));
const ABBREVIATIONS = new Set(words(`
  jr sr inc co corp ltd bros ft ave a.m p.m u.s u.s.a u.k u.n d.c n.y l.a ph.d jan feb aug sep sept oct nov dec
`));
const OPENERS = /^(?:The|In|It|He|But|However|This|These|They|There|If|When|While|Although|Some|Many|Most)\b/;

/** A mark that may end a sentence, with the quotes and brackets that close after it. */
const ENDING = /[.?!](?:["')\]}”’]{1,9}(?=\s|--|$)|(?=[\s"'()[\]{}*:;@]))/g;

/** Splits as Punkt does: a line break alone ends no sentence, and a list's "1." is one. */
export function sentences(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  for (const { 0: ending, index } of text.matchAll(ENDING)) {
    const word = text.slice(Math.max(0, index - 20), index).split(/[\s"()[\]{}*:;@]/).at(-1)!;
    if (ending[0] === "." && !isFullStop(word, text.slice(index + 1, index + 40).trimStart())) continue;
    found.push(text.slice(start, start = index + ending.length));
  }
  return [...found, text.slice(start)].map((sentence) => sentence.trim()).filter(Boolean);
}

function isFullStop(word: string, next: string): boolean {
  if (TITLES.has(word.toLowerCase())) return false;
  if (word.endsWith(".") || ABBREVIATIONS.has(word.toLowerCase())) return OPENERS.test(next);
  if (/^\p{L}$/u.test(word)) return OPENERS.test(next) || !/^[\p{L};:,.!?]/u.test(next);
  if (/^-?\d[\d,.-]*$/.test(word)) return !/^[\p{Ll};:,.!?]/u.test(next);
  return true;
}

const SEPARATE = /\.{2,}|--|[;@#$%&?!*()[\]{}<>"`«»“”‘’„–—]|(?<!\S)'|[:,](?!\d)|\.(?=["')\]}»”’]{0,9}$)/g;
const CLITIC = /(?<=[^\s'])(?:n't|'(?:s|m|d|ll|re|ve)?)(?!\S)|(?<=\bcan)not\b/gi;

/** Treebank tokens: most marks stand alone, a hyphen joins, and "isn't" is "is" and "n't". */
export function tokens(text: string): string[] {
  return sentences(text).flatMap((sentence) => words(sentence.replace(SEPARATE, " $& ").replace(CLITIC, " $&")));
}

/** Counts a lower-case word's groups of vowels, less a silent final e. */
export function syllables(word: string): number {
  if (/\d/.test(word)) return 0; // As in syllapy.
  const silent = word.endsWith("e") && !/[^aeiouy]le$/.test(word);
  return Math.max(1, (word.match(/[aeiouy]+/g)?.length ?? 0) - Number(silent));
}

/** Whether the first token is a verb, of any form. */
export async function startsWithVerb(text: string): Promise<boolean> {
  // The opening words are context enough, and keep the tagger's time bounded.
  const opening = tokens(text.trimStart().slice(0, 200));
  if (!/^\p{L}/u.test(opening[0])) return false;
  const { default: tag } = await import("compromise/two");
  const first = tag(opening.join(" ")).terms().first();
  return first.has("#Verb") && !first.has("#Modal");
}
