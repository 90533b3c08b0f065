import type { TextId } from "./browser/data.ts";
import { endsOf } from "../text/cut.ts";

/** The most characters that are kept of an input or a reply. */
const LONGEST = 6000;

/** Holds each text once, and each line once: prompts and the reflector's messages repeat most of theirs. */
export class TextPool {
  readonly lines: string[] = [];
  readonly texts: number[][] = [];
  /** The characters held, and one for each use of a line. */
  size = 0;
  readonly #lineIds = new Map<string, number>();
  readonly #textIds = new Map<string, TextId>();

  constructor() {
    this.add(""); // Text 0 is the empty one.
  }

  add(text: string): TextId {
    if (!this.#textIds.has(text)) {
      this.#textIds.set(text, this.texts.length);
      this.texts.push(text.split("\n").map((line) => this.#addLine(line)));
    }
    return this.#textIds.get(text)!;
  }

  /** Adds an input or a reply. A very long one loses its middle, since an answer tends to come last. */
  addClipped(text: string = ""): TextId {
    if (text.length <= LONGEST) return this.add(text);
    const [start, end] = endsOf(text, LONGEST / 2, LONGEST / 2);
    const lost = text.length - start.length - end.length;
    return this.add(`${start}\n[… ${lost.toLocaleString("en")} characters left out …]\n${end}`);
  }

  #addLine(line: string): number {
    this.size++;
    if (!this.#lineIds.has(line)) {
      this.#lineIds.set(line, this.lines.length);
      this.lines.push(line);
      this.size += line.length;
    }
    return this.#lineIds.get(line)!;
  }
}
