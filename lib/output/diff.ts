import { diffLines, diffWordsWithSpace } from "diff";
import { claimsOf } from "../optimizers/gtbp/claims.ts";
import type { Prompts } from "../program/nodes.ts";
import { added, changesView, removed } from "../text/changes.ts";
import { block, type Content, type Html, line } from "../text/html.ts";

/** A prompt's changes, word by word, or line by line if that would take too long. */
export function diffView(before: string, after: string): Html {
  const limit = { maxEditLength: 2000 };
  const changes = diffWordsWithSpace(before, after, limit) ??
    diffLines(before, after, { ...limit, newlineIsToken: true });
  return block(changesView(before, after, changes));
}

/** The changes between two candidates. In a workflow, each prompt that changed comes under the name of its node. */
export function promptsDiff(before: Prompts, after: Prompts): Content {
  const nodes = Object.keys({ ...before, ...after });
  if (nodes.length === 1) return diffView(before[nodes[0]], after[nodes[0]]);
  return nodes.filter((node) => before[node] !== after[node]).map((
    node,
  ) => [line(`${node}:`), diffView(before[node] ?? "", after[node] ?? "")]);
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
