import { isRecord, structureIn } from "./json.ts";

/** The steps of a path such as "choices[0].message.content". */
export function stepsOf(path: string): string[] {
  return path.replace(/\[\]/g, "[*]").split(/[.[\]]+/).filter(Boolean);
}

/**
 * What stands at a path inside a value, or inside the JSON that a text spells. A number picks an item of a list, from
 * the end if it is negative. A star takes every item, and so does a name.
 */
export function valueAt(value: unknown, [step, ...rest]: readonly string[]): unknown {
  if (step === undefined) return value;
  const whole = structureIn(value) ?? value;
  if (isRecord(whole)) return Object.hasOwn(whole, step) ? valueAt(whole[step], rest) : undefined;
  if (!Array.isArray(whole)) return undefined;
  if (/^-?\d+$/.test(step)) return valueAt(whole.at(Number(step)), rest);
  const found = whole.map((item) => valueAt(item, step === "*" ? rest : [step, ...rest]))
    .filter((item) => item !== undefined);
  return found.length > 0 || whole.length === 0 ? found : undefined;
}

/** The longest of some names that a path begins with, and the steps that follow it. */
export function startOf(path: string, isName: (name: string) => boolean): [name: string, steps: string[]] | undefined {
  const ends = [path.length, ...[...path.matchAll(/[.[]/g)].map(({ index }) => index).reverse()];
  const end = ends.find((end) => end > 0 && isName(path.slice(0, end)));
  return end === undefined ? undefined : [path.slice(0, end), stepsOf(path.slice(end))];
}
