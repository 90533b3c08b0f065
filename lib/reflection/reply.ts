import type { Reply } from "../models/model.ts";
import { structureIn } from "../text/json.ts";
import { likeness } from "../text/words.ts";
import { isEdits } from "./edits.ts";
import { blocksOf, type FencedBlock } from "./fences.ts";

/** A prompt, or the reason that there is none. `unfenced` marks a reply that is worth asking for again. */
export type ReadRewrite =
  | { prompt: string; failure?: never }
  | { prompt?: never; failure: string; unfenced?: true; several?: true };

const ANNOUNCED = /(new|revised|improved|updated|rewritten|final|here\b).{0,40}(instruction|prompt)/i;

/** The prompt in a reflector's reply: the block that is the new `parent`, with any fences of its own inside it. */
export function readRewrite({ text, finish }: Pick<Reply, "text" | "finish">, parent: string = ""): ReadRewrite {
  if (finish === "length") return { failure: "The reply was cut off by the token limit." };
  if (finish === "refusal") return { failure: "The reflector refused." };
  if (text.trim() === "") return { failure: "The reply was empty." };
  const blocks = blocksOf(text, parent);
  if (blocks.length > 1) return chooseAmong(blocks, parent);
  // A fence that starts a line is preferred, since a preamble or a sign-off may mention one.
  const open = /^ {0,3}`{3,}/m.exec(text) ?? /`{3,}/.exec(text);
  const start = open ? open.index + open[0].length : text.length;
  const close = [...text.slice(start).matchAll(/(?<!`)`{3,}[ \t\r]*$/gm)].at(-1) ??
    /`{3,}(?![^]*```)/.exec(text.slice(start));
  if (!open || !close) return { failure: "The reply had no fenced block.", unfenced: true };
  const block = text.slice(start, start + close.index);
  const prompt = block.replace(/^[ \t]*[\w+-]*[ \t\r]*\n/, "").trim();
  if (prompt === "") return { failure: "The fenced block was empty." };
  if (isAside(text.slice(0, open.index), prompt, text.slice(start + close.index + close[0].length))) {
    return { failure: "The fenced block was only an example inside an unfenced instruction.", unfenced: true };
  }
  return { prompt };
}

/** Passes over the blocks that only quote the parent or show data. Of the others, one must stand out. */
function chooseAmong(blocks: readonly FencedBlock[], parent: string): ReadRewrite {
  const edits = blocks.filter(({ text }) => text && isEdits(text));
  if (edits.length > 0) return { prompt: edits.map(({ text }) => text).join("\n") };
  const fresh = blocks.filter(({ text }) => !parent.includes(text) && !structureIn(text));
  const announced = fresh.filter(({ lead }) => ANNOUNCED.test(lead) && !/\b(old|original|current)\b/i.test(lead));
  const alike = fresh.filter(({ text }) => likeness(text, parent) >= 0.3);
  const [only] = [fresh, announced, alike].find(({ length }) => length === 1) ?? [];
  if (only) return { prompt: only.text };
  const failure = `The reply had ${blocks.length} fenced blocks, and none was plainly the instruction.`;
  return { failure, unfenced: true, several: true };
}

/** A small block in much longer text, unless that text announces it as the instruction. */
function isAside(before: string, block: string, after: string): boolean {
  const outside = before.trim().length + after.trim().length;
  return outside > Math.max(100, 2 * block.length) && !ANNOUNCED.test(before.trim().slice(-200));
}
