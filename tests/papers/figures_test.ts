// Not quick: it draws every figure, and drives a browser.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { escape, from } from "arquero";
import { parseHTML } from "linkedom";
import { gainChart, heatmapChart, radarChart, rankChart, rankTable, reflectorPaper, transferChart } from "reflectory";
import { stylesOf } from "../../lib/charts/styles.ts";
import { sample, seeded } from "../../lib/statistics/random.ts";
import { browsing, launch } from "../support/browser.ts";
import { finished, ROOT, start } from "../support/cli.ts";
import { assertLegible } from "../support/figures.ts";
import { near } from "../support/near.ts";
import { scratch } from "../support/scripted.ts";

const paper = await reflectorPaper(), ranks = rankTable(paper.results, paper.rounds);

Deno.test("the figures task writes what is committed, as SVG and PNG, with no label on another", browsing, async () => {
  using folder = scratch();
  const { code, out, err } = await finished(start("figures", ["--out", folder.path]));
  assert.equal(code, 0, err);
  const names = out.trim().split("\n").map((file) => file.slice(folder.path.length + 1));
  const committed = [...Deno.readDirSync(join(ROOT, "outputs/figures"))].map(({ name }) => name);
  assert.deepEqual(names.toSorted(), committed.filter((name) => name.endsWith(".svg")).sort());
  await using browser = await launch();
  const page = await browser.newPage();
  for (const name of names) {
    const svg = Deno.readTextFileSync(join(folder.path, name));
    assert.ok(
      svg === Deno.readTextFileSync(join(ROOT, "outputs/figures", name)),
      `${name} is stale: deno task figures`,
    );
    await assertLegible(page, svg, name);
    const png = new DataView(Deno.readFileSync(join(folder.path, name.replace(/svg$/, "png"))).buffer);
    assert.deepEqual([png.getUint32(0), png.getUint32(16)], [0x89504e47, 2 * Number(svg.match(/width="(\d+)"/)![1])]);
  }
});

Deno.test("charts of any study stay legible, and names stay text", browsing, async () => {
  const names = [
    "<script>alert(1)</script>",
    'A & "B"\u0007',
    "a very long name for an optimizer of one's own",
    "gepa",
    "2024",
  ];
  const grids = [[names, names, [0, 1]], [["failures-only"], ["t"], [0]], [["llm-judge", "mine"], ["one", "two"], [
    0,
  ]]] as const;
  await using browser = await launch();
  const page = await browser.newPage();
  for (const [optimizers, tasks, seeds] of grids) {
    const results = from(optimizers.flatMap((optimizer, i) =>
      tasks.flatMap((task, j) =>
        seeds.map((seed) => {
          const gain = (7 * i + 3 * j + seed) % 5, changed = gain > 0;
          return {
            ...{
              optimizer,
              task,
              seed,
              gain,
              changed,
              score: 50 + gain,
              calibrationGain: 2 * gain,
              gap: gain,
              holm: null,
            },
            ...{
              low: changed ? gain - 3 : null,
              high: changed ? gain + 3 : null,
              rounds: 5,
              parentImprovements: i,
              bestImprovements: j,
            },
          };
        })
      )
    ));
    const ranked = rankTable(results), caption = { source: names[0] };
    const figures = [
      ...[radarChart, rankChart].map((chart) => chart(ranked, caption)),
      ...[transferChart, heatmapChart, gainChart].map((chart) => chart(results, caption)),
    ];
    for (const [i, { svg }] of figures.entries()) await assertLegible(page, svg, `chart ${i} of ${optimizers}`);
  }
});

Deno.test("the radar runs from 9 to 2.5 on a linear scale, with the best outermost", () => {
  const { document } = parseHTML(radarChart(ranks).svg);
  const height = (element: any) => Number(element.getAttribute("transform").match(/translate\([^,]+,([^)]+)\)/)[1]);
  const [rim, centre] = ["rank 2.5", "rank 9"].map((label) =>
    height([...document.querySelectorAll("text")].find((text) => text.textContent === label))
  );
  const outlines = [...document.querySelectorAll('g[stroke-width="1.8"] path')].map((path) => path.getAttribute("d")!)
    .filter((d) => d.endsWith("Z"));
  assert.ok(rim < centre);
  assert.equal(outlines.length, 9);
  outlines.forEach((d, i) => {
    const tip = Math.min(...[...d.matchAll(/,([\d.]+)/g)].map(([, y]) => Number(y)));
    near(2.5 + 6.5 * (tip - rim) / (centre - rim), ranks.get("gainRank", i), 0.001);
  });
});

Deno.test("the nine strategies have four colours, and differ without them", () => {
  const names = ranks.array("optimizer") as string[], looks = names.map(stylesOf(names));
  assert.equal(new Set(looks.map(({ color }) => color)).size, 4);
  assert.equal(new Set(looks.map(({ symbol, dash }) => symbol + dash)).size, 9);
});

Deno.test("a figure refuses another format, and a chart the wrong table", async () => {
  using folder = scratch();
  await assert.rejects(rankChart(ranks).save(join(folder.path, "a.pdf")), /\.svg or \.png/);
  assert.ok(!existsSync(join(folder.path, "a.pdf")));
  assert.throws(() => radarChart(paper.results), /needs a column "gainRank"/);
});

Deno.test("any subset of the paper's rows stays in its picture, and on one scale", browsing, async () => {
  await using browser = await launch();
  const page = await browser.newPage();
  const random = seeded("subsets"), names = ranks.array("optimizer") as string[];
  for (const size of [1, 2, 3, 3, 5, 8]) {
    const some = sample(names, size, random), isIn = escape((row: any) => some.includes(row.optimizer));
    const results = paper.results.filter(isIn), again = rankTable(results, paper.rounds);
    assert.ok([...again.array("parentRank")].every((rank) => rank >= 1 && rank <= size));
    const figures = [ranks.filter(isIn), again].flatMap((table) => [radarChart(table), rankChart(table)]);
    for (const [i, { svg }] of [...figures, gainChart(results)].entries()) {
      await assertLegible(page, svg, `chart ${i} of ${some}`);
      const strays = await page.evaluate(`[...document.querySelectorAll('[aria-label="dot"] > *')].filter((mark) => {
        const [own, frame] = [mark, document.querySelector("svg")].map((one) => one.getBoundingClientRect());
        return own.left < frame.left || own.right > frame.right || own.top < frame.top || own.bottom > frame.bottom;
      }).length`);
      assert.equal(strays, 0, `chart ${i} of ${some}`);
    }
  }
});
