import { basename } from "node:path";
import { type ColumnTable, from } from "arquero";
import { withoutTurns } from "../program/turns.ts";
import { RunRecord } from "../run/record.ts";
import type { StudyRecord } from "../study/record.ts";
import { checkOptions } from "../text/options.ts";
import { sentencesOf } from "../text/sentences.ts";
import { testScores } from "./curve.ts";
import { checkLikeness, closest, likeness } from "./likeness.ts";

/** Runs to compare: one, a list, some by name, or a study. */
export type RunCollection =
  | RunRecord
  | readonly RunRecord[]
  | Readonly<Record<string, RunRecord>>
  | Pick<StudyRecord, "runs">;

/** A run, and what it goes by in a table. Only a study names its tasks. */
export interface NamedRun {
  name: string;
  task: string | null;
  optimizer: string;
  run: RunRecord;
}

/** Gives each run a name of its own. Those of a list go by their optimizers, or their folders if that is not enough. */
export function namedRuns(given: RunCollection): NamedRun[] {
  const runs = given instanceof RunRecord ? [given] : given ?? [];
  if ("runs" in runs && Array.isArray(runs.runs)) {
    const members: StudyRecord["runs"] = runs.runs;
    const varying = (["task", "seed"] as const).filter((key) => members.some((one) => one[key] !== members[0][key]));
    return members.map(({ task, optimizer, seed, run }) => {
      const name = [optimizer, ...varying.map((key) => key === "task" ? task : `seed ${seed}`)].join(", ");
      return { name, task, optimizer, run };
    });
  }
  const list: RunRecord[] = Object.values(runs);
  if (list.length === 0 || !list.every((run) => run instanceof RunRecord)) {
    throw new TypeError("Expected a run, a list of runs, runs by name, or a study");
  }
  const choices = [list.map((run) => run.settings.optimizer.name), list.map((run) => basename(run.folder))];
  const distinctNames = choices.find((names) => new Set(names).size === list.length) ?? list.map((run) => run.folder);
  const names = Array.isArray(runs) ? distinctNames : Object.keys(runs);
  return list.map((run, i) => ({ name: names[i], task: null, optimizer: run.settings.optimizer.name, run }));
}

/** A row of `lengthTable()`. Scores run from 0 to 1. */
export interface LengthRow extends Pick<NamedRun, "task" | "optimizer"> {
  run: string;
  candidate: number;
  words: number;
  /** The calibration score, and the examples that it is of. A race may stop before the last. */
  calibration: number | null;
  n: number;
  test: number | null;
  best: boolean;
}

/** The length and the scores of each run's best prompt, and of every other that was calibrated and not dropped. */
export function lengthTable(runs: RunCollection): ColumnTable {
  return from(
    namedRuns(runs).flatMap(({ name, task, optimizer, run }) => {
      const best = run.best.id;
      const { candidates, tests } = run;
      const testOf = testScores(tests, candidates[0].prompts);
      return candidates.filter(({ id, score, dropped }) => id === best || score !== null && !dropped)
        .map(({ id, words, score, n, prompts }): LengthRow => {
          const test = testOf(prompts);
          return { run: name, task, optimizer, candidate: id, words, calibration: score, n, test, best: id === best };
        });
    }),
  );
}

/**
 * A row for each sentence in the runs' best prompts, with the runs that have it or nearly it, the most shared first.
 * Only prompts of the same task and node are compared.
 */
export function sharedTable(runs: RunCollection, options: { similarity?: number } = {}): ColumnTable {
  checkOptions("sharedTable()", options, ["similarity"]);
  const { similarity } = options;
  const least = checkLikeness(similarity);
  const said = namedRuns(runs).flatMap(({ name, task, run }) =>
    Object.entries(withoutTurns(run.best.prompts)).flatMap(([node, prompt]) => {
      const seed = new Set(sentencesOf(run.candidates[0].prompts[node]).map(({ text }) => text));
      return sentencesOf(prompt).map(({ text }) => ({ name, task, node, text, inSeed: seed.has(text) }));
    })
  );
  const rows = [...Map.groupBy(said, ({ task, node }) => JSON.stringify([task, node])).values()].flatMap((own) => {
    const alike = likeness(own.map(({ text }) => text));
    const groups: (typeof own)[] = [];
    for (const one of own) {
      const group = closest(groups, ([first]) => alike(first.text, one.text), least);
      if (group) group.push(one);
      else groups.push([one]);
    }
    return groups.map((group) => {
      const [{ task, node, text }] = group;
      const runs = [...new Set(group.map(({ name }) => name))];
      const wordings = [...new Set(group.map(({ text }) => text))].slice(1);
      const inSeed = group.some(({ inSeed }) => inSeed);
      return { task, node, text, shared: runs.length > 1, count: runs.length, runs, inSeed, wordings };
    }).sort((a, b) => b.count - a.count);
  });
  return from(rows);
}
