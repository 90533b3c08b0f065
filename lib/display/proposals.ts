import { sum } from "simple-statistics";
import type { RunRecord } from "../run/record.ts";
import { counted } from "../text/numbers.ts";

const COUNTS = ["asked", "parsed", "accepted", "merges", "others"] as const;

/** A run's proposals. Merges, and others that no rewrite gave, such as sets of demonstrations, are counted apart. */
export function proposalCounts({ steps, proposals }: RunRecord): Record<typeof COUNTS[number], number> {
  const searches = steps.filter(({ kind }) => kind === "search");
  const merged = new Set(
    steps.flatMap((step) => step.candidates).filter(({ parents }) => parents[1] !== undefined).map(({ id }) => id),
  );
  const ids = searches.flatMap(({ accepted, reflections }) =>
    accepted.filter((id) => !reflections.some(({ purpose, candidate }) => candidate === id && purpose !== "judge"))
  );
  const merges = ids.filter((id) => merged.has(id)).length;
  return { ...proposals, accepted: proposals.accepted - ids.length, merges, others: ids.length - merges };
}

/** How some runs' rewrites fared, so that each count is a part of the one before; and what else was accepted. */
export function proposalsText(runs: readonly RunRecord[]): string {
  const counts = runs.map(proposalCounts);
  const [asked, parsed, accepted, merges, others] = COUNTS.map((key) => sum(counts.map((one) => one[key])));
  const besides = [
    merges > 0 && counted(merges, "merge"),
    others > 0 && `${counted(others, "candidate")} that needed no rewrite`,
  ].filter(Boolean).join(" and ");
  return `Proposals: ${asked} asked for, ${parsed} parsed, ${accepted} accepted.` +
    (besides && ` Also accepted: ${besides}.`);
}
