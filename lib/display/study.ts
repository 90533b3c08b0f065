import type { StudyRecord } from "../study/record.ts";
import { card, fold, type Html, line, table, type View } from "../text/html.ts";
import { counted, points } from "../text/numbers.ts";
import { proposalCounts, proposalsText } from "./proposals.ts";
import { findingBadge } from "./verdict.ts";

/** Whose numbers a study's are: its models, and its sizes. */
export function provenance({ runs }: StudyRecord): string {
  const list = (names: string[]) => [...new Set(names)].join(", ");
  const models = list(runs.map(({ run }) => run.settings.model.name));
  const reflectors = list(runs.map(({ run }) => run.settings.reflector.name));
  const whose = runs.every(({ run }) => run.settings.redacted) ? "Recorded runs" : "Your runs";
  return `${whose} of ${models}${reflectors === models ? "" : `, rewritten by ${reflectors}`}`;
}

/** How many runs are tested. */
export function completion({ runs }: StudyRecord): string {
  return `${runs.filter(({ run }) => run.tests.length > 0).length} of ${counted(runs.length, "run")} tested`;
}

/** A study so far: its tallies, and a row for each run. */
export function studyView(study: StudyRecord): View {
  const tally = proposalsText(study.runs.map(({ run }) => run));
  const title = `${provenance(study)}: ${completion(study)}`;
  return { text: `${title}\n${tally}`, html: card(title, line(tally), runsTable(study)) };
}

/** Each run's state. A long list is folded away. */
function runsTable({ runs }: StudyRecord): Html {
  const rows = runs.map(({ task, optimizer, seed, run }) => {
    const { verdict } = run;
    const interval = verdict?.method ? ` (${points(verdict.low)} to ${points(verdict.high)})` : "";
    const result = verdict ? [points(verdict.gain) + interval, findingBadge(verdict)] : ["", ""];
    const { asked, parsed, accepted } = proposalCounts(run);
    const counts = `${asked} / ${parsed} / ${accepted}`;
    return [task, optimizer, seed, run.iterations, counts, ...result];
  });
  const head = ["task", "optimizer", "seed", "iterations", "asked / parsed / accepted", "test gain", "finding"];
  return runs.length > 20 ? fold("Every run", table(head, rows)) : table(head, rows);
}
