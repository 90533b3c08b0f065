/** A word in lower case, and where it stands. */
export interface Word {
  word: string;
  start: number;
  end: number;
}

/** A letter of a script that has no spaces between its words. */
export const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

const segmenter = new Intl.Segmenter("en", { granularity: "word" });

/** The runs of letters and digits in a text. In a script without spaces, a dictionary cuts them into words. */
export function wordsOf(text: string): Word[] {
  const unspaced = UNSPACED.test(text);
  return [...text.matchAll(/[\p{L}\p{N}]+/gu)].flatMap(({ 0: run, index: at }) =>
    (unspaced && UNSPACED.test(run) ? [...segmenter.segment(run)] : [{ segment: run, index: 0 }]).map((part) => {
      const start = at + part.index;
      return { word: part.segment.toLowerCase(), start, end: start + part.segment.length };
    })
  );
}

/** Whether a text has these words in a row, whatever the case and punctuation. */
export function phraseFinder(text: string): (phrase: string) => boolean {
  const plain = (text: string) => ` ${wordsOf(text).map(({ word }) => word).join(" ")} `;
  const whole = plain(text);
  return (phrase) => whole.includes(plain(phrase));
}

/** The length of a prompt: the stretches between its spaces, or a dictionary's words in a script that has none. */
export function wordCount(text: string): number {
  const stretches = text.split(/\s+/).filter(Boolean);
  return stretches.reduce((count, stretch) => count + (UNSPACED.test(stretch) ? wordsOf(stretch).length : 1), 0);
}

/** The share of their distinct words that two texts have in common, from 0 to 1. */
export function likeness(one: string, other: string): number {
  const [first, second] = [one, other].map((text) => new Set(wordsOf(text).map(({ word }) => word)));
  return 2 * first.intersection(second).size / (first.size + second.size || 1);
}
