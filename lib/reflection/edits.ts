// A reply of edits, by which a long prompt is improved in a few lines, and the rest stays as its author wrote it.
import { placeholders } from "../program/placeholders.ts";
import { type Span, spansOf } from "../text/spans.ts";
import { type Brief, lostSpan } from "./brief.ts";
import { ECHOED, withoutEcho } from "./echo.ts";

const BLANKS: Record<string, string> = {
  ADD: "a new passage",
  REPLACE: "words copied exactly from the instruction",
  WITH: "the words to stand in their place",
  DELETE: "words copied exactly from the instruction",
};

/** How the reflector is told to write them. */
export const EDIT_FORM: string = Object.entries(BLANKS).map(([keyword, blank]) => `${keyword}: ${blank}`).join("\n");

const KEYWORD = /^[ \t]*(?:[-*] |\d+[.)] )?(ADD|REPLACE|WITH|DELETE):/m;

/** Whether a reflector's block is made of edits. */
export function isEdits(block: string): boolean {
  return block.split(KEYWORD)[0].trim() === "";
}

/** A prompt after some edits, and why each of the others was not made. */
export interface EditedPrompt {
  prompt: string;
  refused: string[];
}

/** Makes the edits in a reflector's block. A block that does not begin with one is the whole new prompt. */
export function applyEditBlock(brief: Pick<Brief, "prompt" | "placeholders" | "kept">, block: string): EditedPrompt {
  const [, ...parts] = block.split(KEYWORD);
  if (!isEdits(block)) return { prompt: block, refused: [] };
  const edits = parts.flatMap((keyword, i) => i % 2 === 0 ? [editOf(keyword, parts[i + 1].trim())] : []);
  const refused: string[] = [];
  let { prompt } = brief;
  for (const [i, { keyword, text, isEcho }] of edits.entries()) {
    if (keyword === "WITH" && edits[i - 1]?.keyword === "REPLACE") continue;
    const refuse = (reason: string) => refused.push(`Edit ${i + 1} (${keyword}): ${reason}`);
    const found = placesOf(text, prompt);
    const changed = () => replaced(prompt, found[0], keyword === "REPLACE" ? edits[i + 1].text : "");
    if (isEcho) refuse(ECHOED);
    else if (text === "") refuse("It is empty.");
    else if (keyword === "WITH") refuse("No REPLACE comes before it.");
    else if (keyword === "REPLACE" && edits[i + 1]?.keyword !== "WITH") refuse("No WITH follows it.");
    else if (keyword === "REPLACE" && edits[i + 1].isEcho) refuse("Its WITH only repeats the form.");
    else if (keyword === "ADD" && found.length > 0) refuse("The instruction says that already.");
    else if (keyword === "ADD") prompt = withAddition({ ...brief, prompt }, text);
    else if (found.length !== 1) refuse(`Those words are in the instruction ${found.length} times.`);
    else if (lostSpan(changed(), { ...brief, prompt })) refuse("Those words must stay as they are.");
    else prompt = changed();
  }
  return { prompt: prompt.trim(), refused };
}

function editOf(keyword: string, written: string): { keyword: string; text: string; isEcho: boolean } {
  const text = withoutEcho(written, BLANKS[keyword]);
  return { keyword, text, isEcho: text === "" && written !== "" };
}

/** A prompt that has this few characters after its input ends with that input, and with a cue for the reply. */
const CUE = 200;

/** A passage goes at the end; or in a template that ends with the input, before the paragraphs where that is filled in. */
export function withAddition(brief: Pick<Brief, "prompt" | "placeholders" | "kept">, passage: string): string {
  const { prompt } = brief;
  const paragraphs = prompt.split("\n\n");
  const hasInput = (text: string) => placeholders(text).some((name) => brief.placeholders.includes(name));
  const last = paragraphs.findLastIndex(hasInput);
  const at = paragraphs.findLastIndex((text, i) => i < last && !hasInput(text)) + 1;
  const isAtEnd = last >= 0 && paragraphs.slice(last + 1).join("").length <= CUE &&
    !/^#/.test(paragraphs[last + 1] ?? "");
  const before = paragraphs.toSpliced(at, 0, passage).join("\n\n");
  if (isAtEnd && !lostSpan(before, brief)) return before;
  return `${prompt}\n${passage}`;
}

/** Where some words stand in a text. A model may put quotation marks around them. */
function placesOf(words: string, text: string): Span[] {
  const found = spansOf(words, text);
  const [, inner] = words.match(/^["“]([^]+)["”]$/) ?? [];
  return found.length === 0 && inner ? placesOf(inner, text) : found;
}

/** A deleted passage takes the space before it along, and its list marker if it was the whole item. */
function replaced(text: string, { start, end }: Span, fresh: string): string {
  const before = text.slice(0, start);
  const after = text.slice(end);
  if (fresh !== "") return before + fresh + after;
  const endsLine = /^[ \t\r]*(\n|$)/.test(after);
  const lineStart = /(^|\r?\n)[ \t]*(?:[-*•] |\d+[.)] )?$/;
  if (!lineStart.test(before)) return before.trimEnd() + after;
  return endsLine ? before.replace(lineStart, "") + after : before + after.trimStart();
}
