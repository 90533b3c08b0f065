// This module is also in the explorer's bundle, so it must work in a browser.

/** The start of the character, as a reader sees it, that holds this place. */
function boundary(text: string, place: number): number {
  return new Intl.Segmenter("en").segment(text).containing(place)!.index;
}

/** A text, or if it is longer than `most` its start and an ellipsis. No emoji or accented letter is cut in two. */
export function shortened(text: string, most: number): string {
  return text.length <= most ? text : `${text.slice(0, boundary(text, most))}…`;
}

/** The start and the end of a text that is longer than both, each cut between characters. */
export function endsOf(text: string, start: number, end: number): [string, string] {
  return [text.slice(0, boundary(text, start)), text.slice(boundary(text, text.length - end))];
}
