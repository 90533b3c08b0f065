import { ReplyCache } from "../models/cache.ts";
import type { Journal } from "../store/journal.ts";
import type { Entry, RunHeader } from "../store/schema.ts";
import { counted } from "../text/numbers.ts";
import { checkSame, isSameSetting } from "./reopen.ts";
import { countLook } from "./verdict/looks.ts";

/**
 * Begins a run again, if its metric or its rules and nothing else have changed, and gives what to tell the user. A search's choices
 * follow from its scores, so it is made anew. As far as they are the same, all its replies come from the cache.
 */
export function regrade(
  journal: Journal,
  header: RunHeader,
  cacheFile: string,
  inherited?: readonly Entry[],
): string[] {
  const { folder, header: stored, history, tests } = journal;
  const isSameMetric = isSameSetting(stored.metric, header.metric);
  if (isSameMetric && stored.rules === header.rules) return [];
  checkSame(folder, { ...stored, metric: header.metric, rules: header.rules }, header);
  const cache = new ReplyCache(cacheFile);
  try {
    countLook(cache, stored.data.test, tests);
  } finally {
    cache.close();
  }
  const kept = journal.restart(header, inherited);
  const edits = history.steps.filter(({ kind }) => kind === "edit").length;
  const unmade = edits > 0 ? ` That has ${counted(edits, "prompt")} from propose() or prune(), to be made again.` : "";
  return [
    `${
      isSameMetric ? "The rules of scoring have" : "The metric has"
    } changed, so the run began again from its stored ` +
    `replies. The earlier run is in ${kept}.${unmade}`,
  ];
}
