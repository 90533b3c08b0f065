import { type ColumnTable, from } from "arquero";
import { mean } from "simple-statistics";
import { testedRuns } from "../../analysis/results.ts";
import { isScored } from "../../program/outcome.ts";
import { mcNemar } from "../../statistics/significance.ts";
import type { StudyRecord } from "../../study/record.ts";

/** The GTBP paper's Table 4, and what follows from it. */
export interface GroupTables {
  /** SubPOP's distance for each group, model and variant. */
  groups: ColumnTable;
  /** The mean of each model and variant, over its groups. */
  averages: ColumnTable;
  /** In how many groups GTBP is nearer than each other variant of its model, with the sign test's p-value. */
  wins: ColumnTable;
}

/** A row of Table 4. */
export interface GroupDistance {
  attribute: string;
  group: string;
  model: string;
  variant: string;
  distance: number;
}

/** Those tables for a study's runs on SubPOP. A variant is an optimizer's name there, and seeds are averaged. */
export function groupTables(study: Pick<StudyRecord, "runs">, ours: string = "GTBP"): GroupTables {
  const answers = testedRuns(study).flatMap(({ optimizer: variant, run, test }) => {
    const model = run.settings.model.name;
    return test.best.flat().filter(isScored).flatMap(({ example, display: distance }) => {
      const [, attribute, group] = example.match(/^[^/]+\/([^/]+)\/(.+)$/) ?? [];
      return group && distance !== undefined ? [{ attribute, group, model, variant, distance }] : [];
    });
  });
  if (answers.length === 0) throw new RangeError("The study has no tested run on SubPOP");
  const cells = Map.groupBy(answers, (row) => JSON.stringify({ ...row, distance: undefined }));
  return tablesOf([...cells.values()].map((rows) => ({ ...rows[0], distance: meanDistance(rows) })), ours);
}

/** The tables for some distances, where `ours` is the variant to set against the others. */
export function tablesOf(groups: readonly GroupDistance[], ours: string): GroupTables {
  const columns = [...Map.groupBy(groups, ({ model, variant }) => `${model} ${variant}`).values()];
  const own = columns.find(([{ variant }]) => variant === ours);
  if (!own) {
    const names = [...new Set(groups.map(({ variant }) => variant))].join(", ");
    throw new RangeError(`No optimizer is called "${ours}". Name one of ${names}.`);
  }
  const rivals = columns.filter((column) => column !== own && column[0].model === own[0].model);
  const ownIn = ({ attribute, group }: GroupDistance) =>
    own.find((row) => row.attribute === attribute && row.group === group)?.distance ?? NaN;
  return {
    groups: from([...groups]),
    averages: from(
      columns.map((rows) => ({ model: rows[0].model, variant: rows[0].variant, distance: meanDistance(rows) })),
    ),
    wins: from(rivals.map((rows) => {
      const leads = rows.map((row) => row.distance - ownIn(row));
      const better = leads.filter((lead) => lead > 0).length;
      const worse = leads.filter((lead) => lead < 0).length;
      return { against: rows[0].variant, better, worse, p: mcNemar(better, worse) };
    })),
  };
}

function meanDistance(rows: readonly GroupDistance[]): number {
  return mean(rows.map(({ distance }) => distance));
}
