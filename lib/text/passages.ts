// A text as a list of passages, so that changes to it can be found, joined and taken back one at a time.
import { diffArrays } from "diff";
import { sentencesOf } from "./sentences.ts";

/** One change to a text: the passages from `from` to before `to` give way to others. */
interface Patch {
  from: number;
  to: number;
  passages: string[];
}

/** Each sentence, with the space and the list marker before it. Joined, they are the text again. */
function passagesOf(text: string): string[] {
  const starts = [0, ...sentencesOf(text).slice(0, -1).map(({ end }) => end)];
  return starts.map((start, i) => text.slice(start, starts[i + 1]));
}

function patchesOf(before: readonly string[], after: string): Patch[] {
  const patches: Patch[] = [];
  let at = 0;
  for (const { value, added, removed } of diffArrays([...before], passagesOf(after))) {
    if ((added || removed) && patches.at(-1)?.to !== at) patches.push({ from: at, to: at, passages: [] });
    if (added) patches.at(-1)!.passages.push(...value);
    else at += value.length;
    if (removed) patches.at(-1)!.to = at;
  }
  return patches;
}

function patched(before: readonly string[], patches: readonly Patch[]): string {
  const parts: string[] = [];
  let at = 0;
  for (const { from, to, passages } of patches.toSorted((a, b) => a.from - b.from || a.to - b.to)) {
    parts.push(...before.slice(at, from), ...passages);
    at = to;
  }
  return [...parts, ...before.slice(at)].join("").trim();
}

/**
 * A text with the changes of several versions of it. A version that changes a passage which an earlier one changed is
 * left out whole, and a passage that two of them add comes once.
 */
export function joinChanges(original: string, versions: readonly string[]): string {
  const before = passagesOf(original);
  const taken: Patch[] = [];
  for (const version of versions) {
    const patches = patchesOf(before, version);
    if (patches.some((one) => taken.some((other) => one.from < other.to && other.from < one.to))) continue;
    const known = new Set(taken.flatMap(({ passages }) => passages.map((passage) => passage.trim())));
    taken.push(...patches.map((one) => ({ ...one, passages: one.passages.filter((text) => !known.has(text.trim())) })));
  }
  return patched(before, taken);
}

/** For each change that a version makes, that version without it. Each added passage is a change of its own. */
export function withoutEachChange(original: string, version: string): string[] {
  const before = passagesOf(original);
  const patches = patchesOf(before, version)
    .flatMap((one) => one.from < one.to ? [one] : one.passages.map((passage) => ({ ...one, passages: [passage] })));
  return patches.map((_, i) => patched(before, patches.toSpliced(i, 1)));
}

/** The passages that a version has and the original lacks, on one line. */
export function addedPassages(original: string, version: string): string {
  const added = patchesOf(passagesOf(original), version).flatMap(({ passages }) => passages);
  return added.join(" ").replace(/\s+/g, " ").trim();
}
