import type { TextId } from "./browser/data.ts";
import { remembered } from "./remembered.ts";

/** Holds each text once, and each line once: prompts and the reflector's messages repeat most of theirs. */
export class TextPool {
  readonly lines: string[] = [];
  readonly texts: number[][] = [];
  /** The characters held, and one for each use of a line. */
  size = 0;
  readonly #lines = new Map<string, number>();
  readonly #texts = new Map<string, TextId>();

  constructor() {
    this.add(""); // Text 0 is the empty one.
  }

  add(text: string): TextId {
    return remembered(this.#texts, text, () => this.texts.push(text.split("\n").map((line) => this.#line(line))) - 1);
  }

  /** Adds an input or a reply. A very long one loses its middle, since an answer tends to come last. */
  clipped(text: string = ""): TextId {
    if (text.length <= LONGEST) return this.add(text);
    const gap = `\n[… ${(text.length - LONGEST).toLocaleString("en")} characters left out …]\n`;
    return this.add(text.slice(0, LONGEST / 2) + gap + text.slice(-LONGEST / 2));
  }

  #line(line: string): number {
    this.size++;
    return remembered(this.#lines, line, () => {
      this.size += line.length;
      return this.lines.push(line) - 1;
    });
  }
}

const LONGEST = 6000;
