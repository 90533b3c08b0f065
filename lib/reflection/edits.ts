// A reply of edits, by which a long prompt is improved in a few lines, and the rest stays as its author wrote it.
import { placeholders } from "../program/placeholders.ts";
import type { Brief } from "./brief.ts";

/** How the reflector is told to write them. */
export const EDIT_FORM = `ADD: a new passage
REPLACE: words copied exactly from the instruction
WITH: the words to stand in their place
DELETE: words copied exactly from the instruction`;

const KEYWORD = /^[ \t]*(?:[-*] |\d+[.)] )?(ADD|REPLACE|WITH|DELETE):/m;

/** A prompt after some edits, and why each of the others was not made. */
export interface EditedPrompt {
  prompt: string;
  refused: string[];
}

/** Makes the edits in a reflector's block. A block that does not begin with one is the whole new prompt. */
export function applyEditBlock(brief: Pick<Brief, "prompt" | "placeholders">, block: string): EditedPrompt {
  const [preamble, ...parts] = block.split(KEYWORD);
  if (preamble.trim() !== "") return { prompt: block, refused: [] };
  const edits = parts.flatMap((keyword, i) => i % 2 === 0 ? [{ keyword, text: parts[i + 1].trim() }] : []);
  const refused: string[] = [];
  let { prompt } = brief;
  for (const [i, { keyword, text }] of edits.entries()) {
    if (keyword === "WITH" && edits[i - 1]?.keyword === "REPLACE") continue;
    const refuse = (reason: string) => refused.push(`Edit ${i + 1} (${keyword}): ${reason}`);
    const found = placesOf(text, prompt);
    if (text === "") refuse("It is empty.");
    else if (keyword === "WITH") refuse("No REPLACE comes before it.");
    else if (keyword === "REPLACE" && edits[i + 1]?.keyword !== "WITH") refuse("No WITH follows it.");
    else if (keyword === "ADD" && found.length > 0) refuse("The instruction says that already.");
    else if (keyword === "ADD") prompt = withAddition({ ...brief, prompt }, text);
    else if (found.length !== 1) refuse(`Those words are in the instruction ${found.length} times.`);
    else prompt = replaced(prompt, found[0], keyword === "REPLACE" ? edits[i + 1].text : "");
  }
  return { prompt: prompt.trim(), refused };
}

/** A passage goes at the end; or in a template, before the paragraph where the input is filled in. */
export function withAddition(brief: Pick<Brief, "prompt" | "placeholders">, passage: string): string {
  const paragraphs = brief.prompt.split("\n\n");
  const at = paragraphs.findIndex((text) => placeholders(text).some((name) => brief.placeholders.includes(name)));
  return at < 0 ? `${brief.prompt}\n${passage}` : paragraphs.toSpliced(at, 0, passage).join("\n\n");
}

/** Where some words stand in a text, however the lines are broken. A model may put quotation marks around them. */
function placesOf(words: string, text: string): RegExpExecArray[] {
  const literal = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const found = [...text.matchAll(RegExp(literal.replace(/\s+/g, "\\s+"), "g"))];
  const [, inner] = words.match(/^["“]([^]+)["”]$/) ?? [];
  return found.length === 0 && inner ? placesOf(inner, text) : found;
}

/** A deleted passage takes the space before it along, and its list marker if it was the whole item. */
function replaced(text: string, { 0: old, index }: RegExpExecArray, fresh: string): string {
  const before = text.slice(0, index);
  const after = text.slice(index + old.length);
  if (fresh !== "") return before + fresh + after;
  const endsLine = /^[ \t\r]*(\n|$)/.test(after);
  const lineStart = /(^|\r?\n)[ \t]*(?:[-*•] |\d+[.)] )?$/;
  if (!lineStart.test(before)) return before.trimEnd() + after;
  return endsLine ? before.replace(lineStart, "") + after : before + after.trimStart();
}
