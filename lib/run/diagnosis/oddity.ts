import { shortened } from "../../text/cut.ts";

/** Something that is likely to waste a search, or to mislead. */
export interface Oddity {
  kind:
    | "unfilled"
    | "unsent"
    | "unused"
    | "own judge"
    | "over the cap"
    | "conflicts"
    | "unseen labels"
    | "rare label"
    | "lists"
    | "small test"
    | "format"
    | "cut off"
    | "unanswered"
    | "nearly perfect";
  /** What was found, with an example. */
  message: string;
  /** What mends it, with the flag. */
  remedy: string;
  /** The id of that example. */
  example?: string;
}

/** An oddity as one notice. */
export function inWords({ message, remedy }: Oddity): string {
  return `${message} ${remedy}`;
}

/** Some texts in quotes, each cut short, and how many more there are. */
export function listed(texts: readonly string[], most: number = 3): string {
  const shown = texts.slice(0, most).map((text) => JSON.stringify(shortened(text, 100)));
  return shown.join(", ") + (texts.length > most ? ` and ${texts.length - most} more` : "");
}
