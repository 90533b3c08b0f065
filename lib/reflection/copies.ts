import { type Example, type Input, isConversation } from "../examples/example.ts";
import type { Copy } from "../optimizers/step.ts";
import { phraseFinder, type Word, wordsOf } from "../text/words.ts";

/** A shared run of this many words is no accident. A shorter text counts if all of it is there. */
const LONG = 6, SHORTEST = 3;

/** Words of a text that a source has too: from the word `from` to before the word `to`, and as character offsets. */
export interface Span<Source> extends Omit<Word, "word"> {
  source: Source;
  from: number;
  to: number;
}

/** Each text in an input or a target, apart from the names of its fields and roles. */
export function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** The same, of an input. */
export function inputTexts(input: Input): string[] {
  return textsIn(isConversation(input) ? input.map(({ content, tool_calls }) => [content, tool_calls]) : input);
}

/**
 * A function that finds what a text shares with these sources, whatever the case and punctuation. The spans come in
 * the order that they start, and those of different sources may overlap.
 */
export function copyFinder<Source>(
  sources: Iterable<Source>,
  textsOf: (source: Source) => readonly string[],
): (text: string) => Span<Source>[] {
  const holders = new Map<string, Source[]>();
  for (const source of sources) {
    for (const text of textsOf(source)) {
      const words = wordsOf(text).map(({ word }) => word), size = Math.min(LONG, words.length);
      for (let i = 0; size >= SHORTEST && i + size <= words.length; i++) {
        const phrase = words.slice(i, i + size).join(" "), known = holders.get(phrase);
        if (!known) holders.set(phrase, [source]);
        else if (known.at(-1) !== source) known.push(source);
      }
    }
  }
  return (text) => {
    const found = wordsOf(text), words = found.map(({ word }) => word);
    const spans: Span<Source>[] = [], latest = new Map<Source, Span<Source>>();
    found.forEach(({ start }, from) => {
      for (let to = from + SHORTEST; to <= Math.min(from + LONG, words.length); to++) {
        for (const source of holders.get(words.slice(from, to).join(" ")) ?? []) {
          const last = latest.get(source), { end } = found[to - 1];
          if (!last || from >= last.to) latest.set(source, spans[spans.length] = { source, from, to, start, end });
          else if (to > last.to) Object.assign(last, { to, end });
        }
      }
    });
    return spans;
  };
}

/** For each example whose input a prompt quotes, the longest span. Spans that are already in `earlier` are not new. */
export function copiedSpans(prompt: string, examples: readonly Example[], earlier = ""): Copy[] {
  const distinct = new Set(examples), isOld = phraseFinder(earlier);
  const spans = Map.groupBy(copyFinder(distinct, ({ input }) => inputTexts(input))(prompt), ({ source }) => source);
  return [...distinct].flatMap((example) => {
    const [longest] = (spans.get(example) ?? []).sort((a, b) => (b.to - b.from) - (a.to - a.from));
    const text = longest && prompt.slice(longest.start, longest.end);
    return text && !isOld(text) ? [{ example: example.id, text }] : [];
  });
}
