import { diffWordsWithSpace } from "diff";
import { block, type Html, html, tints } from "./html.ts";

/** A prompt's changes, word by word. Where most of it is new, the old and the new text stand whole. */
export function diffView(before: string, after: string): Html {
  const removed = (text: string) => html`<del style="background-color:${tints.bad}">${text}</del>`;
  const added = (text: string) => html`<ins style="background-color:${tints.good};text-decoration:none">${text}</ins>`;
  const changes = diffWordsWithSpace(before, after, { maxEditLength: 2000 }) ?? [];
  const kept = changes.filter((change) => !change.added && !change.removed && change.value.length >= 12);
  if (kept.reduce((sum, { value }) => sum + value.length, 0) < Math.min(before.length, after.length) / 2) {
    return block([removed(before), "\n", added(after)]);
  }
  // A lone space that both texts share would chop a changed phrase into single words.
  const parts: Html[] = [];
  let old = "", fresh = "";
  const flush = () => {
    parts.push(html`${old && removed(old)}${fresh && added(fresh)}`);
    old = fresh = "";
  };
  for (const change of changes) {
    if (!change.added && !change.removed && (change.value.trim() !== "" || old + fresh === "")) {
      flush();
      parts.push(html`${change.value}`);
      continue;
    }
    if (!change.added) old += change.value;
    if (!change.removed) fresh += change.value;
  }
  flush();
  return block(parts);
}
