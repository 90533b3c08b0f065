// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { from } from "arquero";
import { afcPaper, contrastMeans, published } from "reflectory";
import { mean } from "simple-statistics";
import { near } from "../support/near.ts";

const paper = await afcPaper(), rows = (table: any): any[] => table.objects(), all = rows(paper.contrasts);
const of = (name: string, points = all) => points.filter(({ contrast }) => contrast === name);
const means = (name: string, keep = (_: any) => true) => rows(contrastMeans(from(of(name).filter(keep))))[0];
const broad = ({ model }: any) => !model.startsWith("gpt-5");

Deno.test("the headline is 6 and 16 of 43 questions", async () => {
  const { baseline, score, gain } = rows(paper.headline).find(({ model }) => model === "gpt-5-mini");
  assert.equal(paper.headline.numRows(), 19);
  near(baseline, 600 / 43, 0.01);
  near(score, 1600 / 43, 0.01);
  near(gain, 23.3, 0.05);
  const prose = rows(await published("afc_prose_numbers")),
    stated = (unit: string) => prose.filter((row) => row.unit === unit).map(({ value }) => value);
  assert.deepEqual([Math.floor(10 * baseline) / 10, Number(score.toFixed(1))], stated("percent").slice(0, 2));
  near(stated("percent")[1] / stated("percent")[0], 2.68, 0.005);
  near(stated("fraction").at(-2) - stated("fraction").at(-1), 0.0471);
});

Deno.test("the mean gains are recomputed from the points", () => {
  const expected = {
    "rewrite vs original": [13.62, 13.75],
    "rewrite vs original+afc": [13.47, 13.32],
    "original+afc vs original": [0.16, 0.44],
    "original+context vs original": [41.7, 42.1],
  };
  for (const [name, [without, whole]] of Object.entries(expected)) {
    assert.deepEqual([means(name, broad).points, means(name).points], [240, 243]);
    near(means(name, broad).gain, without, 0.01);
    near(means(name).gain, whole, 0.01);
  }
  const hle = means("rewrite vs original+afc", ({ dataset }) => dataset === "hle");
  near(hle.gain, -1.14, 0.01);
  assert.deepEqual([hle.rose, hle.points], [6, 19]);
});

Deno.test("the panels of Figure 4 do not share their originals", () => {
  const apart = (name: string) =>
    of("rewrite vs original").map((a) =>
      Math.abs(a.baseline - of(name).find((b) => a.model === b.model && a.dataset === b.dataset).baseline)
    );
  const [right, left] = ["original+afc vs original", "original+context vs original"].map(apart);
  assert.deepEqual([right, left].map((gaps) => gaps.filter((gap) => gap < 1e-9).length), [237, 2]);
  near(Math.max(...right), 0.84, 0.01);
  near(mean(left), 4.15, 0.01);
  near(Math.max(...left), 16.37, 0.01);
});

Deno.test("Figure 8 has 222 of 243 in its quadrant, and no correlation", async () => {
  const { bothRose, rose, fell, points, r } = means("rewrite vs original"), own = of("rewrite vs original");
  assert.deepEqual([bothRose, points, points - rose - fell, fell], [222, 243, 8, 13]);
  near(r, 0.0106, 0.0001);
  near(Math.min(...own.map(({ alignment }) => alignment)), 0.0114);
  near(Math.max(...own.map(({ alignment }) => alignment)), 0.1583);
  for (const { model, dataset, accuracy_change } of rows(await published("afc_figures_similarity"))) {
    near(own.find((row) => row.model === model && row.dataset === dataset).gain, 100 * accuracy_change, 0.01);
  }
});
