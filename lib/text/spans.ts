/** A stretch of a text. */
export interface Span {
  start: number;
  end: number;
}

/** Where some words stand in a text, however the lines are broken. */
export function spansOf(words: string, text: string): Span[] {
  const literal = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const found = text.matchAll(RegExp(literal.replace(/\s+/g, "\\s+"), "g"));
  return [...found].map(({ 0: match, index }) => ({ start: index, end: index + match.length }));
}

/** Whether two spans share a character. */
export function overlaps(one: Span, other: Span): boolean {
  return one.start < other.end && other.start < one.end;
}

/** A text with another in the place of a span. */
export function spliced(text: string, { start, end }: Span, fresh: string): string {
  return text.slice(0, start) + fresh + text.slice(end);
}
