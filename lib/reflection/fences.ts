// The fenced blocks of a reply. A CommonMark parser will not do: models nest a fence in one of the same length.

/** A block's text, and the last line of words before it. */
export interface FencedBlock {
  text: string;
  lead: string;
}

/** Where a block's opening and closing fences stand, as numbers of lines. */
interface Extent {
  open: number;
  close: number;
}

const FENCE = /^ {0,3}(`{3,})[ \t]*([^`\s]*)[^`]*$/;

/** The outermost blocks, or none if the fences do not pair up. `parent` is the prompt that the reply rewrites. */
export function blocksOf(reply: string, parent: string): FencedBlock[] {
  const lines = reply.split(/\r?\n/);
  const between = (from: number, to: number) => lines.slice(from + 1, to).join("\n").trim();
  const joined: Extent[] = [];
  for (const extent of extentsOf(lines)) {
    const last = joined.at(-1);
    const isBare = last && lines[extent.open].trim() === lines[last.close].trim();
    const texts = isBare && [between(last.open, last.close), between(last.close, extent.open)];
    if (texts && isInner(texts[0], texts[1], between(extent.open, extent.close), parent)) last.close = extent.close;
    else joined.push(extent);
  }
  return joined.map(({ open, close }, i) => ({
    text: between(open, close),
    lead: between(joined[i - 1]?.close ?? -1, open).split("\n").at(-1)!,
  }));
}

/** Inside a block, a fence that names a language opens another, and a shorter one is text. */
function extentsOf(lines: readonly string[]): Extent[] {
  const extents: Extent[] = [];
  const opened: { line: number; length: number }[] = [];
  for (const [line, text] of lines.entries()) {
    const [, { length } = "", language] = text.match(FENCE) ?? [];
    if (length === 0 || length < (opened.at(-1)?.length ?? 0)) continue;
    if (opened.length === 0 || language) opened.push({ line, length });
    else if (opened.length > 1) opened.pop();
    else extents.push({ open: opened.pop()!.line, close: line });
  }
  return opened.length > 0 ? [] : extents;
}

/** Whether what seems to lie between two blocks is a block with bare fences, inside a single one. */
function isInner(before: string, gap: string, after: string, parent: string): boolean {
  if (after === "" || (gap !== "" && parent.includes(gap) && parent.includes("```"))) return true;
  if (/[:：]\**$/.test(gap)) return false;
  return /([:：]\**|^#.*)$/.test(before.split("\n").at(-1)!) || (gap !== "" && !/[.!?。]$/.test(gap));
}
