// Not quick: it drives a browser.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import { exportRun, loadRun, paretoSearch, split } from "reflectory";
import { seeded } from "../../lib/statistics/random.ts";
import { browsing, launch, photograph } from "../support/browser.ts";
import { scratch, toyExamples, toyRun } from "../support/scripted.ts";
import { chain, withFault, worldRun } from "../support/world.ts";

const reportIn = (folder: string) => pathToFileURL(`${folder}/report.html`).href;
const openAll = () => document.querySelectorAll("details").forEach((fold) => fold.open = true);

Deno.test("the report fits a phone, and its charts suit both themes", browsing, async () => {
  using folder = scratch();
  await using browser = await launch();
  await exportRun(await loadRun("outputs/recorded/tickets"), `${folder.path}/tickets`);
  await exportRun(await (await worldRun(`${folder.path}/gtbp`, withFault(chain, "b"), "abc", { batch: 6 })).finish());
  for (const name of ["tickets", "gtbp"]) {
    for (const [width, colorScheme] of [[360, "dark"], [1000, "light"], [1000, "dark"]] as const) {
      const page = await browser.newPage({ viewport: { width, height: 2400 }, colorScheme });
      await page.goto(reportIn(`${folder.path}/${name}`));
      await page.locator(".explorer").waitFor();
      await photograph(page, `report-${name}-${colorScheme}-${width}`);
      const chart = await page.locator("picture img").first().evaluate((image: HTMLImageElement) => {
        return { scale: image.width / image.naturalWidth, filter: getComputedStyle(image).filter };
      });
      assert.ok(chart.scale > 0.9, `${name} at ${width}: ${chart.scale}`);
      assert.equal(chart.filter.includes("invert"), colorScheme === "dark");
      await page.evaluate(openAll);
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width, name);
    }
  }
});

Deno.test("Hebrew runs from the right, and no emoji is cut in two", browsing, async () => {
  using folder = scratch();
  await using browser = await launch();
  const family = "👨‍👩‍👧‍👦";
  const examples = toyExamples().map((one) => ({
    ...one,
    input: `שלום ${one.id} ${family.repeat(40)} ${one.input} סוף!`,
  }));
  await exportRun(await (await toyRun(folder.path, { data: split(examples) })).finish());
  const page = await browser.newPage({ viewport: { width: 1000, height: 2400 } });
  await page.goto(reportIn(folder.path));
  await page.locator(".explorer").waitFor();
  await page.locator("details").first().click();
  await photograph(page, "report-hebrew");
  const shown = await page.locator("bdi, [dir]").evaluateAll((all) =>
    all.map((element) => ({ text: element.textContent!, direction: getComputedStyle(element).direction }))
      .filter(({ text }) => text.startsWith("שלום"))
  );
  assert.ok(shown.some(({ text }) => text.endsWith("…")) && shown.some(({ text }) => text.includes(" … ")));
  for (const { text, direction } of shown) {
    assert.equal(direction, "rtl");
    assert.doesNotMatch(text.replaceAll(family, ""), /\p{Extended_Pictographic}|\u200d|\ufffd/u);
  }
});

Deno.test(
  "eight iterations on inputs of 50 kB make a page of under 20 MB, with each input whole",
  browsing,
  async () => {
    using folder = scratch();
    await using browser = await launch();
    const filler = (id: string) => {
      const random = seeded(id);
      return Array.from({ length: 4200 }, (_, i) => random().toString(36).slice(2) + (i % 9 ? " " : "\n")).join("");
    };
    const examples = toyExamples(150).map((one) => ({ ...one, input: `${one.input} <b>\n${filler(one.id)}` }));
    const run = await toyRun(folder.path, { data: split(examples), optimizer: paretoSearch({ iterations: 8 }) });
    await exportRun(await run.finish());
    assert.ok(examples[0].input.length > 49_000);
    assert.ok(Deno.statSync(`${folder.path}/report.html`).size < 20e6);
    const page = await browser.newPage();
    await page.goto(reportIn(folder.path));
    await page.locator(".explorer").waitFor();
    const step = page.locator("details", { hasText: "Iteration 8:" }).last();
    await step.evaluate((fold: any) => [fold, ...fold.querySelectorAll("details")].forEach((one) => one.open = true));
    await step.locator("[data-text]").first().waitFor({ state: "detached" });
    const { input } = examples.find(({ id }) => id === run.steps[8].reflections[0].evidence[0])!;
    assert.ok((await step.textContent())!.includes(input));
  },
);
