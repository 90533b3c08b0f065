// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { from, fromCSV } from "arquero";
import {
  correlation,
  differenceTable,
  friedmanTest,
  powerTable,
  published,
  rankTable,
  reflectorPaper,
  significanceTable,
  wideTable,
} from "reflectory";
import { near } from "../support/near.ts";

const paper = await reflectorPaper(), rows = (table: any): any[] => table.objects(), exact = rows(paper.results);
const printed = async (name: string) => rows(await published(`reflector_table${name}`));
// Worked out apart from this library, in exact fractions.
const fixture = (name: string) =>
  rows(fromCSV(Deno.readTextFileSync(new URL(`../fixtures/reflector_derived_${name}.csv`, import.meta.url))));
const nameOf = (strategy: string) => strategy === "all" ? "mean" : strategy.toLowerCase();
const runOf = (all: any[], { strategy, dataset }: any) =>
  all.find((row) => row.optimizer === nameOf(strategy) && row.task === dataset);
const [table2, seeds, table4] = await Promise.all(["2_results", "2_seed", "4_transfer"].map(printed));
const column = (table: any, name: string) => rows(table).map((row) => Number(row[name].toFixed(9)));

/** The printed digits as they stand, with no fraction recovered. */
const asPrinted = table2.map(({ strategy, dataset, accuracy_pct: score }, i) => {
  const { calibration_gain_pp: calibrationGain, test_gain_pp: gain, gap_pp: gap } = table4[i];
  const baseline = seeds.find((row) => row.dataset === dataset).accuracy_pct;
  return { optimizer: nameOf(strategy), task: dataset, score, baseline, calibrationGain, gain, gap };
});

/** Holds pairs of values to a tolerance, and counts those that are over 0.05 apart. */
function agree(pairs: number[][], cells: number, within: number, beyond: number) {
  for (const [ours, theirs] of pairs) near(ours, theirs, within);
  assert.deepEqual([pairs.length, pairs.filter(([a, b]) => Math.abs(a - b) > 0.05 + 1e-9).length], [cells, beyond]);
}

Deno.test("each printed percentage goes back to its one fraction", () => {
  for (const counts of fixture("counts")) {
    const run = runOf(exact, counts);
    near(run.score, 100 * counts.test_numerator / counts.test_denominator);
    near(run.baseline, 100 * counts.seed_numerator / counts.test_denominator);
    near(run.calibrationGain, 100 * counts.calibration_gain_numerator / counts.calibration_denominator);
  }
  const baselines = rows(wideTable(paper.results))[0];
  [100 / 294, 282 / 450, 294 / 450, 169 / 450, 180 / 600].forEach((share, i) =>
    near(baselines[seeds[i].dataset], 100 * share)
  );
  const halves = exact.filter(({ task, score }) =>
    task === "IFBench" && Math.abs(3 * score - Math.round(3 * score)) > 0.1
  );
  assert.equal(halves.length, 6);
});

Deno.test("Table 2 is reproduced", async () => {
  for (const row of table2) {
    const { score, acr, bcr, iteration } = runOf(exact, row);
    agree([[score, row.accuracy_pct], [acr, row.acr_pct], [bcr, row.bcr_pct], [iteration, row.iteration]], 4, 0.05, 0);
  }
  const averages = await printed("2_averages");
  const means = (results: any) =>
    averages.map((
      row,
    ) => [
      rows(wideTable(results)).find(({ optimizer }) => optimizer === nameOf(row.strategy)).mean,
      row.avg_accuracy_pct,
    ]);
  agree(means(paper.results), 10, 0.05, 0);
  agree(means(from(asPrinted)), 10, 0.06, 1);
});

Deno.test("Table 3 is reproduced", async () => {
  const [cells, summary] = await Promise.all(["3_differences", "3_summary"].map(printed));
  for (const [results, within, beyond] of [[paper.results, 0.05, 0], [from(asPrinted), 0.1, 12]] as const) {
    const ours = rows(differenceTable(results, paper.pairs));
    const pair = (row: any) =>
      ours.find(({ first, second }) => first === nameOf(row.first_strategy) && second === nameOf(row.second_strategy));
    agree(cells.map((row) => [pair(row)[row.dataset], row.difference_pp]), 35, within, beyond);
    agree(summary.map((row) => [pair(row).mean, row.mean_difference_pp]), 7, 0.05, 0);
    assert.deepEqual(ours.map(({ wins, of }) => `${wins}/${of}`), ["3/5", "2/5", "3/5", "5/5", "3/5", "3/5", "2/5"]);
  }
});

Deno.test("Table 4 and Pearson's r are reproduced", async () => {
  agree(table4.map((row) => [runOf(exact, row).gain, row.test_gain_pp]), 45, 0.05, 0);
  agree(table4.map((row) => [runOf(exact, row).gap, row.gap_pp]), 45, 0.05, 0);
  agree(asPrinted.map(({ score, baseline, gain }) => [score - baseline, gain]), 45, 0.1, 14);
  agree(asPrinted.map(({ calibrationGain, gain, gap }) => [calibrationGain - gain, gap]), 45, 0.1, 4);
  const averages = await printed("4_averages"),
    names = { calibrationGain: "calibration_gain_pp", gain: "test_gain_pp", gap: "gap_pp" };
  const means = (results: any) =>
    Object.entries(names).flatMap(([ours, theirs]) =>
      averages.map((row) => {
        const across = rows(wideTable(results, ours)).find(({ optimizer }) => optimizer === nameOf(row.strategy));
        return [across[row.dataset === "all" ? "mean" : row.dataset], row[theirs]];
      })
    );
  agree(means(paper.results), 45, 0.05, 0);
  agree(means(from(asPrinted)), 45, 0.06, 4);
  near(rows(wideTable(paper.results, "gap"))[0].mean, -0.026, 0.0005);
  near(correlation(paper.results), 0.7016, 0.0001);
  near(correlation(from(asPrinted)), 0.7009, 0.0001);
});

Deno.test("the mean ranks of Figures 1 and 2 are exact, ties included", () => {
  const accuracy = [4.4, 4.1, 4, 8, 4, 4.5, 6.4, 4.8, 4.8], gap = [3.3, 4.8, 3.3, 7.2, 4.4, 6.2, 4.9, 5.4, 5.5];
  for (const results of [paper.results, from(asPrinted)]) {
    const ranks = rankTable(results, paper.rounds);
    assert.deepEqual(
      ["scoreRank", "gainRank", "gapRank", "parentRank"].map((name) => column(ranks, name)),
      [accuracy, accuracy, gap, [3.4, 4.8, 3.8, 3.1, 6, 4.4, 8.8, 4.7, 6]],
    );
    const ties = (name: string) =>
      rows(results).flatMap((a, i, all) =>
        all.slice(i + 1).filter((b) => a.task === b.task && Math.abs(a[name] - b[name]) < 1e-9)
      );
    assert.deepEqual([ties("score").length, ties("gap").length], [4, 8]);
  }
  const rebuilt = asPrinted.map((row) => ({ ...row, gap: row.calibrationGain - (row.score - row.baseline) }));
  assert.deepEqual(column(rankTable(from(rebuilt), paper.rounds), "gapRank"), [
    3.3,
    4.9,
    3.2,
    7.2,
    4.4,
    6.3,
    4.9,
    5.3,
    5.5,
  ]);
});

Deno.test("the cautions hold: noise in the ranks, the seed's lucky pass, and LiveBench-Math's weight", () => {
  const kept = exact.filter(({ changed }) => !changed).map(({ gain }) => gain);
  assert.deepEqual([kept.length, Math.min(...kept).toFixed(1), Math.max(...kept).toFixed(1)], [9, "-1.3", "1.1"]);
  const quiet = column(
    rankTable(from(exact.map((row) => row.changed ? row : { ...row, gain: 0 })), paper.rounds),
    "gainRank",
  );
  assert.ok(quiet[4] === 4.5 && Math.min(...quiet) < 4.5);
  const { seedRight, n, baseline } = exact[0];
  near(100 * seedRight / n, 40.8, 0.05);
  near((3 * baseline - 100 * seedRight / n) / 2, 30.6, 0.05);
  const rest = from(exact.filter(({ task }) => task !== "LiveBench-Math")),
    gains = column(wideTable(rest, "gain"), "mean").slice(0, 9);
  near(correlation(rest), 0.3, 0.005);
  near(gains[0], 1.5, 0.05);
  assert.equal(1 + gains.filter((gain) => gain > gains[0]).length, 6);
});

Deno.test("intervals are recovered from Acr and Bcr", () => {
  for (const row of fixture("power")) {
    const { seedRight, lost, fixed, gain, high, p } = runOf(exact, row);
    assert.deepEqual([seedRight, lost, fixed], [row.seed_correct, row.lost, row.gained]);
    if (row.half_width_pp === null) assert.equal(high, null);
    else near(high - gain, row.half_width_pp, 0.0001), near(p / row.mcnemar_exact_p, 1, 1e-4);
  }
  const expected = [
    [9, 0.28, 10.05, 8.24, 11.99],
    [7, 0.11, 5.34, 4.77, 6.11],
    [8, 0.2, 7.21, 6.24, 8.16],
    [3, 0.11, 5.21, 4.51, 5.39],
    [9, 0.14, 7.32, 6.69, 9.19],
    [36, 0.17, 7.18, 4.51, 11.99],
  ];
  const power = rows(powerTable(paper.results));
  assert.deepEqual(
    power.map((row) =>
      ["changed", "discordant", "halfWidth", "narrowest", "widest"].map((name) => +row[name].toFixed(2))
    ),
    expected,
  );
  near(power.at(-1).examplesNeeded, 1500, 20);
});

Deno.test("the counts of gains that exclude zero are reproduced", () => {
  const rules = rows(significanceTable(paper.results));
  assert.deepEqual(
    rules.map(({ gains, losses }) => [gains, losses]),
    [22, 15, 11, 10, 4, 1].map((gains) => [gains, 0]),
  );
  assert.equal(rules[1].where, "8 LiveBench-Math, 5 OlympiadBench, 2 HotpotQA");
  assert.deepEqual(rules.flatMap(({ where }) => where.match(/\d+ (GPQA|IFBench)/g) ?? []), ["3 IFBench"]);
  const margins = exact.filter(({ low }) => low > 0).map(({ gain, low }) => Number(gain.toFixed(1)) - (gain - low));
  near(Math.min(...margins), 0.02, 0.005); // Of the gain as printed.
  assert.deepEqual(
    exact.filter(({ holm }) => holm !== null && holm < 0.05).map(({ optimizer, task }) => [optimizer, task]),
    [["failures-only", "LiveBench-Math"]],
  );
  near(friedmanTest(paper.results), 0.29, 0.005);
  near(friedmanTest(paper.results, "gap"), 0.37, 0.005);
});
