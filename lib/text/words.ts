/** A word in lower case, and where it stands. */
export interface Word {
  word: string;
  start: number;
  end: number;
}

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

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

/** The length of a prompt. */
export function wordCount(text: string): number {
  return text.split(/\s+/).filter(Boolean).length;
}
