import { type Example, type Input, isConversation } from "../examples/example.ts";
import { phraseFinder, type Word, wordsOf } from "../text/words.ts";
import type { Copy } from "./reflector.ts";
import { textsIn } from "../text/json.ts";

/** A shared run of this many words is no accident. A shorter text counts if all of it is there. */
const LONG = 6;
const SHORTEST = 3;

/** A text that a prompt may have copied. */
export interface SourceText {
  example: Example;
  part: "input" | "target";
  text: string;
}

/** Words of a text that a source has too: from the word `from` to before the word `to`, and as character offsets. */
export interface CopiedSpan extends Omit<Word, "word"> {
  source: SourceText;
  from: number;
  to: number;
}

/** Each text in an input. Of a conversation, these are what was said and the calls that were made. */
export function inputTexts(input: Input): string[] {
  return textsIn(isConversation(input) ? input.map(({ content, tool_calls }) => [content, tool_calls]) : input);
}

function sourcesOf(example: Example): SourceText[] {
  const { input, target } = example;
  return [
    ...inputTexts(input).map((text) => ({ example, part: "input" as const, text })),
    ...textsIn(target).map((text) => ({ example, part: "target" as const, text })),
  ];
}

/**
 * A function that finds what a text shares with these examples, whatever the case and punctuation. A step's warning,
 * the memorisation table and the masking of a recording all go by it. The spans come in the order that they start, and
 * those of different sources may overlap.
 */
export function copyFinder(examples: Iterable<Example>): (text: string) => CopiedSpan[] {
  const holders = new Map<string, SourceText[]>();
  for (const source of [...new Set(examples)].flatMap(sourcesOf)) {
    const words = wordsOf(source.text).map(({ word }) => word);
    const size = Math.min(LONG, words.length);
    for (let i = 0; size >= SHORTEST && i + size <= words.length; i++) {
      const phrase = words.slice(i, i + size).join(" ");
      const known = holders.get(phrase);
      if (!known) holders.set(phrase, [source]);
      else if (known.at(-1) !== source) known.push(source);
    }
  }
  return (text) => {
    const found = wordsOf(text);
    const words = found.map(({ word }) => word);
    const spans: CopiedSpan[] = [];
    const latest = new Map<SourceText, CopiedSpan>();
    found.forEach(({ start }, from) => {
      for (let to = from + SHORTEST; to <= Math.min(from + LONG, words.length); to++) {
        const { end } = found[to - 1];
        for (const source of holders.get(words.slice(from, to).join(" ")) ?? []) {
          const last = latest.get(source);
          if (!last || from >= last.to) {
            spans.push({ source, from, to, start, end });
            latest.set(source, spans.at(-1)!);
          } else if (to > last.to) Object.assign(last, { to, end });
        }
      }
    });
    return spans;
  };
}

/** For each example whose input a prompt quotes, the longest span. Spans that are already in `earlier` are not new. */
export function copiedSpans(prompt: string, examples: readonly Example[], earlier = ""): Copy[] {
  const isOld = phraseFinder(earlier);
  const ofInputs = copyFinder(examples)(prompt).filter(({ source }) => source.part === "input");
  const spans = Map.groupBy(ofInputs, ({ source }) => source.example);
  return [...new Set(examples)].flatMap((example) => {
    const [longest] = (spans.get(example) ?? []).sort((a, b) => (b.to - b.from) - (a.to - a.from));
    const text = longest && prompt.slice(longest.start, longest.end);
    return text && !isOld(text) ? [{ example: example.id, text }] : [];
  });
}
