import { diffWordsWithSpace } from "diff";
import { claimsOf } from "../propagation/claims.ts";
import type { Prompts } from "../workflow/workflow.ts";
import { block, type Content, type Html, html, line, tints } from "./html.ts";

const removed = (text: string) => html`<del style="background-color:${tints.bad}">${text}</del>`;
const added = (text: string) => html`<ins style="background-color:${tints.good};text-decoration:none">${text}</ins>`;

/** A prompt's changes, word by word. Where most of it is new, the old and the new text stand whole. */
export function diffView(before: string, after: string): Html {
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

/** The changes between two candidates. In a workflow, each prompt that changed comes under the name of its node. */
export function promptsDiff(before: Prompts, after: Prompts): Content {
  const nodes = Object.keys(after);
  if (nodes.length === 1) return diffView(before[nodes[0]], after[nodes[0]]);
  return nodes.filter((node) => before[node] !== after[node]).map((
    node,
  ) => [line(`${node}:`), diffView(before[node], after[node])]);
}

/** Numbered claims, which keep their places: each that was revised or added stands whole, with a sign. */
export function claimsDiff(before: string, after: string): Html {
  const old = claimsOf(before);
  return block(
    claimsOf(after).map((claim, i) => {
      if (claim === old[i]) return `  ${i + 1}. ${claim}\n`;
      return [i < old.length && [`− ${i + 1}. `, removed(old[i]), "\n"], `+ ${i + 1}. `, added(claim), "\n"];
    }),
  );
}
