// The spans of a prompt that a search must leave as they are.
import { overlaps, type Span, spansOf } from "../text/spans.ts";
import { placeholders, placeholdersIn } from "./placeholders.ts";
import type { ProgramNode } from "./nodes.ts";

/** A tag or a comment of a template engine, or an expression in double braces, unless those belong to JSON or LaTeX. */
const TAG =
  /\{%[^]{0,300}?%\}|\{#[^]{0,300}?#\}|(?<![\^{]|\\[a-zA-Z]{0,20})\{\{(?=[^{}"':]{0,100}\p{L})[^{}:]{1,300}\}\}/gu;

/** The template tags of a text, in order. */
export function tagsIn(text: string): RegExpExecArray[] {
  return [...text.matchAll(TAG)].filter(([tag]) => placeholdersIn(tag)[0]?.text !== tag);
}

/** Each template block, from its opening tag to the one that ends it, and each tag that stands alone. */
export function blocksIn(prompt: string): string[] {
  const spans: Span[] = [];
  const open: { name: string; start: number }[] = [];
  for (const { 0: tag, index: start } of tagsIn(prompt)) {
    const [, ends, name] = tag.match(/^\{[{%][-~+]?\s*(?:(end|\/)|[#^])?\s*([\w.]*)/) ?? [];
    const opener = ends ? open.findLastIndex((one) => one.name === name) : -1;
    const span = { start: opener < 0 ? start : open.splice(opener)[0].start, end: start + tag.length };
    if (!ends) open.push({ name, start });
    while (spans.length > 0 && spans.at(-1)!.start >= span.start) spans.pop();
    spans.push(span);
  }
  return [...new Set(spans.map(({ start, end }) => prompt.slice(start, end)))];
}

/** The variables of a prompt that nothing fills, as they are written. Several words in single braces are prose. */
export function unfilledIn(prompt: string, filled: readonly string[]): string[] {
  const variables = placeholdersIn(prompt).filter(({ name, text }) => text.startsWith("{{") || !name.includes(" "));
  return [...new Set(variables.filter(({ name }) => !filled.includes(name)).map(({ text }) => text))];
}

/** What belongs to the user's own template engine: its blocks, its variables in double braces, and all unfilled. */
export function templateSpans(prompt: string, filled: readonly string[]): string[] {
  const blocks = blocksIn(prompt);
  const doubled = placeholdersIn(prompt).map(({ text }) => text).filter((text) => text.startsWith("{{"));
  const variables = new Set([...doubled, ...unfilledIn(prompt, filled)]);
  return [...blocks, ...[...variables].filter((text) => !blocks.some((block) => block.includes(text)))];
}

/** The user's own spans as the prompt spells them, since its lines may be broken in other places. */
export function askedSpans(owner: string, prompt: string, keep: readonly string[] = []): string[] {
  return keep.map((text) => {
    if (prompt.includes(text)) return text;
    const [span] = spansOf(text, prompt);
    if (span) return prompt.slice(span.start, span.end);
    throw new Error(`${owner} is to keep ${JSON.stringify(text.slice(0, 200))}, which its prompt does not hold.`);
  });
}

/** Whether a stretch of a node's prompt must stay, as it holds one of its placeholders or any part of a kept span. */
export function mustStay(prompt: string, node: Pick<ProgramNode, "placeholders" | "kept">): (place: Span) => boolean {
  const spans = (node.kept ?? []).flatMap((span) => spansOf(span, prompt));
  return (place) =>
    placeholders(prompt.slice(place.start, place.end)).some((name) => node.placeholders.includes(name)) ||
    spans.some((span) => overlaps(span, place));
}
