import { unwrapped } from "./latex.ts";

const SIGNS: Readonly<Record<string, string>> = {
  "−": "-",
  "×": "\\times ",
  "·": "\\cdot ",
  "÷": "\\div ",
  "±": "\\pm ",
  "π": "\\pi ",
  "∞": "\\infty ",
  "∪": "\\cup ",
  "≤": "\\le ",
  "≥": "\\ge ",
  "°": "^\\circ ",
  "²": "^2 ",
  "³": "^3 ",
};

const TEXT = "text|textbf|textit|textrm|textnormal|mbox";

/** One spelling for what LaTeX and plain text can write in many ways. Words end up in `\text{…}`. */
export function standardForm(latex: string): string {
  const text = unwrapped(latex, "boxed|mathbf|boldsymbol")
    .replace(/./g, (sign) => SIGNS[sign] ?? sign)
    .replace(/√(\d+|[a-z]|\([^()]*\))/g, "\\sqrt{$1}")
    .replace(/\\\\(?:\[\w+\])?/g, "\\cr ")
    .replace(/,\\!\s*|\{,\}|(?<=\d)\\[, ](?=\d{3}\b)|\\?[$€£]|\\!/g, "")
    .replace(/\\(?:left|right|[bB]igg?[lr]?|displaystyle)(?![a-z])/g, "")
    .replace(/\\[,;: ]|\\q?quad|~/g, " ")
    .replace(/\s+/g, " ")
    .replace(/\\[dtc]frac/g, "\\frac").replace(/\\[dt]binom/g, "\\binom")
    .replace(/\\leq?(?:slant)?(?![a-z])|<=/g, "\\le ").replace(/\\geq?(?:slant)?(?![a-z])|>=/g, "\\ge ")
    .replace(/\\lt(?![a-z])/g, "<").replace(/\\gt(?![a-z])/g, ">")
    .replace(/\\varnothing|\\emptyset/g, "\\{\\}").replace(/\\mathbb ?\{R\}/g, "(-\\infty,\\infty)")
    .replace(/\^ ?\{ ?\\circ ?\}|\\degree/g, "^\\circ ").replace(/\\?%/g, "\\%")
    .replace(/\\mathrm ?\{([ei])\}/g, " $1")
    .replace(new RegExp(String.raw`\\(?:${TEXT}|mathrm) ?\{ ?([^{}]*?) ?\}`, "g"), "\\text{$1}")
    .replace(/\\text\{([^a-z{}]*)\}/gi, "$1")
    .replace(/,? ?(?:\\text\{(?:, )?(?:and|or)\}| (?:and|or) )/g, ",")
    .replace(/(?<![\d.])(\d+) (\d+)\/(\d+)/g, "$1\\frac{$2}{$3}")
    .trim().replace(/\.$/, "");
  // The parser would run 2 3 together, as it should only 2 300.
  if (/^\d+( \d+)+$/.test(text) && !/^\d{1,3}( \d{3})+$/.test(text)) return text.replaceAll(" ", ",");
  // Commas group thousands only where they cannot be those of a pair or a longer list.
  const grouped = /^([^,([]*[^\d.,([])?[1-9]\d{0,2}(,\d{3})+(?!\d)[^,]*$/.test(text) && !text.includes("\\{");
  return grouped ? text.replaceAll(",", "") : text;
}

/** An answer without its unit, per cent sign, degree sign or base, and that mark. */
export function withoutMark(item: string): { rest: string; mark?: string } {
  const found = item.match(
    /(?<=[^\s_^=])(?: ?(\\%|\^\\circ|(?:\\text\{[^{}]+\}(?:\^\{?\d\}?)?[ /]?)+))$|(?<=[\d}]) ([a-z]{2,}(?:[ /][a-z]+)?(?:\^\d)?)$|(?<=^\d+)(_\{?\d+\}?)$/i,
  );
  const mark = found?.slice(1).join("").replace(/\\text|[{}]/g, "").trim();
  if (!found || !mark || CHANGES_THE_NUMBER.test(mark)) return { rest: item };
  // A lone letter or a short run without \text is more likely a product of variables.
  if (found[2] && mark.length < 4 && !/^(cm|mm|km|kg|mg|ml|ft|lbs?|oz|mph|min|sec|hrs?)\b/i.test(mark)) {
    return { rest: item };
  }
  return {
    rest: item.slice(0, found.index),
    mark: mark.replace(/^degrees?$/, "^\\circ").replace(/^per ?cent$/, "\\%"),
  };
}

const CHANGES_THE_NUMBER =
  /\b(hundred|thousand|[mb]illion|trillion|dozen|half|third|squared|cubed|factorial|more|less|not|pi|sqrt|sin|cos|tan|log|ln)s?\b/i;

/** Whether two marks can be the same unit, as "ft" and "feet" can, and "cm" and "m" cannot. */
export function sameMark(a: string, b: string): boolean {
  if (![a, b].every((mark) => /^[a-z]/i.test(mark))) return a === b;
  const [short, long] = [a, b].map((mark) => mark.toLowerCase().replace(/\b(square|sq|cubic)\b|[^a-z]|s\b/g, ""))
    .sort((x, y) => x.length - y.length);
  const abbreviates = long.length > 3 && short[0] === long[0] && hasInOrder(long, short);
  return short === long || abbreviates;
}

/** Whether a text has these letters in this order, with any others between them. */
function hasInOrder(text: string, letters: string): boolean {
  let from = 0;
  for (const letter of letters) {
    from = text.indexOf(letter, from) + 1;
    if (from === 0) return false;
  }
  return true;
}

/** The words that an answer is, if it is words. Runs such as "xy" and "abc" are products. */
export function asWords(item: string): string | undefined {
  const text = unwrapped(item, "text").replace(/^\((\p{L})\)$/u, "$1");
  if (!/^\p{L}[\p{L} '’-]*$/u.test(text)) return undefined;
  const isProduct = /^([abc -]+|[^aeiouAEIOU]+|.([ -]+.)*|pi)$/.test(text) && !/[^\w -]|[A-Z]{3}/.test(text);
  return isProduct && !item.includes("\\text") ? undefined : text.toLowerCase().replace(/ |(?<=\p{L}{3})-/gu, "");
}
