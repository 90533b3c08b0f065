import type { Journal } from "../store/journal.ts";
import { checkOptions } from "../text/options.ts";

/** What a note is about. */
export interface NoteOptions {
  /** The id of a training or calibration example. */
  example?: string | number;
}

/** Every note goes into every request to the reflector, so together they may have only so many characters. */
const ROOM = 10_000;

/** Stores a note, unless the journal has it. The caller holds the lock. */
export function addNote(journal: Journal, given: string, options: NoteOptions): void {
  checkOptions("note()", options, ["example"]);
  const { header: { data }, history, notes } = journal;
  const text = typeof given === "string" ? given.trim() : "";
  if (text === "") throw new TypeError(`note() needs a text: received ${JSON.stringify(given)}`);
  const example = options.example === undefined ? undefined : String(options.example);
  const isIt = ({ id }: { id: string }) => id === example;
  if (example !== undefined && ![...data.train, ...data.calibration].some(isIt)) {
    throw new RangeError(
      data.test.some(isIt)
        ? `Example ${example} is in the test set, which the reflector must not see. Write a general note.`
        : `The run has no training or calibration example ${example}.`,
    );
  }
  if (notes.some((note) => note.text === text && note.example === example)) return;
  if (notes.reduce((length, note) => length + note.text.length, text.length) > ROOM) {
    throw new RangeError(`A run's notes may have ${ROOM.toLocaleString("en")} characters in all.`);
  }
  journal.append({ kind: "note", iteration: history.iterations, text, example });
}
