import { z } from "zod";
import { inputText, type Splits } from "../examples/example.ts";
import { quoted } from "../metrics/metric.ts";
import type { Message } from "../models/model.ts";

/** Checks a note. */
export const noteSchema = z.object({
  kind: z.literal("note"),
  /** The iterations that had been made. The reflector reads it from the next. */
  iteration: z.int().nonnegative(),
  text: z.string(),
  /** The id of the example that it is about, if any. */
  example: z.string().optional(),
});

/** Something that the user has told the reflector. */
export type Note = z.infer<typeof noteSchema>;

/** The notes that an iteration reads, as a paragraph. */
export function notesText(
  notes: readonly Note[],
  iteration: number,
  { train, calibration }: Splits,
): string | undefined {
  const lines = notes.filter((note) => note.iteration < iteration).map(({ text, example }) => {
    const about = [...train, ...calibration].find(({ id }) => id === example);
    return `- ${about ? `On the input ${quoted(inputText(about.input))}: ` : ""}${text}`;
  });
  const heading = "The owner of this task has left these notes. They outrank your own view, so act on them:";
  return lines.length > 0 ? [heading, ...lines].join("\n") : undefined;
}

/** The notes open the last message, so that what it asks for still comes last. */
export function withNotes(messages: Message[], notes?: string): Message[] {
  const last = messages.at(-1)!;
  return notes ? messages.with(-1, { ...last, content: `${notes}\n\n${last.content}` }) : messages;
}
