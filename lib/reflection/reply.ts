import type { Reply } from "../models/model.ts";

/** A prompt, or the reason that there is none. `unfenced` marks a reply that is worth asking for again. */
export type Reading = { prompt: string; failure?: never } | { prompt?: never; failure: string; unfenced?: true };

/** The prompt in a reflector's reply: all from the first opening fence to the last closing one. */
export function readRewrite({ text, finish }: Pick<Reply, "text" | "finish">): Reading {
  if (finish === "length") return { failure: "The reply was cut off by the token limit." };
  if (finish === "refusal") return { failure: "The reflector refused." };
  if (text.trim() === "") return { failure: "The reply was empty." };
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

/** A small block in much longer text, unless that text announces it as the instruction. */
function isAside(before: string, block: string, after: string): boolean {
  const announced = /(new|revised|improved|updated|rewritten|final|here\b).{0,40}(instruction|prompt)/i;
  const outside = before.trim().length + after.trim().length;
  return outside > Math.max(100, 2 * block.length) && !announced.test(before.trim().slice(-200));
}
