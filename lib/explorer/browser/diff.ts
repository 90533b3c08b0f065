import { added, changesView, removed } from "../../text/changes.ts";
import { block, type Content, type Html, html } from "../../text/html.ts";
import { counted } from "../../text/numbers.ts";
import { edits } from "./edits.ts";
import type { Folds } from "./folds.ts";

/** A prompt's changes: by lines, and then by words within those that changed. Long unchanged stretches are folded. */
export function promptChanges(folds: Folds, before: string, after: string): Html {
  const lines = (text: string) => text.split("\n").map((line) => `${line}\n`);
  const words = (text: string) => text.match(/[\p{L}\p{M}\p{N}_]+|[^\S\n]+|[^]/gu) ?? [];
  const changes = edits(lines(before), lines(after));
  if (!changes) return block(changesView(before, after));

  const parts: Content[] = [];
  let old = "";
  let fresh = "";
  const flush = () => {
    const from = old.slice(0, -1);
    const to = fresh.slice(0, -1);
    if (old && fresh) parts.push(changesView(from, to, edits(words(from), words(to))), "\n");
    else parts.push(old && removed(old), fresh && added(fresh));
    old = "";
    fresh = "";
  };
  changes.forEach((change, i) => {
    // A blank line that both texts share would chop a rewritten passage into pieces.
    if (!change.added && !change.removed && (change.value.trim() !== "" || old + fresh === "")) {
      flush();
      parts.push(unchanged(folds, change.value, i < changes.length - 1));
      return;
    }
    if (!change.added) old += change.value;
    if (!change.removed) fresh += change.value;
  });
  flush();
  return block(parts);
}

/** Lines that stay. Of many, only the first two show, and the last two if a change follows. */
function unchanged(folds: Folds, text: string, followed: boolean): Content {
  const lines = text.split(/(?<=\n)/);
  const hidden = lines.slice(2, followed ? -2 : undefined);
  if (hidden.length < 2 || hidden.join("").length < 300) return text;
  const summary = html`<span class="quiet">${counted(hidden.length, "unchanged line")}</span>`;
  return [lines.slice(0, 2), folds.fold(summary, () => hidden), lines.slice(2 + hidden.length)];
}
