import type { Algebra } from "./algebra.ts";
import { bothSigns, pairOff, splitOutside, unwrapped } from "./latex.ts";
import { asWords, sameMark, standardForm, withoutMark } from "./notation.ts";

/** A variable or a function's value, which an answer may or may not put in front of itself. */
const NAME =
  /^(?:\\angle ?[A-Z ]+|\\text\{[^{}]+\}|[A-Z]{2,3}|(?:\\[a-zA-Z]+|[a-zA-Z]) ?(?:\^\{-1\}|')?(?:_ ?(?:\w|\{[^{}]*\}))? ?(?:\([\w, ]+\))?|\([a-z, ]+\))$/;
const RELATION = /(=|<|>|\\(?:le|ge|in)(?![a-z]))/;
const MIRRORED: Readonly<Record<string, string>> = { "<": ">", ">": "<", "\\le": "\\ge", "\\ge": "\\le" };
const DEEPEST = 20;

/** Whether two answers say the same. Order counts in tuples, intervals and matrices, not in lists, sets or unions. */
export function equivalent(answer: string, target: string, algebra: Algebra, relative: number): boolean {
  function same(a: string, b: string, depth: number): boolean {
    algebra.read(a, b);
    if (a === "" || b === "" || depth > DEEPEST) return false;
    if (a === b) return true;
    const inner = (x: string, y: string) => same(x, y, depth + 1);
    const inOrder = (x: string[], y: string[]) => x.length === y.length && x.every((part, i) => inner(part, y[i]));

    const [listA, listB] = [a, b].map(members);
    if (listA[0] !== a || listB[0] !== b) return pairOff(listA, listB, inner);

    const [chainA, chainB] = [a, b].map((text) => splitOutside(text, RELATION));
    if (chainA.length > 1 && chainB.length > 1 && sameRelation(chainA, chainB, inner, algebra)) return true;
    if (chainA.length > 1 || chainB.length > 1) {
      const [x, y] = [chainA, chainB].map(solved);
      if (!x || !y || x.name && y.name && !inner(x.name, y.name)) return false;
      return inner(x.value, y.value);
    }

    const [unionA, unionB] = [a, b].map((text) => splitOutside(text, /\\cup(?![a-z])/));
    if (unionA.length > 1 || unionB.length > 1) return pairOff(unionA, unionB, inner);

    const [rowA, rowB] = [a, b].map(ordered);
    if (rowA || rowB) return rowA?.shape === rowB?.shape && inOrder(rowA!.parts, rowB!.parts);

    const [wordsA, wordsB] = [a, b].map(asWords);
    if (wordsA !== undefined && wordsB !== undefined) return wordsA === wordsB;
    if (wordsA !== undefined || wordsB !== undefined) {
      const other = unwrapped(wordsA === undefined ? a : b, "text").replace(/^\((.)\)$/, "$1").toLowerCase();
      // Only beside a formula that shows its operators are the letters variables.
      if (!/[-+*/^]|\\(cdot|times|frac)|\w\(/.test(other)) return other.replaceAll(" ", "") === (wordsA ?? wordsB);
    }

    const [x, y] = [a, b].map(withoutMark);
    if (x.mark && y.mark && !sameMark(x.mark, y.mark)) return false;
    if ((x.mark || y.mark) && inner(x.rest.trim(), y.rest.trim())) return true;
    // With its mark, 50% is also 0.5 and 90° is π/2.
    return algebra.equal(a, b, { relative });
  }
  return same(standardForm(answer), standardForm(target), 0);
}

/** The members of a list or a set, or the answer alone. */
function members(text: string): string[] {
  const set = text.match(/^\\\{(.*)\\\}$/)?.[1];
  const isSet = set !== undefined && isBalanced(set);
  const items = splitOutside(isSet ? set : text, /[,;]/).filter(Boolean);
  // The ± of (±1, 2) makes two pairs, but that of a set within a union is the set's own.
  return items.flatMap((item) => item.includes("\\{") ? [item] : bothSigns(item));
}

/** The parts of a tuple, an interval or a matrix, and the brackets or row lengths that must match. */
function ordered(text: string): { shape: string; parts: string[] } | undefined {
  const grid = text.match(/^[([]? ?\\begin\{(?:[pb]?matrix|array\}\{[lcr]+)\}(.*)\\end\{\w+\} ?[)\]]?$/)?.[1];
  if (grid !== undefined) {
    const rows = splitOutside(grid, /\\cr /).filter(Boolean).map((row) => splitOutside(row, /&/));
    return { shape: rows.map((row) => row.length).join(), parts: rows.flat() };
  }
  const [, open, inside, close] = text.replace(/^\\langle(.*)\\rangle$/, "($1)").match(/^([([])(.*)([)\]])$/) ?? [];
  const parts = inside !== undefined && isBalanced(inside) ? splitOutside(inside, /,/) : [];
  return parts.length > 1 ? { shape: open + close, parts } : undefined;
}

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const char of text) {
    if ("([{".includes(char)) depth++;
    if (")]}".includes(char)) depth--;
    if (depth < 0) return false;
  }
  return true;
}

/** Whether two chains of sides and signs are one relation: side by side, or rearranged and scaled. */
function sameRelation(a: string[], b: string[], same: (a: string, b: string) => boolean, algebra: Algebra): boolean {
  const gap = ([left, , right]: string[]) => `(${left})-(${right})`;
  return a.length === b.length && !a.includes("\\in") &&
    [a, a.toReversed().map((part, i) => i % 2 ? MIRRORED[part] ?? part : part)].some((chain) => {
      if (chain.some((part, i) => i % 2 && part !== b[i])) return false;
      if (chain.every((part, i) => i % 2 || same(part, b[i]))) return true;
      const isFormula = chain.length === 3 && !(asWords(a[2]) && asWords(b[2]));
      const ratio = isFormula ? algebra.ratio(gap(chain), gap(b)) : undefined;
      return ratio !== undefined && (ratio.positive || b[1] === "=");
    });
}

/** What a chain says that a name is: `x = 5` gives 5, and `1 < x \le 2` gives (1, 2]. */
function solved(chain: string[]): { name?: string; value: string } | undefined {
  const signs = chain.filter((_, i) => i % 2);
  const last = chain.at(-1)!;
  if (signs.length === 0) return { value: last };
  if (signs.every((sign) => sign === "=" || sign === "\\in")) {
    if (NAME.test(chain[0])) return { name: chain[0], value: last };
    // A sum worked out, as in 2 + 3 = 5, stands for its result; an equation in unknowns does not.
    return /[a-z]/i.test(chain.join("").replace(/\\[a-z]+/gi, "")) ? undefined : { value: last };
  }
  const falling = signs.every((sign) => sign === ">" || sign === "\\ge");
  const rising = falling ? chain.toReversed().map((part, i) => i % 2 ? MIRRORED[part] : part) : chain;
  const isName = (text: string) => NAME.test(text) && !/^(\\pi|\\infty|e)$/.test(text);
  let full = rising;
  if (chain.length <= 3) full = isName(rising[0]) ? ["-\\infty", "<", ...rising] : [...rising, "<", "\\infty"];
  const [low, lower, name, upper, high] = full;
  if (full.length > 5 || !isName(name) || ![lower, upper].every((sign) => sign === "<" || sign === "\\le")) return;
  return { name, value: `${lower === "<" ? "(" : "["}${low},${high}${upper === "<" ? ")" : "]"}` };
}
