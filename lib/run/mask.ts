import { type Example, isConversation, SPLITS } from "../examples/example.ts";
import { kindOf, nodesOf } from "../workflow/nodes.ts";
import { isScored } from "../workflow/step.ts";
import type { RunRecord } from "./record.ts";

/** A shared run of this many words is no accident. A shorter text counts if all of it is there. */
const LONG = 6, SHORTEST = 3;

const WORD = /[\p{L}\p{N}]+/gu, MARK = /\[\d+ words of example /g;

/** The masking of a run's examples, and of what its functions fetched for them, such as a retriever's passages. */
export function maskingOf({ data, settings, steps }: RunRecord): (text: string) => string {
  const functions = Object.entries(nodesOf(settings.task)).filter(([, node]) => kindOf(node) === "function");
  const outcomes = steps.flatMap((step) => step.evaluations).flatMap(({ outcomes }) => outcomes).filter(isScored);
  const fetched = new Map(
    functions.flatMap(([name]) => outcomes.map(({ example, trace }) => [trace[name]?.text ?? "", example])),
  );
  return masking([...SPLITS.flatMap((name) => data[name]), ...[...fetched].map(([input, id]) => ({ id, input }))]);
}

/** A function that puts a mark, such as "[12 words of example 7]", in the place of all that a text takes from these. */
export function masking(examples: readonly Example[]): (text: string) => string {
  const sources = new Map<string, string>();
  for (const { id, input, target } of examples) {
    const texts = isConversation(input) ? input.map(({ content, tool_calls }) => [content, tool_calls]) : input;
    for (const text of strings([texts, target])) {
      const words = (text.match(WORD) ?? []).map((word) => word.toLowerCase()), size = Math.min(LONG, words.length);
      for (let i = 0; size >= SHORTEST && i + size <= words.length; i++) {
        const phrase = words.slice(i, i + size).join(" ");
        if (!sources.has(phrase)) sources.set(phrase, id);
      }
    }
  }
  return (text) => {
    const found = [...text.matchAll(WORD)], words = found.map(([word]) => word.toLowerCase());
    const spans: { from: number; to: number; id: string }[] = [];
    words.forEach((_, from) => {
      for (let to = from + SHORTEST; to <= Math.min(from + LONG, words.length); to++) {
        const id = sources.get(words.slice(from, to).join(" ")), last = spans.at(-1);
        if (id === undefined) continue;
        if (last && from < last.to) last.to = Math.max(last.to, to);
        else spans.push({ from, to, id });
      }
    });
    return spans.reduceRight((rest, { from, to, id }) => {
      const end = found[to - 1].index + found[to - 1][0].length;
      return `${rest.slice(0, found[from].index)}[${to - from} words of example ${id}]${rest.slice(end)}`;
    }, text);
  };
}

/** How many spans of a text are masked. */
export function marksIn(text: string): number {
  return text.match(MARK)?.length ?? 0;
}

function strings(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(strings) : [];
}
