import { type Example, inputText, isConversation, targetText } from "../examples/example.ts";
import { startOf, valueAt } from "../text/paths.ts";

/** A name in braces, unless they belong to LaTeX, as in \boxed{answer} or x^{n}, or are doubled. */
const FORMER = /(?<![\^_{}]|\\[a-zA-Z]{0,20})\{(\p{L}[\p{L}\p{N}_ -]{0,60})\}/gu;

const WORD = String.raw`[\p{L}_][\p{L}\p{M}\p{N}_ -]{0,60}?`;
const NAME = String.raw`${WORD}(?:\.[\p{L}\p{M}\p{N}_-]{1,60}|\[(?:-?\d+|\*)\]){0,8}`;

/** The same with dotted names, or a name in two or three pairs of braces. */
const PLACEHOLDER = RegExp(
  String.raw`(?<![\^{]|\\[a-zA-Z]{0,20})(?:\{\{\{ *(${NAME}) *\}\}\}|\{\{ *(${NAME}) *\}\}|(?<![_}])\{(${NAME})\})`,
  "gu",
);

/** A placeholder, as it is written. */
export interface Placeholder {
  name: string;
  text: string;
}

/** Every placeholder in a text. Under the `former` rules, of version 0.1.0, only {name} is one. */
export function placeholdersIn(text: string, former?: boolean): Placeholder[] {
  return [...text.matchAll(former ? FORMER : PLACEHOLDER)]
    .map(([text, ...names]) => ({ name: names.find(Boolean)!, text }));
}

/** Their distinct names. */
export function placeholders(text: string, former?: boolean): string[] {
  return [...new Set(placeholdersIn(text, former).map(({ name }) => name))];
}

/** Fills in the placeholders that have a value. Braces in the values stay text. */
export function fill(
  template: string,
  valueOf: (name: string, text: string) => string | undefined,
  former?: boolean,
): string {
  const pattern = former ? FORMER : PLACEHOLDER;
  return template.replace(pattern, (whole, ...names: string[]) => valueOf(names.find(Boolean)!, whole) ?? whole);
}

/** What fills placeholders: an example's input, and the outputs of other nodes. */
export interface NodeInput extends Pick<Example, "input" | "column"> {
  outputs?: Readonly<Record<string, string>>;
}

/** Texts by the names that placeholders have for them. */
export type Values = ReadonlyMap<string, string>;

/**
 * What each placeholder stands for. `{input}` is the whole input, unless a field has that name. An output takes the
 * place of a field of its name.
 */
export function valuesOf({ input, column, outputs = {} }: NodeInput): Map<string, string> {
  const whole = typeof input === "string" || isConversation(input);
  const named = typeof input === "string" ? { [column ?? "input"]: input } : isConversation(input) ? {} : input;
  const kept = Object.entries(named).filter(([name]) => !Object.hasOwn(outputs, name));
  return new Map([["input", inputText(whole ? input : Object.fromEntries(kept))], ...kept, ...Object.entries(outputs)]);
}

/**
 * The value that a placeholder takes, and the field that it is from. That is the field of its name; or the only one
 * whose path ends in it, as {text} for "vars.text"; or a part of a field that holds JSON, as {customer.plan}.
 */
export function resolve(name: string, values: Values, former?: boolean): { field: string; text: string } | undefined {
  if (values.has(name)) return { field: name, text: values.get(name)! };
  if (former) return undefined;
  const [field, other] = [...values.keys()].filter((path) => path.endsWith(`.${name}`));
  if (field && !other) return { field, text: values.get(field)! };
  const [root, steps = []] = startOf(name, (start) => values.has(start)) ?? [];
  const part = root && valueAt(values.get(root), steps);
  return root && part !== undefined ? { field: root, text: targetText(part ?? "") } : undefined;
}
