import { type Example, inputText } from "../examples/example.ts";
import type { Copy } from "../workflow/step.ts";

/** A shared run of this many words is no accident. A shorter input counts if all of it is there. */
const LONG = 6, SHORTEST = 3;

/** For each example that a prompt quotes, the longest span. Spans that are already in `earlier` are not new. */
export function copiedSpans(prompt: string, examples: readonly Example[], earlier = ""): Copy[] {
  const found = words(prompt), old = ` ${words(earlier).map(({ word }) => word).join(" ")} `;
  const places = Map.groupBy(found.keys(), (i) => found[i].word);
  return [...new Set(examples)].flatMap((example) => {
    const source = words(inputText(example.input)).map(({ word }) => word);
    let best = { start: 0, length: 0 };
    source.forEach((word, from) => {
      for (const start of places.get(word) ?? []) {
        let length = 1;
        while (from + length < source.length && found[start + length]?.word === source[from + length]) length++;
        if (length > best.length) best = { start, length };
      }
    });
    const span = found.slice(best.start, best.start + best.length);
    if (span.length < Math.max(SHORTEST, Math.min(LONG, source.length))) return [];
    if (old.includes(` ${span.map(({ word }) => word).join(" ")} `)) return [];
    return [{ example: example.id, text: prompt.slice(span[0].start, span.at(-1)!.end) }];
  });
}

function words(text: string): { word: string; start: number; end: number }[] {
  return [...text.matchAll(/[\p{L}\p{N}]+(?:['’]\p{L}+)?/gu)]
    .map(({ 0: word, index }) => ({
      word: word.toLowerCase().replace("’", "'"),
      start: index,
      end: index + word.length,
    }));
}
