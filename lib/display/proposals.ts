import { sum } from "simple-statistics";
import type { RunRecord } from "../run/record.ts";
import { counted } from "../text/numbers.ts";

/** The accepted candidates that no rewrite gave: merges, and others such as sets of demonstrations. */
export function unwritten({ steps }: RunRecord): { merges: number; others: number } {
  const searches = steps.filter(({ kind }) => kind === "search");
  const merged = new Set(
    steps.flatMap((step) => step.candidates).filter(({ parents }) => parents[1] !== undefined).map(({ id }) => id),
  );
  const ids = searches.flatMap(({ accepted, reflections }) =>
    accepted.filter((id) => !reflections.some(({ purpose, candidate }) => candidate === id && purpose !== "judge"))
  );
  const merges = ids.filter((id) => merged.has(id)).length;
  return { merges, others: ids.length - merges };
}

/** How some runs' rewrites fared, so that each count is a part of the one before; and what else was accepted. */
export function proposalsText(runs: readonly RunRecord[]): string {
  const counts = runs.map((run) => ({ ...run.proposals, ...unwritten(run) }));
  const [asked, parsed, accepted, merges, others] = (["asked", "parsed", "accepted", "merges", "others"] as const)
    .map((key) => sum(counts.map((one) => one[key])));
  const besides = [
    merges > 0 && counted(merges, "merge"),
    others > 0 && `${counted(others, "candidate")} that needed no rewrite`,
  ].filter(Boolean).join(" and ");
  return `Proposals: ${asked} asked for, ${parsed} parsed, ${accepted - merges - others} accepted.` +
    (besides && ` Also accepted: ${besides}.`);
}
