import { type Example, inputText, isConversation } from "../examples/example.ts";

/** A name in braces, unless they belong to LaTeX, as in \boxed{answer} or x^{n}, or are doubled. */
const PLACEHOLDER = /(?<![\^_{}]|\\[a-zA-Z]{0,20})\{(\p{L}[\p{L}\p{N}_ -]{0,60})\}/gu;

/** The distinct names that stand in braces in a text. */
export function placeholders(text: string): string[] {
  return [...new Set([...text.matchAll(PLACEHOLDER)].map((match) => match[1]))];
}

/** What fills placeholders: an example's input, and the outputs of other nodes. */
export interface NodeInput extends Pick<Example, "input" | "column"> {
  outputs?: Readonly<Record<string, string>>;
}

/**
 * What each placeholder stands for. `{input}` is the whole input, unless a field has that name. An output takes the
 * place of a field of its name.
 */
export function fields({ input, column, outputs = {} }: NodeInput): Map<string, string> {
  const whole = typeof input === "string" || isConversation(input);
  const named = typeof input === "string" ? { [column ?? "input"]: input } : isConversation(input) ? {} : input;
  const kept = Object.entries(named).filter(([name]) => !Object.hasOwn(outputs, name));
  return new Map([["input", inputText(whole ? input : Object.fromEntries(kept))], ...kept, ...Object.entries(outputs)]);
}

/** Fills in the placeholders that have a value. Braces in the values stay text. */
export function fill(template: string, values: ReadonlyMap<string, string>): string {
  return template.replace(PLACEHOLDER, (whole, name: string) => values.get(name) ?? whole);
}
