import type { z } from "zod";

/** Makes a list of names fail to compile if it lacks one of the options' own. */
type Complete<Options, Names> = keyof Options extends Names ? unknown : { missing: Exclude<keyof Options, Names> };

/**
 * Refuses an option that a function does not have, since a misspelt one would be dropped without a word. `owner` names
 * the function, as in "endpoint()". An option that is set to undefined counts as not given.
 */
export function checkOptions<Options extends object, const Name extends string>(
  owner: string,
  options: Options,
  names: readonly Name[] & Complete<Options, Name>,
): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`${owner} takes its options as an object: received ${JSON.stringify(options) ?? options}`);
  }
  const known: readonly string[] = names;
  const [unknown] = Object.entries(options).find(([name, value]) => value !== undefined && !known.includes(name)) ?? [];
  if (unknown !== undefined) throw new TypeError(`${owner} has no option '${unknown}'. ${advice(unknown, known)}`);
}

/** For zod's `safeParse()`, so that a strict object also names the nearest right option. */
export const NEAREST: z.core.ParseContext<z.core.$ZodIssue> = {
  error(issue) {
    if (issue.code !== "unrecognized_keys") return undefined;
    const known = Object.keys((issue.inst as z.ZodObject).shape);
    return issue.keys.map((name) => `There is no option '${name}'. ${advice(name, known)}`).join("\n");
  },
};

/** The name that was probably meant: the nearest, if it is within a few slips or holds the other whole. */
export function nearest(given: string, names: readonly string[]): string | undefined {
  const plain = (name: string) => name.toLowerCase().replace(/[-_ ]/g, "");
  const typed = plain(given).slice(0, 100);
  const near = names.flatMap((name) => {
    const right = plain(name);
    const slips = editDistance(typed, right);
    const isPart = Math.min(typed.length, right.length) >= 3 && (typed.includes(right) || right.includes(typed));
    return isPart || slips <= Math.max(1, typed.length / 3) ? [{ name, slips }] : [];
  });
  return near.sort((a, b) => a.slips - b.slips)[0]?.name;
}

function advice(given: string, names: readonly string[]): string {
  const meant = nearest(given, names);
  return meant ? `Did you mean '${meant}'?` : `Choose from ${names.join(", ")}.`;
}

/** The fewest letters to add, drop, change or swap with a neighbour. */
function editDistance(a: string, b: string): number {
  const table = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (_, j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const changed = table[i - 1][j - 1] + Number(a[i - 1] !== b[j - 1]);
      const swapped = i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      table[i][j] = Math.min(table[i - 1][j] + 1, table[i][j - 1] + 1, changed);
      if (swapped) table[i][j] = Math.min(table[i][j], table[i - 2][j - 2] + 1);
    }
  }
  return table[a.length][b.length];
}
