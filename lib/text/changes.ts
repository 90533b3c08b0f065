// This module is also in the explorer's bundle, so it must work in a browser.
import { type Content, type Html, html, tints } from "./html.ts";

/** A piece of a text that was added, removed or kept. */
export interface Change {
  value: string;
  added: boolean;
  removed: boolean;
}

/** Text that is gone. */
export function removed(text: string): Html {
  return html`<del style="background-color:${tints.bad}">${text}</del>`;
}

/** Text that is new. */
export function added(text: string): Html {
  return html`<ins style="background-color:${tints.good};text-decoration:none">${text}</ins>`;
}

/** The changes between two texts, in place. Where most is new, or no changes are given, both texts stand whole. */
export function changesView(before: string, after: string, changes: readonly Change[] = []): Content {
  const kept = changes.filter((change) => !change.added && !change.removed && change.value.length >= 12);
  if (kept.reduce((sum, { value }) => sum + value.length, 0) < Math.min(before.length, after.length) / 2) {
    return [removed(before), "\n", added(after)];
  }
  // A lone space that both texts share would chop a changed phrase into single words.
  const parts: Html[] = [];
  let old = "";
  let fresh = "";
  const flush = () => {
    parts.push(html`${old && removed(old)}${fresh && added(fresh)}`);
    old = "";
    fresh = "";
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
  return parts;
}
