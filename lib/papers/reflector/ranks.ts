import { type ColumnTable, from } from "arquero";
import { sum } from "simple-statistics";
import { completeTasks, gridOf, meanIfAllKnown, type MeasureGrid } from "../../analysis/comparisons.ts";
import { meanOf, rowsOf } from "../../analysis/rows.ts";
import { ranks } from "../../statistics/ranks.ts";

/** An optimizer's mean ranks within the tasks. 1 is best. */
export interface RankRow {
  optimizer: string;
  scoreRank: number | null;
  gainRank: number | null;
  /** The smallest calibration gap comes first. */
  gapRank: number | null;
  /** The fewest rounds for each improvement on a parent, or on the best so far, come first. */
  parentRank: number | null;
  bestRank: number | null;
}

function meanRanks(grid: MeasureGrid, first: "lowest" | "highest"): (number | null)[] {
  const within = completeTasks(grid).map((values) => ranks(values.map((value) => first === "lowest" ? value : -value)));
  return grid.optimizers.map((_, i) => meanOf(within.map((task) => task[i])));
}

/**
 * Rounds for each improvement on the parent and on the best so far, as means over tasks, with their mean ranks and
 * the counts behind them. A run with no improvement counts as if it had one, so the counts tell the two apart.
 */
export function roundsTable(results: ColumnTable): ColumnTable {
  type Counts = Record<"rounds" | "parentImprovements" | "bestImprovements", number>;
  const rows = rowsOf<Counts & RankRow>(results, "optimizer", "rounds", "parentImprovements", "bestImprovements");
  const [parent, best] = ["parentImprovements", "bestImprovements"].map((count) =>
    gridOf(results, (row) => Number(row.rounds) / Math.max(1, Number(row[count])))
  );
  const [parentRanks, bestRanks] = [parent, best].map((grid) => meanRanks(grid, "lowest"));
  return from(parent.optimizers.map((optimizer, i) => {
    const mean = ({ tasks, at }: MeasureGrid) => meanIfAllKnown(tasks.map((task) => at(optimizer, task)));
    const total = (count: keyof Counts) =>
      sum(rows.filter((row) => row.optimizer === optimizer).map((row) => row[count]));
    return {
      optimizer,
      roundsPerParent: mean(parent),
      roundsPerBest: mean(best),
      parentRank: parentRanks[i],
      bestRank: bestRanks[i],
      rounds: total("rounds"),
      parentImprovements: total("parentImprovements"),
      bestImprovements: total("bestImprovements"),
    };
  }));
}

/** Ranks among more optimizers are on another scale. Of those, only the order of the means can be kept. */
function among(optimizers: readonly string[], all: readonly RankRow[]): readonly RankRow[] {
  const rows = all.filter(({ optimizer }) => optimizers.includes(optimizer));
  if (rows.length === all.length) return all;
  const [parent, best] = (["parentRank", "bestRank"] as const).map((measure) => {
    const means = rows.map((row) => row[measure]);
    return means.includes(null) ? means : ranks(means as number[]);
  });
  return rows.map((row, i) => ({ ...row, parentRank: parent[i], bestRank: best[i] }));
}

/**
 * Each optimizer's `RankRow`. Seeds are averaged first, ties share their ranks, and a task counts only if every
 * optimizer has a result on it. `rounds` is for results that lack the counts, as the paper's do. If it has
 * further optimizers, those of `results` are ranked by their means in it.
 */
export function rankTable(results: ColumnTable, rounds: ColumnTable = roundsTable(results)): ColumnTable {
  const { optimizers } = gridOf(results, "score");
  const given = among(optimizers, rowsOf<RankRow>(rounds, "optimizer", "parentRank", "bestRank"));
  const [score, gain, gap] = ["score", "gain", "gap"]
    .map((column) => meanRanks(gridOf(results, column), column === "gap" ? "lowest" : "highest"));
  return from(optimizers.map((optimizer, i): RankRow => {
    const { parentRank = null, bestRank = null } = given.find((row) => row.optimizer === optimizer) ?? {};
    return { optimizer, scoreRank: score[i], gainRank: gain[i], gapRank: gap[i], parentRank, bestRank };
  }));
}
