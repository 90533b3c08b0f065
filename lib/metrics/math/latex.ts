/** The text between the first brace at or after `from` and the one that balances it. */
export function braced(text: string, from: number): string | undefined {
  const open = text.indexOf("{", from);
  if (open < 0) return undefined;
  let depth = 0;
  for (let i = open; i < text.length; i++) {
    if (text[i] === "\\") i++;
    else if (text[i] === "{") depth++;
    else if (text[i] === "}" && --depth === 0) return text.slice(open + 1, i);
  }
  return undefined;
}

/** What the last `\boxed` holds, or failing that the last `\fbox`. `\boxed 5$` is a box too. */
export function lastBox(text: string): string | undefined {
  const boxed = text.lastIndexOf("\\boxed");
  const at = boxed >= 0 ? boxed : text.lastIndexOf("\\fbox");
  if (at < 0) return undefined;
  return text.slice(at).match(/^\\boxed +([^\s{$][^$\n]*)/)?.[1] ?? braced(text, at);
}

/** A text with these commands taken off their arguments, wherever the arguments hold no braces. */
export function unwrapped(text: string, commands: string): string {
  const pattern = new RegExp(String.raw`\\(?:${commands}) ?\{([^{}]*)\}`, "g");
  for (let depth = 0; depth < 4; depth++) text = text.replace(pattern, "$1");
  return text;
}

/** Splits at separators outside brackets. As in `split`, what the pattern captures is kept between the pieces. */
export function splitOutside(text: string, separator: RegExp, opening = "([{", closing = ")]}"): string[] {
  const pieces: string[] = [];
  const sticky = new RegExp(separator, "y");
  let start = 0;
  let depth = 0;
  for (let i = 0; i < text.length; i++) {
    sticky.lastIndex = i;
    const found = depth === 0 && sticky.exec(text);
    if (found) {
      pieces.push(text.slice(start, i), ...found.slice(1));
      start = i + found[0].length;
      i = start - 1;
    } else if (opening.includes(text[i])) depth++;
    else if (closing.includes(text[i])) depth--;
  }
  return [...pieces, text.slice(start)].map((piece) => piece.trim());
}

/** An item, or the two that its `\pm` stands for. */
export function bothSigns(item: string): string[] {
  const signed = (pm: string, mp: string) => item.replace(/\\pm(?![a-z])/g, pm).replace(/\\mp(?![a-z])/g, mp);
  return /\\(pm|mp)(?![a-z])/.test(item) ? [signed("+", "-"), signed("-", "+")] : [item];
}

/** Whether each wanted item, in turn, finds a given one of its own, with none left over. */
export function pairOff(
  given: readonly string[],
  wanted: readonly string[],
  same: (given: string, wanted: string, index: number) => boolean,
): boolean {
  const left = [...given];
  return given.length === wanted.length && wanted.every((item, index) => {
    const at = left.findIndex((other) => same(other, item, index));
    if (at >= 0) left.splice(at, 1);
    return at >= 0;
  });
}

/** A formula as SymPy reads it, where a logarithm with no base is the natural one. */
export function asSymPy(latex: string): string {
  return latex.replace(/\\log(?! *_|[a-z])/g, "\\ln");
}

/** Answers longer than this are compared only as text. */
export const LONGEST_ANSWER = 2000;

/** The last box as LiveBench finds it: one written `\boxed x` wins wherever it is, and dollar signs go. */
export function liveBenchBox(text: string): string | undefined {
  const spaced = text.split("\\boxed ");
  return (spaced.length > 1 ? spaced.at(-1)!.split("$")[0] : lastBox(text))?.replaceAll("$", "");
}

/** That box without `\text{`, closing braces and backslashes. */
export function plainBox(text: string): string | undefined {
  return liveBenchBox(text)?.replace(/\\text\{|[}\\]/g, "");
}
