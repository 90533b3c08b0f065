// Puts back what a rewrite had to keep and did not, so that the rest of it can still be tried.
import { fill, placeholdersIn } from "../program/placeholders.ts";
import { type Sentence, sentencesOf, without } from "../text/sentences.ts";
import { overlaps, spansOf, spliced } from "../text/spans.ts";
import { likeness } from "../text/words.ts";
import type { Brief } from "./brief.ts";
import { withAddition } from "./edits.ts";

/** Two sentences that share this much of their words are one sentence, reworded. */
const REWORDED = 0.6;

type Parent = Pick<Brief, "prompt" | "placeholders" | "kept">;

/** A rewrite with its parent's spelling of each placeholder, and with each kept span that can be put back. */
export function restored(rewrite: string, parent: Parent): string {
  const own = placeholdersIn(parent.prompt);
  const spellingOf = (name: string) => {
    const spellings = new Set(own.filter((one) => one.name === name).map(({ text }) => text));
    return spellings.size === 1 ? [...spellings][0] : undefined;
  };
  const spans = (parent.kept ?? []).filter((span) => parent.prompt.includes(span));
  return spans.toSorted((a, b) => b.length - a.length)
    .reduce(
      (prompt, span) => prompt.includes(span) ? prompt : withSpan(prompt, span, parent),
      fill(rewrite, spellingOf),
    );
}

/**
 * The span comes back in the parent's sentences, so that it makes sense. They replace any rewording of them, which
 * might say the opposite. Else they go beside a neighbour that is still there, or where an addition would.
 */
function withSpan(prompt: string, span: string, parent: Parent): string {
  const [reflowed] = spansOf(span, prompt);
  if (reflowed) return spliced(prompt, reflowed, span);

  const place = { start: parent.prompt.indexOf(span), end: parent.prompt.indexOf(span) + span.length };
  const all = sentencesOf(parent.prompt);
  const own = all.filter((sentence) => overlaps(sentence, place));
  const start = Math.min(place.start, own[0]?.start ?? Infinity);
  const end = Math.max(place.end, own.at(-1)?.end ?? 0);
  const passage = parent.prompt.slice(start, end);

  const others = new Set(all.filter((sentence) => !own.includes(sentence)).map(({ text }) => text));
  const present = sentencesOf(prompt);
  const isRewording = ({ text }: Sentence) =>
    !others.has(text) && own.some((one) => likeness(one.text, text) >= REWORDED);
  const [first, ...further] = present.filter(isRewording);
  if (first) {
    const rest = without(prompt, further.map((sentence) => present.indexOf(sentence)));
    const marker = rest.slice(0, first.start).match(/.*$/)![0];
    const isMarked = marker.trim() !== "" && passage.startsWith(marker);
    return spliced(rest, first, isMarked ? passage.slice(marker.length) : passage);
  }

  const before = all.findLast((sentence) => sentence.end <= start);
  const twin = present.find(({ text }) => text === before?.text);
  if (twin) return spliced(prompt, { start: twin.end, end: twin.end }, parent.prompt.slice(before!.end, end));
  if (!before && end < parent.prompt.length) return `${parent.prompt.slice(0, end)}\n${prompt}`;
  return withAddition({ ...parent, prompt }, passage);
}
