import { placeholders } from "../program/placeholders.ts";
import { wordCount } from "../text/words.ts";

/** What every message to the reflector is about. */
export interface Brief {
  description?: string;
  prompt: string;
  /** Those that a rewrite must keep. */
  placeholders: readonly string[];
  maxWords?: number;
}

/** Why a prompt may not be used, if there is a reason. Braces matter only where the seed is a template. */
export function objection(prompt: string, brief: Omit<Brief, "description">): string | undefined {
  const kept = placeholders(prompt);
  const allowed = [...brief.placeholders, ...placeholders(brief.prompt)];
  const dropped = brief.placeholders.find((name) => !kept.includes(name));
  if (dropped) return `It drops the placeholder {${dropped}}.`;
  const invented = brief.placeholders.length > 0 && kept.find((name) => !allowed.includes(name));
  if (invented) return `It invents the placeholder {${invented}}.`;
  const words = wordCount(prompt);
  if (words > (brief.maxWords ?? Infinity)) return `It has ${words} words, and the cap is ${brief.maxWords}.`;
}
