// What a user may settle about how a file is read, and what is found out on the way.
import type { Example } from "./example.ts";

/** The choices for a file that can be read in two ways. Left out, each is made from the file, with a notice. */
export interface ReadingChoices {
  /** The sheet of a workbook, by name: by default the first visible one that has the columns. */
  sheet?: string;
  /** Whether a quote at the start of a cell opens a quoted text, or is just a character. */
  quotes?: boolean;
  /** "plain" reads no conversation, assertion or type into a text, and takes a workbook's numbers as they are stored. */
  cells?: "plain" | "smart";
  /** Whether the prompt replaces the system messages that open a conversation, or is sent before them. */
  systemMessages?: "replace" | "keep";
}

/** One reading of a file. */
export class Reading {
  /** What the user should be told. */
  readonly notices: Set<string> = new Set();
  /** Whether version 0.1.0 would have given other examples. */
  isNew = false;
  /** Whether a number or a truth value comes as text, as in CSV. In JSON, "100" is meant to be text. */
  isUntyped = false;

  constructor(readonly wanted: string[], readonly choices: ReadingChoices) {}

  /** Whether texts and numbers are taken for what they show. */
  get isSmart(): boolean {
    return this.choices.cells !== "plain";
  }

  /** Notes that something was read as version 0.1.0 did not, with any word for the user. */
  departs(notice?: string): void {
    this.isNew = true;
    if (notice) this.notices.add(notice);
  }
}

const anew = new WeakSet<Example>();

/** Marks the examples of such a reading, so that a run of that version can go on with the ones that it stored. */
export function markReadAnew(examples: readonly Example[]): void {
  for (const example of examples) anew.add(example);
}

/** Whether an example has that mark. */
export function wasReadAnew(example: Example): boolean {
  return anew.has(example);
}
