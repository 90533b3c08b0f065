// The official grader is Python: its word characters and digits cover all of Unicode, its lengths count code points,
// and its punctuation is ASCII.

const PUNCTUATION = /[!-/:-@[-`{-~]/g;
// The lookbehind tries each run of marks once, which keeps the time linear.
const OUTER_MARKS = /^[ -/:-@[-`{-~]+|(?<![ -/:-@[-`{-~])[ -/:-@[-`{-~]+$/g;

/** The pieces between whitespace. */
export function words(text: string): string[] {
  return text.match(/\S+/g) ?? [];
}

/** A text with its punctuation deleted. */
export function bare(text: string): string {
  return text.replace(PUNCTUATION, "");
}

/** The words in lower case, with their punctuation deleted. */
export function bareWords(text: string): string[] {
  return words(bare(text).toLowerCase());
}

/** A text without punctuation or spaces at either end. */
export function stripped(text: string): string {
  return text.replace(OUTER_MARKS, "");
}

/** The same, in lower case. */
export function trimmed(text: string): string {
  return stripped(text).toLowerCase();
}

/** The runs of letters, digits and underscores. */
export function wordRuns(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/** The runs of digits. */
export function digitRuns(text: string): string[] {
  return text.match(/\p{Nd}+/gu) ?? [];
}

/** Whether a word occurs other than inside a longer one, in any case. */
export function hasWord(text: string, word: string): boolean {
  const literal = word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  return new RegExp(`(?<![\\p{L}\\p{N}_])${literal}(?![\\p{L}\\p{N}_])`, "iu").test(text);
}

/** How often a part occurs, without overlaps. */
export function occurrences(text: string, part: string): number {
  return text.split(part).length - 1;
}

/** The number of code points. */
export function length(text: string): number {
  return [...text].length;
}

/** The first code point, in lower case. */
export function initial([first = ""]: string): string {
  return first.toLowerCase();
}

/** A text without accents, or anything else beyond ASCII. */
export function folded(text: string): string {
  return text.normalize("NFKD").replace(/\P{ASCII}/gu, "");
}
