// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { from } from "arquero";
import * as fc from "fast-check";
import {
  correlation,
  differenceTable,
  openStudy,
  paretoSearch,
  published,
  rankTable,
  resultTable,
  roundsTable,
  wideTable,
} from "reflectory";
import { sum } from "simple-statistics";
import { near } from "../support/near.ts";
import { fence, isReflection, scratch, scripted } from "../support/scripted.ts";

const rows = (table: any): any[] => table.objects();
const result = (optimizer: string, task: string, score: number, more = {}) => ({
  ...{ optimizer, task, score, baseline: 10, gain: score - 10, gap: -score, calibrationGain: 0 },
  ...{ rounds: 20, parentImprovements: 0, bestImprovements: 0, ...more },
});

Deno.test("seeds are averaged first, and a missing run is a gap and not a zero", () => {
  const results = from([result("a", "x", 20), result("a", "x", 40), result("b", "x", 30), result("a", "y", 50)]);
  assert.deepEqual(rows(wideTable(results)).slice(1), [
    { optimizer: "a", x: 30, y: 50, mean: 40 },
    { optimizer: "b", x: 30, y: null, mean: null },
    { optimizer: "mean", x: 30, y: null, mean: null },
  ]);
  assert.deepEqual(rows(differenceTable(results)), [{
    first: "a",
    second: "b",
    x: 0,
    y: null,
    mean: 0,
    wins: 0,
    of: 1,
  }]);
  assert.deepEqual(rows(rankTable(results)).map(({ scoreRank }) => scoreRank), [1.5, 1.5]);
  assert.equal(correlation(results), null);
});

Deno.test("rounds for each improvement count none as one, and show the counts", () => {
  const counts = (parentImprovements: number, bestImprovements: number) => ({ parentImprovements, bestImprovements });
  const [a, b] = rows(roundsTable(from([
    ...[result("a", "x", 0, counts(4, 1)), result("b", "x", 0, counts(1, 0))],
    ...[result("a", "y", 0, counts(0, 0)), result("b", "y", 0, counts(10, 2))],
  ])));
  assert.deepEqual(Object.values(a), ["a", 12.5, 20, 1.5, 1.75, 40, 4, 1]);
  assert.deepEqual(Object.values(b), ["b", 11, 15, 1.5, 1.25, 40, 11, 2]);
});

Deno.test("beating a weak parent is not beating the best, and a tie is neither", async () => {
  using folder = scratch();
  // Each prompt names the examples that it gets right. All of them stay on the front, but for the tie's twin.
  const prompts = ["0 1 2", "3", "4 5", "0 1 3", "0 2 3 4", "5", "1 5", "2 4 5"];
  const model = scripted((request, draw) =>
    isReflection(request)
      ? fence(prompts[+draw.split("/")[3]])
      : String(request.messages[0].content.includes(request.messages[1].content.at(-1)))
  );
  const part = (name: string) => [0, 1, 2, 3, 4, 5].map((i) => ({ id: `${i}`, input: `${name} ${i}` }));
  const study = await openStudy(folder.path, {
    optimizers: [paretoSearch({ strategy: "no-examples", iterations: 7 })],
    tasks: {
      t: {
        task: {
          prompt: prompts[0],
          metric: (reply) => reply === "true",
        },
        data: { train: part("a"), calibration: part("b"), test: part("c") },
      },
    },
    model,
  });
  const [row] = rows(resultTable(await study.finish())), { candidates } = study.runs[0].run;
  const size = (id: number) => prompts[id].split(" ").length;
  const better = candidates.slice(1).filter(({ id, parents }) => size(id) > size(parents[0])).length;
  assert.ok(better > 1 && better < 7);
  assert.deepEqual([row.rounds, row.parentImprovements, row.bestImprovements, row.iteration], [7, better, 1, 4]);
});

Deno.test("mean ranks add up as ranks do, whatever the order of the rows", () => {
  const scores = fc.array(fc.array(fc.nat(4), { minLength: 4, maxLength: 4 }), { minLength: 1, maxLength: 5 });
  fc.assert(
    fc.property(scores, (grid) => {
      const results = grid.flatMap((task, t) => task.map((score, o) => result(`o${o}`, `t${t}`, score)));
      const [ranks, reversed] = [results, results.toReversed()].map((all) => rows(rankTable(from(all))));
      near(sum(ranks.map(({ scoreRank }) => scoreRank)), 10);
      ranks.forEach((
        { scoreRank, gapRank },
        i,
      ) => (near(reversed[3 - i].scoreRank, scoreRank), near(gapRank, scoreRank)));
    }),
    { seed: 0 },
  );
});

Deno.test("a wrong table or name is refused, with what would do", async () => {
  const results = from([result("a", "x", 1), result("b", "mean", 2)]);
  assert.throws(() => wideTable(results, "acc"), /needs a column "acc": it has optimizer, task/);
  assert.throws(() => wideTable(results), /cannot be called "mean"/);
  assert.throws(() => differenceTable(results, [["a", "B"]]), /no optimizer "B": they have a, b/);
  assert.throws(() => rankTable(resultTable({ runs: [] })), /no rows/);
  assert.throws(() => rankTable({} as any), /Arquero table/);
  for (const name of ["table9", "../examples/tickets"]) await assert.rejects(published(name), /no published table/);
});
