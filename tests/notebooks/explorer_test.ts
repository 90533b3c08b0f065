// Not quick: it starts a notebook's kernel.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { explore, loadRun } from "reflectory";
import { browsing, photograph } from "../support/browser.ts";
import { ROOT } from "../support/cli.ts";
import { MARKUP, smallRun } from "../support/explorer.ts";
import { openLab } from "../support/lab.ts";
import { scratch } from "../support/scripted.ts";

/** A notebook that someone else ran, with an explorer of each run. */
async function notebookOf(folders: string[]) {
  const cell = (source: string, outputs: any[], id: string) => {
    return { cell_type: "code", id, metadata: {}, execution_count: null, source, outputs };
  };
  const cells = [cell('import { explore, loadRun } from "reflectory";', [], "imports")];
  for (const folder of folders) {
    const data = { "text/html": explore(await loadRun(folder)).html };
    const source = `explore(await loadRun(${JSON.stringify(folder)}));`;
    cells.push(cell(source, [{ output_type: "display_data", data, metadata: {} }], `run${cells.length}`));
  }
  const kernelspec = { name: "deno", display_name: "Deno", language: "typescript" };
  return JSON.stringify({ nbformat: 4, nbformat_minor: 5, metadata: { kernelspec }, cells });
}

Deno.test("the explorer works in JupyterLab", browsing, async (t) => {
  using folder = scratch();
  await smallRun(folder.path);
  await using lab = await openLab(await notebookOf([folder.path, `${ROOT}/outputs/recorded/tickets`]), {}, 2400);
  const { page, command } = lab, outputs = page.locator(".jp-OutputArea-output"), explorers = page.locator(".explorer");
  const selected = () => page.getByRole("slider").evaluateAll((all) => all.map((one) => Number(one.ariaValueNow)));
  const notebook = () =>
    page.evaluate(() => {
      const { activeCellIndex, widgets } = (globalThis as any).jupyterapp.shell.currentWidget.content;
      return { active: activeCellIndex, types: widgets.map(({ model }: any) => model.type).join() };
    });
  const inBothThemes = async (name: string) => {
    for (const theme of ["Dark", "Light"]) {
      await lab.theme(theme);
      await photograph(page, `explorer-lab-${name}-${theme}`);
    }
  };

  await t.step("untrusted, it is a picture and the best candidate's changes", async () => {
    await page.getByText("This is a still picture").nth(1).waitFor();
    await inBothThemes("untrusted");
    const widths = await outputs.locator("img").evaluateAll((images) => images.map((image: any) => image.naturalWidth));
    assert.deepEqual([widths, await explorers.count()], [[840, 840], 0]);
    assert.equal((await outputs.locator("ins").first().textContent())!.trim(), MARKUP);
    assert.doesNotMatch(await outputs.first().innerText(), /const |function/);
  });

  await t.step("once run, it takes its keys from the notebook, and leaves the other explorer alone", async () => {
    await page.getByText("Deno | Idle").waitFor();
    await command("notebook:run-all-cells");
    await explorers.nth(1).waitFor();
    await page.getByText("Deno | Idle").waitFor();
    await inBothThemes("trusted");
    assert.equal(await explorers.first().locator("ins").textContent(), `${MARKUP}\n`);

    const [, other] = await selected();
    await explorers.first().locator(".tree text", { hasText: /^0$/ }).click();
    const before = await notebook();
    for (const key of ["ArrowRight", "ArrowDown", "x", "d", "d", "a", "m", "ArrowDown"]) await page.keyboard.press(key);
    assert.deepEqual([await selected(), await notebook()], [[3, other], before]);

    for (const key of ["Tab", "ArrowLeft", "Tab", "ArrowUp", "ArrowRight"]) await page.keyboard.press(key);
    assert.match(await page.locator(".cell").first().innerText(), /calibration .*Candidate 1/s);
    await explorers.first().getByText("What it said").focus();
    await page.keyboard.press("Enter");
    await page.getByText(`Mended. ${MARKUP}`).waitFor();
    await explorers.first().getByRole("spinbutton").selectText();
    await page.keyboard.press("2"); // In the notebook, this makes a heading.
    assert.deepEqual([await selected(), await notebook()], [[2, other], before]);
  });

  await t.step("Ctrl+S still saves, and Escape gives the keys back", async () => {
    const saved = page.waitForResponse((reply) =>
      reply.request().method() === "PUT" && reply.url().includes("/contents/")
    );
    await page.keyboard.press("ControlOrMeta+s");
    await saved;
    for (const key of ["Escape", "ArrowUp"]) await page.keyboard.press(key);
    await page.locator(".jp-Cell.jp-mod-active", { hasText: "import" }).waitFor();
  });

  await t.step("in the saved notebook, now trusted, the keyboard reaches one that was out of sight", async () => {
    await page.setViewportSize({ width: 1200, height: 600 });
    await page.reload();
    await explorers.first().waitFor();
    await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
    await page.locator(".jp-InputPrompt").first().click();
    for (const key of ["ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
    const last = page.locator(".jp-Cell.jp-mod-active", { hasText: "tickets" });
    await last.locator(".explorer").waitFor();
    for (let tabs = 0; await last.locator(".tree:focus").count() === 0; tabs++) {
      assert.ok(tabs < 20, "Tab does not reach the explorer");
      await page.keyboard.press("Tab");
    }
    await page.keyboard.press("Home");
    assert.equal(await last.getByRole("slider").getAttribute("aria-valuenow"), "0");
  });
});
