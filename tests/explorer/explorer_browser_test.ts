// Not quick: it drives a browser.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import * as library from "reflectory";
import { data, grade, reflect, seedPrompts } from "../agreement/gepa_task.ts";
import { chain, withFault, worldRun } from "../support/world.ts";
import { browsing, launch, photograph } from "../support/browser.ts";
import { grown, MARKUP, smallRun } from "../support/explorer.ts";
import { fence, scratch, scripted, toyRun } from "../support/scripted.ts";

const { explore, exportRun, loadRun } = library;

/** Runs in the page: opens every fold of an explorer, also those within folds, and gives its text. */
async function unfold(explorer: Element) {
  for (let closed; (closed = [...explorer.querySelectorAll<any>("details:not([open])")]).length > 0;) {
    await Promise.all(closed.map((fold) => new Promise((done) => (fold.ontoggle = done, fold.open = true))));
  }
  return (explorer as HTMLElement).innerText;
}

async function choose(page: Page, id: number) {
  await page.getByRole("spinbutton").fill(String(id));
  return await page.locator(".explorer").evaluate(unfold);
}

/** A run of each kind of optimizer, with something that its explorer must say. */
const runs: Record<string, [(folder: string) => Promise<library.RunRecord>, RegExp]> = {
  "no steps": [toyRun, /no steps yet.*Name the team/s],
  "a hand edit": [async (folder) => {
    const run = await (await toyRun(folder, { optimizer: library.paretoSearch({ iterations: 1 }) })).finish();
    await run.propose("Name the team. topic7=team7");
    return run;
  }, /another child was preferred.*in its trial.*hand edit/s],
  "gepa": [async (folder) => {
    const nodes = Object.entries(seedPrompts(3)).map(([name, prompt], i) => [name, {
      prompt,
      needs: i > 0 ? [`n${i - 1}`] : [],
    }]);
    const metric = (_: string, example: any, { trace }: any) => grade(trace, example);
    const run = await library.openRun(folder, {
      ...{ task: library.workflow({ nodes: Object.fromEntries(nodes), metric }), data },
      optimizer: library.gepa({ budget: 400 }),
      model: scripted(({ messages }) => messages[0].content),
      reflector: scripted(({ messages }) => reflect(messages[0].content)),
    });
    return run.finish();
  }, /was merged in.*What changed from.*Unchanged: n\d.*earlier nodes gave.*What changed from.*merge into/s],
  "gtbp": [
    async (folder) => (await worldRun(folder, withFault(chain, "b"), "abc", { batch: 6 })).finish(),
    /score on its own batch.*Unchanged: first, third.*second gave.*Its target.*Target: .*never scored on the same examples/s,
  ],
  "flare": [async (folder) => {
    const reflector = scripted(() => `Diagnosis: too few rules.\n${fence("Name the team. topic1=team1")}`);
    return (await toyRun(folder, { optimizer: library.flare({ iterations: 1 }), reflector })).finish();
  }, /The evidence: 30 examples.*Parent\s+✗ wrong unknown/s],
  "a baseline": [
    async (folder) => (await toyRun(folder, { optimizer: library.bootstrapFewShot() })).finish(),
    /The reflector had no part in it/,
  ],
  "a recording": [
    () => loadRun("outputs/recorded/flare-retrieval/hotpotqa/FLARE/seed-0"),
    /redacted recording.*What made it.*The evidence/s,
  ],
};

Deno.test("the explorer works as a file, with the network off", browsing, async (t) => {
  using folder = scratch();
  await using browser = await launch();
  const page = await browser.newPage({ offline: true, viewport: { width: 1000, height: 900 } }), faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("request", (request) => /^data:|\.html$/.test(request.url()) || faults.push(request.url()));
  const open = async (file: string) => {
    await page.goto(pathToFileURL(`${folder.path}/${file}`).href);
    await page.getByRole("status").first().waitFor();
  };
  const show = (...explorers: { html: string }[]) => {
    const markup = `<!doctype html><meta charset="utf-8">${explorers.map(({ html }) => html).join("")}`;
    Deno.writeTextFileSync(`${folder.path}/page.html`, markup);
    return open("page.html");
  };
  const texts = (selector: string) => page.locator(selector).allTextContents();
  const selected = async () => Number(await page.getByRole("slider").getAttribute("aria-valuenow"));
  const press = async (...keys: string[]) => {
    const visited = [];
    for (const key of keys) await page.keyboard.press(key), visited.push(await selected());
    return visited;
  };
  const small = await smallRun(`${folder.path}/small`);

  await t.step("the report shows what a candidate changed, fixed and broke, and markup stays text", async () => {
    await exportRun(small);
    await open("small/report.html");
    const text = await page.locator(".explorer").evaluate(unfold);
    assert.deepEqual(await texts(".detail ins"), [`${MARKUP}\n`]);
    assert.deepEqual([await texts(".fixed .id"), await texts(".broke .id")], [["b", "c", "d"], ["a"]]);
    assert.deepEqual(await texts(".fixed .example:first-of-type .text"), [
      ...[`calibration b ${MARKUP}`, "target of calibration b"],
      ...["reply 0 to b", MARKUP],
    ]);
    assert.match(text, /The evidence: 1 example.*train a.*wrong batch a.*Mend it.*Mended/s);
    assert.deepEqual([await page.locator(".explorer img").count(), await page.title()], [0, "Reflectory report"]);
  });

  await t.step("a child with only a trial, a dropped one and a merge", async () => {
    assert.match(await choose(page, 2), /fixed 0 and broke 1 of 2 examples in its trial.*train b.*batch b.*trial b/s);
    const dropped = await choose(page, 3);
    assert.match(dropped, /dropped with 2 of 4.*fixed 1 and broke 0 of 2 calibration/s);
    assert.doesNotMatch(dropped, /100\.0%/);
    assert.match(
      await choose(page, 4),
      /1 more unscored.*Against candidate 1: fixed 0 and broke 1 of 3.*Against candidate 3/s,
    );
    assert.deepEqual(await texts(".detail ins"), ["Three.\n", `${MARKUP}\n`]);
    assert.deepEqual(await texts(".row"), ["seed25.0%on 4front", "175.0%on 4front", "3droppedon 2", "433.3%on 3"]);
    const cells = await page.locator(".cells").evaluateAll((paths) =>
      paths.map((path) => path.getAttribute("d")).join()
    );
    assert.equal(cells.match(/M/g)!.length, 4 + 4 + 2 + 4);
  });

  await t.step("the keyboard reaches everything, with a ring around the focus", async () => {
    await show(explore(small));
    const tab = async (name: string) => {
      await page.keyboard.press("Tab");
      const focused = page.locator(".explorer :focus");
      assert.match(await focused.ariaSnapshot(), new RegExp(name));
      assert.equal(await focused.evaluate((element) => getComputedStyle(element).outlineWidth), "2px");
    };
    await tab('application "Lineage"');
    assert.deepEqual(await press("ArrowDown", "ArrowDown", "ArrowRight", "ArrowLeft", "Home", "End"), [
      2,
      3,
      4,
      1,
      0,
      1,
    ]);
    await tab("slider");
    assert.deepEqual(await press("End", "ArrowRight", "Home", "ArrowRight", "ArrowRight"), [4, 4, 0, 1, 2]);
    await tab('application "Candidates by examples"');
    assert.deepEqual(await press("ArrowDown", "End"), [3, 3]);
    assert.match((await texts(".cell"))[0], /calibration c.*Not asked/);
    assert.deepEqual(await press("ArrowUp"), [1]);
    assert.match((await texts(".cell"))[0], /right reply 1 to c/);
    await tab("Pareto front only");
    await page.keyboard.press("Space");
    assert.equal((await texts(".row")).length, 2);
    for (const name of ["spinbutton", "Seed", "Run's choice", "the seed prompt"]) await tab(name);
    assert.deepEqual(await press("Enter"), [0]);
    assert.equal(await page.locator(".explorer :focus").count(), 1);
  });

  await t.step("the mouse chooses in each chart, and a long grid draws only the rows in sight", async () => {
    await show(explore(small));
    await page.locator(".tree text", { hasText: /^3$/ }).click();
    assert.equal(await selected(), 3);
    await page.locator(".curve .uncalibrated").click({ force: true });
    assert.equal(await selected(), 2);

    await show(explore(await grown(`${folder.path}/long`, { size: 120, columns: 20 }), { candidate: 0 }));
    await page.locator(".grid").evaluate((grid) => grid.scrollTop = grid.scrollHeight);
    await page.getByText("Rows 111 to 120 of 120").waitFor();
    await page.locator(".tree").evaluate((tree) => {
      tree.style.width = "90%";
      return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
    });
    await page.locator(".grid").click({ position: { x: 200, y: 5 } });
    assert.deepEqual([await selected(), (await texts(".row")).length, (await texts(".cell .example")).length], [
      110,
      10,
      1,
    ]);
  });

  for (const [name, [make, expected]] of Object.entries(runs)) {
    await t.step(`every candidate opens: ${name}`, async () => {
      const run = await make(`${folder.path}/${name}`), seen = [];
      await show(explore(run));
      for (const { id } of run.candidates) seen.push(await choose(page, id));
      assert.match(seen.join("\n"), expected);
      assert.doesNotMatch(seen.join("\n") + await page.locator(".explorer").innerHTML(), /undefined|NaN|null|\[object/);
    });
  }

  await t.step("a long diff scrolls in place, so that what made the candidate stays near", async () => {
    const run = await toyRun(`${folder.path}/long-diff`);
    await run.propose(Array.from({ length: 300 }, (_, i) => `Rule ${i}.`).join("\n"));
    await show(explore(run));
    await page.getByRole("spinbutton").fill("1");
    const top = async (name: string) => (await page.getByRole("heading", { name }).boundingBox())!.y;
    assert.ok(await top("What made it") - await top("What changed from") < 900);
    await page.locator(".diff > [dir]").evaluate((box) => box.scrollTo(0, box.scrollHeight));
    assert.ok(await page.locator(".diff > [dir]").evaluate(({ scrollTop }) => scrollTop > 2000));
  });

  await t.step("a real run fits a wide page and a narrow one, in both themes", async () => {
    await exportRun(await loadRun("outputs/recorded/tickets"), `${folder.path}/tickets`);
    await open("tickets/report.html");
    await page.getByRole("spinbutton").fill("3");
    await page.getByRole("spinbutton").blur();
    for (const [colorScheme, width] of [["light", 1000], ["dark", 1000], ["light", 380]] as const) {
      await page.emulateMedia({ colorScheme });
      await page.setViewportSize({ width, height: 900 });
      const explorer = page.locator(".explorer");
      await page.waitForFunction(
        (svg: any) => svg.getBBox().width <= svg.clientWidth,
        await page.locator(".curve svg").elementHandle(),
      );
      assert.ok(await explorer.evaluate(({ scrollWidth, clientWidth }) => scrollWidth <= clientWidth));
      await photograph(explorer, `explorer-${colorScheme}-${width}`);
    }
  });

  assert.deepEqual(faults, []);
});
