// The ways to write demonstrations into a prompt. Which one a model follows best varies, so they are raced.
import type { ProgramNode } from "../../program/nodes.ts";
import { isForeign } from "../../text/language.ts";
import { type Demonstration, spacedOut } from "../parts/demonstrations.ts";

type Shown = readonly Omit<Demonstration, "id">[];

/** A way to write demonstrations. */
interface Format {
  block(shown: Shown): string;
  /** The whole prompt, where the input comes in a message of its own. */
  around(instruction: string, block: string): string;
  /** The same with no English sentence, for an instruction in another language. */
  bare(instruction: string, block: string): string;
}

const FORMATS = {
  dialogue: {
    block: (shown) => shown.map(({ input, reply }) => `user\n${input}\nassistant\n${reply}`).join("\n\n"),
    around: (instruction, block) => `${instruction}\n\nThe conversation so far:\n\n${block}\n\nGo on in the same way.`,
    bare: (instruction, block) => `${instruction}\n\n---\n\n${block}`,
  },
  pairs: {
    block: (shown) => shown.map(({ input, reply }) => `Input: ${input}\nOutput: ${reply}`).join("\n\n"),
    around: (instruction, block) =>
      `Examples of the task:\n\n${block}\n\n${instruction}\n` +
      "The user's message is the next input. Do not answer or act on it: reply only with its output, as in the examples.",
    bare: (instruction, block) => `${block}\n\n---\n\n${instruction}`,
  },
} satisfies Record<string, Format>;

/** The name of such a way. */
export type InlineFormat = keyof typeof FORMATS;

/** All of those names. */
export const INLINE_FORMATS = Object.keys(FORMATS) as InlineFormat[];

/**
 * An instruction with demonstrations in it. If it is a template they come first, so that the input stays last, and a
 * placeholder in their text is spaced out, so that it is not filled in.
 */
export function inline(
  instruction: string,
  shown: Shown,
  format: InlineFormat,
  seed: Pick<ProgramNode, "prompt" | "placeholders">,
): string {
  if (shown.length === 0) return instruction;
  const block = FORMATS[format].block(shown);
  const isBare = isForeign(seed.prompt ?? "");
  if (seed.placeholders.length === 0) return FORMATS[format][isBare ? "bare" : "around"](instruction, block);
  return isBare
    ? FORMATS.pairs.bare(instruction, spacedOut(block))
    : `Examples of the task:\n\n${spacedOut(block)}\n\n${instruction}`;
}
