/** A sentence of a prompt, without its list marker. A fenced block of code counts as one. */
export interface Sentence {
  text: string;
  start: number;
  end: number;
}

/** A line, with the lines that only continue it; or a fenced block. It starts before its indentation and marker. */
interface Block {
  start: number;
  end: number;
  sentences: Sentence[];
}

const FENCED = /^[ \t]*(`{3,}|~{3,})[^`\n]*\n(?:[^]*?^[ \t]*\1[`~]*(?=[ \t\r]*$)|[^]*\S)/;
const LINE = /^[^\S\r\n]*\S[^\r\n]*/;
const BLOCK = new RegExp(`${FENCED.source}|${LINE.source}`, "gm");
const MARKER = /^\s*(?:(?:[-*+•–>]|#{1,6}|\(?(?:\d{1,3}(?:\.\d{1,3})*|[a-z]|[ivx]{2,4})[.)]|[A-Z]\))[ \t]+(?=\S))*/;
const ABBREVIATION = /(?<![\p{L}.])(?:(?:\p{L}\.){2,}|(?:Mrs?|Ms|Dr|Prof|St|Fig|Eq|vs|cf|approx|incl|esp)\.)\s*$/u;
/** No sentence ends inside these. */
const ENCLOSED = /"[^"]*"|“[^“”]*”|`[^`]*`|\([^()]*\)|「[^「」]*」/g;

const segmenter = new Intl.Segmenter("en", { granularity: "sentence" });

/** The sentences of a prompt, in order. */
export function sentencesOf(prompt: string): Sentence[] {
  return blocksOf(prompt).flatMap(({ sentences }) => sentences);
}

/**
 * A prompt less the sentences at these places, counted from 0. Each takes the space on one side with it, and a line
 * that is left empty goes with its marker. Every other byte stays.
 */
export function without(prompt: string, places: Iterable<number>): string {
  const blocks = blocksOf(prompt);
  const all = blocks.flatMap(({ sentences }) => sentences);
  const gone = new Set([...places].map((place) => all[place]));
  return rejoined(prompt, { start: 0, end: prompt.length }, blocks, (block) => {
    if (block.sentences.every((sentence) => gone.has(sentence))) return undefined;
    return rejoined(prompt, block, block.sentences, (sentence) => gone.has(sentence) ? undefined : sentence.text);
  });
}

/** A stretch of text with some of its parts left out. Of the gaps that then meet, the widest break stays. */
function rejoined<Part extends Omit<Sentence, "text">>(
  text: string,
  whole: Omit<Sentence, "text">,
  parts: readonly Part[],
  write: (part: Part) => string | undefined,
): string {
  const breaks = (gap: string) => gap.split("\n").length;
  let result: string | undefined;
  let gap: string | undefined;
  parts.forEach((part, i) => {
    const before = text.slice(parts[i - 1]?.end ?? part.start, part.start);
    const written = write(part);
    if (gap === undefined || breaks(before) > breaks(gap)) gap = before;
    if (written === undefined) return;
    result = result === undefined ? written : result + gap + written;
    gap = undefined;
  });
  if (result === undefined) return parts.length > 0 ? "" : text;
  return text.slice(whole.start, parts[0].start) + result + text.slice(parts.at(-1)!.end, whole.end);
}

function blocksOf(prompt: string): Block[] {
  const spans: { start: number; end: number; fenced: boolean }[] = [];
  let previous = "";
  for (const { 0: text, 1: fence, index: start } of prompt.matchAll(BLOCK)) {
    const last = spans.at(-1);
    const end = start + text.length;
    const adjoins = last && !last.fenced && !fence && /^\r?\n$/.test(prompt.slice(last.end, start));
    if (adjoins && continues(previous.trimEnd(), text)) last.end = end;
    else spans.push({ start, end, fenced: Boolean(fence) });
    previous = text;
  }
  return spans.map(({ start, end, fenced }) => {
    const text = prompt.slice(start, end);
    const skip = text.match(MARKER)![0].length;
    const body = text.slice(skip).trimEnd();
    const ends = fenced ? [body.length] : endsIn(body);
    const sentences = ends.map((to, i) => {
      const piece = body.slice(ends[i - 1] ?? 0, to).trimStart();
      const end = start + skip + to;
      return { text: piece, start: end - piece.length, end };
    });
    return { start, end, sentences };
  });
}

/** Whether a line goes on from the one above: in wrapped prose, or in JSON that has no fence. */
function continues(above: string, line: string): boolean {
  if (line.match(MARKER)![0].trim()) return false;
  const wrapped = above.length > 40 && /[\p{L}\p{N}]$/u.test(above) && /^\s*\p{Ll}+[ ,.]/u.test(line);
  return wrapped || /[,{[(]$/.test(above) || /^\s*[}\])]/.test(line);
}

/** Where the sentences of a block end. */
function endsIn(text: string): number[] {
  const enclosed = new Uint8Array(text.length);
  for (const { 0: span, index } of text.matchAll(ENCLOSED)) enclosed.fill(1, index + 1, index + span.length);
  const ends = [...segmenter.segment(text.replace(/[\r\n]/g, " "))].flatMap(({ segment, index }) => {
    const length = segment.trimEnd().length;
    const end = index + length;
    const glued = /^[!-~]\S$/.test(text.slice(end - 1, end + 1)); // As in a URL, or in code.
    return length === 0 || end === text.length || glued || enclosed[end] || ABBREVIATION.test(segment) ? [] : [end];
  });
  return [...ends, text.length];
}
