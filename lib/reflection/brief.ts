import { tagsIn } from "../program/kept.ts";
import { placeholders, placeholdersIn } from "../program/placeholders.ts";
import { isForeign, isTranslation } from "../text/language.ts";
import { wordCount } from "../text/words.ts";

/** What every message to the reflector is about. */
export interface Brief {
  description?: string;
  prompt: string;
  /** Those that a rewrite must keep. */
  placeholders: readonly string[];
  /** The spans that it must keep word for word. */
  kept?: readonly string[];
  maxWords?: number;
}

/** Why a prompt may not be used, if there is a reason. Braces matter only where the seed has variables. */
export function objection(prompt: string, brief: Omit<Brief, "description">): string | undefined {
  const { kept = [], maxWords = Infinity } = brief;
  const names = placeholders(prompt);
  const dropped = brief.placeholders.find((name) => !names.includes(name));
  if (dropped) return `It drops the placeholder ${spelled(dropped, brief)}.`;
  const lost = lostSpan(prompt, brief);
  if (lost) return `It does not keep ${outline(lost)} word for word.`;
  const allowed = [...brief.placeholders, ...placeholders(brief.prompt)];
  const hasVariables = brief.placeholders.length > 0 || kept.some((span) => span.startsWith("{{"));
  const invented = hasVariables && names.find((name) => !allowed.includes(name));
  if (invented) return `It invents the placeholder {${invented}}.`;
  const [before, after] = [brief.prompt, prompt].map((text) => tagsIn(text).length);
  if (before > 0 && after > before) return "It adds a template tag.";
  const words = wordCount(prompt);
  // From a prompt that is over the cap, any shorter one is a step towards it.
  if (words > maxWords && words >= wordCount(brief.prompt)) return `It has ${words} words, and the cap is ${maxWords}.`;
}

/** The same for a reflector's whole prompt, which must also be in its parent's language. */
export function rewriteObjection(prompt: string, brief: Brief): string | undefined {
  return objection(prompt, brief) ?? (isTranslation(brief.prompt, prompt) ? "It is in another language." : undefined);
}

/** The first span that a prompt should have kept from its parent, and has not. */
export function lostSpan(prompt: string, brief: Pick<Brief, "prompt" | "kept">): string | undefined {
  return brief.kept?.find((span) => brief.prompt.includes(span) && !prompt.includes(span));
}

/** The placeholders that a rewrite must keep, as the prompt writes them. */
export function placeholderList(brief: Pick<Brief, "prompt" | "placeholders">): string {
  return brief.placeholders.map((name) => spelled(name, brief)).join(", ");
}

/** What a rewrite must leave alone, in sentences: its placeholders, its kept spans and its language. */
export function constraints(brief: Brief): string[] {
  const names = placeholderList(brief);
  const own = names && `It must keep ${names}, where the input is filled in, and add no other placeholder.`;
  return [own, ...otherConstraints(brief)].filter(Boolean);
}

/** The same, but for the placeholders. */
export function otherConstraints(brief: Pick<Brief, "prompt" | "placeholders" | "kept">): string[] {
  const filled = placeholdersIn(brief.prompt).filter(({ name }) => brief.placeholders.includes(name));
  const spans = (brief.kept ?? []).filter((span) => !filled.some(({ text }) => text === span));
  return [
    ...spans.length > 0 ? [`These parts must stay word for word: ${spans.map(outline).join(", ")}.`] : [],
    ...languageDemand(brief),
  ];
}

/** For a prompt that is not in English, that the reply be in its language. */
export function languageDemand({ prompt }: Pick<Brief, "prompt">): string[] {
  if (!isForeign(prompt)) return [];
  const opening = JSON.stringify(prompt.replace(/\s+/g, " ").slice(0, 80).toWellFormed());
  return [`Write in the same language as the instruction, which begins ${opening}, and do not translate it.`];
}

function spelled(name: string, { prompt }: Pick<Brief, "prompt">): string {
  return placeholdersIn(prompt).find((one) => one.name === name)?.text ?? `{${name}}`;
}

/** A span in quotes, or if it is long, its two ends. */
function outline(span: string): string {
  const quote = (text: string) => `"${text.replace(/\s+/g, " ").toWellFormed()}"`;
  return span.length <= 200 ? quote(span) : `all from ${quote(span.slice(0, 60))} to ${quote(span.slice(-60))}`;
}
