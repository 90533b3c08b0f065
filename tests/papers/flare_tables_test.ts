// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { from } from "arquero";
import { curveChart, curveTable, deltaChart, deltaTable, flare, leadTable, openRun, openStudy } from "reflectory";
import { published, sweepChart, sweepTable } from "reflectory";
import { fence, isReflection, scratch, scripted } from "../support/scripted.ts";

const rows = (name: string, n: number) =>
  Array.from({ length: n }, (_, i) => ({ id: `${name}${i}`, input: `${name} ${i}`, target: "yes" }));
const task = { prompt: "1", metric: (output: string) => output === "yes" };
const dataOf = (size: number) => ({ train: rows("a", 2), calibration: rows("b", size), test: rows("c", 10) });

/** The prompt k gets the inputs below k right. The reflector writes 2, 3 or 7 by the seed, and then 0. */
const model = scripted((request, draw) => {
  if (isReflection(request)) return fence(draw.endsWith("/1") ? `${[2, 3, 7][parseInt(draw)]}` : "0");
  return Number(request.messages[1].content.split(" ")[1]) < Number(request.messages[0].content) ? "yes" : "no";
});
const rounded = (table: any) =>
  table.objects().map((row: any) => Object.values(row).map((x) => typeof x === "number" ? Number(x.toFixed(2)) : x));

async function study(sizes: Record<string, number>, seeds = [0, 1, 2]) {
  using folder = scratch();
  const tasks = Object.fromEntries(Object.entries(sizes).map(([name, size]) => [name, { task, data: dataOf(size) }]));
  const optimizers = { FLARE: flare({ iterations: 1 }), idle: flare({ iterations: 0 }) };
  return await (await openStudy(folder.path, { optimizers, tasks, seeds, model, passes: 1 })).finish();
}

Deno.test("a study's tables have the paper's columns, with the SD over n − 1", async () => {
  const done = await study({ large: 20, small: 1 }), sweep = sweepTable(done), deltas = deltaTable(done);
  assert.deepEqual(sweep.columnNames(), (await published("flare_table2_validation_sweep")).columnNames());
  const printed = (await published("flare_table4_rag")).columnNames();
  assert.deepEqual(deltas.columnNames().filter((name) => printed.includes(name)), printed);
  // Test scores of 20, 30 and 70 have mean 40 and SD √700. One calibration example is already right, and ends the search.
  assert.deepEqual(rounded(sweep).map((row: any) => row.slice(1).join()), [
    ...["1,Baseline,10,0", "1,FLARE,10,0", "1,idle,10,0"],
    ...["20,Baseline,10,0", "20,FLARE,40,26.46", "20,idle,10,0"],
  ]);
  assert.deepEqual(rounded(deltas)[0], ["large", "scripted", "FLARE", 3, 10, 0, 40, 26.46, 30, -15, 0]);
  // With one side constant, t = 30 / √(700 / 3) on two degrees of freedom, and p = 1 − t / √(t² + 2).
  assert.deepEqual(rounded(leadTable(deltas, "FLARE", "idle")).map((row: any) => row.slice(2)), [
    [30, 0, 0.19, 0.38],
    [0, 0, null, null],
  ]);
  assert.throws(() => leadTable(deltas), /both FLARE and GEPA: the optimizers are FLARE, idle/);
});

Deno.test("one seed has no SD and no p, and two tasks of one size are no sweep", async () => {
  const done = await study({ one: 5, two: 5 }, [1]), deltas = deltaTable(done);
  assert.deepEqual([deltas.get("optimized_sd", 0), leadTable(deltas, "FLARE", "idle").get("p", 0)], [null, null]);
  assert.doesNotMatch(deltaChart(deltas).svg, /NaN/);
  assert.throws(() => sweepTable(done), /both one and two calibrate on 5/);
});

Deno.test("a curve has every calibrated candidate, and their test scores once they are tested", async () => {
  using folder = scratch();
  const run = await openRun(folder.path, {
    task,
    data: dataOf(5),
    optimizer: flare({ iterations: 2 }),
    model,
    seed: 1,
  });
  assert.deepEqual(curveTable(await run.finish()).array("test"), [null, null, null]);
  assert.doesNotMatch(curveChart(curveTable(run)).svg, /NaN/);
  assert.deepEqual(rounded(curveTable(await run.testCurve())), [
    [0, 0, 20, 10, 10, false],
    [1, 1, 60, 30, 30, true],
    [2, 2, 0, 0, 0, false],
  ]);
});

Deno.test("the sweep's axis is logarithmic, its bands are one SD each way, and names stay text", () => {
  const points = [10, 100, 1000].map((validation_size, i) => {
    return { llm: "<b>", validation_size, method: "<i>", micro_f1_mean: 40 + 2 * i, micro_f1_sd: 2 };
  });
  const { svg } = sweepChart(from(points));
  const path = (mark: string) =>
    svg.split(`aria-label="${mark}"`).at(-1)!.match(/ d="(.*?)"/)![1].match(/[\d.]+,[\d.]+/g)!
      .map((point) => point.split(",").map(Number));
  const line = path("line"), band = path("area"), close = (a: number, b: number) => Math.abs(a - b) < 0.01;
  assert.ok(close(line[1][0] - line[0][0], line[2][0] - line[1][0]));
  assert.ok(close(band[0][1], line[1][1]) && close(band[3][1], line[1][1]));
  assert.doesNotMatch(svg, /<[bi]>/);
  assert.throws(() => sweepChart(from([{ llm: "x" }])), /needs a column "validation_size"/);
});
