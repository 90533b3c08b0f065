import { type ColumnTable, from } from "arquero";
import { halfWidth } from "../../analysis/power.ts";
import { type ResultRow, withHolm } from "../../analysis/results.ts";
import { mcNemar } from "../../statistics/significance.ts";
import { published } from "../published.ts";

/** The numbers of "What Should the Reflector See?" (Zhou and Cheng), in the columns that a study's have. */
export interface ReflectorPaper {
  /** Whose numbers they are, for a chart. */
  source: string;
  /** Table 1. */
  datasets: ColumnTable;
  /** The 45 runs of Tables 2 and 4, like `resultTable()`, with `seedRight`: the seed's right answers in the first pass. */
  results: ColumnTable;
  /** Table 5 as printed, like `roundsTable()`. The paper does not give the counts behind it. */
  rounds: ColumnTable;
  /** The pairs that Table 3 compares. */
  pairs: [string, string][];
}

type Printed =
  & Record<"strategy" | "dataset" | "metric" | "first_strategy" | "second_strategy", string>
  & Record<string, number>;

const PASSES = 3;

/**
 * The reflector paper's results. Each printed percentage is taken back to the one fraction that rounds to it, and
 * gains, gaps and intervals are computed from those.
 */
export async function reflectorPaper(): Promise<ReflectorPaper> {
  const names = ["1_datasets", "2_results", "2_seed", "3_summary", "4_transfer", "5_rounds"];
  const tables = await Promise.all(names.map((name) => published(`reflector_table${name}`)));
  const [datasets, runs, seeds, comparisons, transfers, rounds] = tables.map((table) => table.objects() as Printed[]);
  const results = datasets.flatMap(({ dataset, metric, n_test: n, n_calibration }) => {
    const own = (rows: Printed[]) => rows.filter((row) => row.dataset === dataset);
    const steps = metric === "constraints satisfied" ? 2 : 1; // One constraint of two earns half a point.
    const baseline = nearest(own(seeds)[0].accuracy_pct, PASSES * steps * n);
    const seedRight = rightAnswers(own(runs), n);
    return own(runs).map(({ strategy, accuracy_pct, acr_pct, bcr_pct, iteration }) => {
      const score = nearest(accuracy_pct, PASSES * steps * n);
      const gain = score - baseline;
      const changed = iteration > 0;
      const printed = own(transfers).find((row) => row.strategy === strategy)!.calibration_gain_pp;
      const calibrationGain = nearest(printed, steps * n_calibration);
      const lost = Math.round(acr_pct * seedRight / 100);
      const fixed = Math.round(bcr_pct * (n - seedRight) / 100);
      const margin = halfWidth({ n, lost, fixed });
      return {
        optimizer: strategy.toLowerCase(),
        task: dataset,
        n,
        baseline,
        score,
        gain,
        ...changed
          ? { low: gain - margin, high: gain + margin, p: mcNemar(fixed, lost) }
          : { low: null, high: null, p: null },
        holm: null,
        calibrationGain,
        gap: calibrationGain - gain,
        acr: nearest(acr_pct, seedRight),
        bcr: nearest(bcr_pct, n - seedRight),
        lost,
        fixed,
        iteration,
        changed,
        seedRight,
      } satisfies ResultRow & { seedRight: number };
    });
  });
  return {
    source: "Published numbers of Zhou and Cheng, for Qwen3.5-9B",
    datasets: tables[0],
    results: from(withHolm(results)),
    rounds: from(rounds.map((row) => ({
      optimizer: row.strategy.toLowerCase(),
      roundsPerParent: row.rounds_per_parent_improvement,
      roundsPerBest: row.rounds_per_best_improvement,
      parentRank: row.rank_parent,
      bestRank: row.rank_best,
    }))),
    pairs: comparisons.map((row) => [row.first_strategy.toLowerCase(), row.second_strategy.toLowerCase()]),
  };
}

/** The fraction with this denominator that is nearest to a percentage, in percent. */
function nearest(percent: number, denominator: number): number {
  return 100 * Math.round(percent * denominator / 100) / denominator;
}

/** The one count of right answers that makes every printed Acr and Bcr a whole number of examples. */
function rightAnswers(runs: readonly Printed[], n: number): number {
  const fits = (percent: number, denominator: number) =>
    Math.abs(nearest(percent, denominator) - percent) <= 0.05 + 1e-9;
  const counts = [...Array(n).keys()]
    .filter((right) => runs.every(({ acr_pct, bcr_pct }) => fits(acr_pct, right) && fits(bcr_pct, n - right)));
  if (counts.length !== 1) {
    throw new Error(`${counts.length} counts of right answers fit the rates of ${runs[0].dataset}`);
  }
  return counts[0];
}
