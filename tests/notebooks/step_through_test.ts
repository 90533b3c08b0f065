// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";
import { readExamples } from "reflectory";
import { setUpJupyter, succeed } from "../../lib/cli/jupyter.ts";
import { ROOT } from "../support/cli.ts";
import { lacks } from "../support/needs.ts";
import { fence, isReflection, scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/01-step-through.ipynb";
const cellsOf = (file: string) =>
  JSON.parse(Deno.readTextFileSync(file)).cells.filter((cell: any) => cell.cell_type === "code");
const tickets = await readExamples(join(ROOT, "data/examples/tickets.csv"), { input: "text", target: "team" });

/** Right on one more team's tickets for each rule that the prompt has gained. */
function script(body: any) {
  if (isReflection(body)) return fence(`- Rule ${body.messages.at(-1).content.length}.`);
  const team = tickets.find(({ input }) => input === body.messages.at(-1).content)?.target as string ?? "Billing";
  const rules = body.messages[0].content.split("\n").length - 1;
  return ["Billing", "Repairs", "Shipping", "Software", "Sales"].indexOf(team) <= rules ? team : "Billing";
}

const settings = (url: string, runs: string) => ({
  REFLECTORY_MODEL: "scripted",
  OPENAI_BASE_URL: url,
  OPENAI_API_KEY: "none",
  REFLECTORY_RUNS: runs,
});

// `deno check` and `deno lint` do not read notebooks, and `deno fmt --check` rejects even one that it has just formatted.
Deno.test("the notebook's cells type-check, and are linted and formatted", async () => {
  const file = join(ROOT, "notebooks", "cells.check.ts");
  Deno.writeTextFileSync(file, cellsOf(join(ROOT, NOTEBOOK)).map((cell: any) => `${cell.source.join("")}\n`).join(""));
  try {
    for (const tool of [["check"], ["lint"], ["fmt", "--check"]]) await succeed(Deno.execPath(), [...tool, "-q", file]);
  } finally {
    Deno.removeSync(file);
  }
});

Deno.test("the notebook runs, and each cell after the first shows its result", async () => {
  using runs = scratch();
  await using server = serve(script);
  const { python, env } = await setUpJupyter(), executed = join(runs.path, "executed.ipynb");
  await succeed(python, ["tests/notebooks/execute.py", NOTEBOOK, executed], {
    ...env,
    ...settings(server.url, runs.path),
  });
  const outputs = cellsOf(executed).slice(1).map((cell: any) => cell.outputs);
  assert.deepEqual(outputs.map((shown: any[]) => shown.length), outputs.map(() => 1));
  assert.ok(outputs.slice(0, -2).every(([shown]: any[]) => shown.data["text/html"]));
  assert.match(JSON.stringify(outputs), /The gain is real/);
});

const executablePath = Deno.env.get("CHROMIUM") ?? Deno.env.get("PATH")!.split(delimiter)
  .flatMap((folder) => ["chromium", "chromium-browser", "google-chrome"].map((name) => join(folder, name))).find(
    existsSync,
  );
const browsing = {
  ignore: lacks("Chromium, on PATH or named by CHROMIUM", executablePath),
  sanitizeOps: false,
  sanitizeResources: false,
};

Deno.test(
  "in JupyterLab, the saved outputs show untrusted in both themes, and Interrupt keeps the kernel",
  browsing,
  async () => {
    using runs = scratch();
    const gate = Promise.withResolvers<void>(), held = Promise.withResolvers<void>();
    await using server = serve(async (body) => {
      if (server.requests.length > 200) held.resolve(), await gate.promise; // By then, finish() is at work.
      return script(body);
    });
    // A copy, since JupyterLab saves what it runs.
    const copy = `notebooks/copy-${Deno.pid}.ipynb`;
    Deno.copyFileSync(join(ROOT, NOTEBOOK), join(ROOT, copy));
    const { python, env } = await setUpJupyter(),
      spare = Deno.listen({ hostname: "127.0.0.1", port: 0 }),
      { port } = spare.addr;
    spare.close();
    const flags = [
      `--port=${port}`,
      "--ip=127.0.0.1",
      "--no-browser",
      `--FileCheckpoints.checkpoint_dir=${runs.path}`,
      "--allow-root",
      "--IdentityProvider.token=t",
      "--LabApp.expose_app_in_browser=True",
      "--LabApp.news_url=",
      "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ];
    const lab = new Deno.Command(python, {
      args: ["-m", "jupyterlab", ...flags],
      cwd: ROOT,
      env: { ...env, ...settings(server.url, runs.path), JUPYTER_CONFIG_DIR: runs.path, JUPYTER_DATA_DIR: runs.path },
      stderr: "null",
    }).spawn();
    const browser = await chromium.launch({
      executablePath,
      args: ["--disable-quic", "--disable-background-networking"],
    });
    try {
      const page = await browser.newPage({ viewport: { width: 1200, height: 7000 } });
      page.setDefaultTimeout(90_000);
      const url = `http://127.0.0.1:${port}/lab/tree/${copy}?token=t`;
      for (let tries = 0; !await page.goto(url).then(() => true, () => false) && tries < 240; tries++) await sleep(500);
      const command = (id: string, args = {}) =>
        page.evaluate(([id, args]) => void (globalThis as any).jupyterapp.commands.execute(id, args), [id, args]);
      const output = (text: RegExp) => page.locator(".jp-OutputArea-output", { hasText: text }).first();

      const pictures = Deno.env.get("REFLECTORY_SCREENSHOTS");
      const photograph = (name: string) => pictures && page.screenshot({ path: join(pictures, `lab-${name}.png`) });

      for (const theme of ["Dark", "Light"]) {
        await output(/held-out examples/).waitFor();
        await command("apputils:change-theme", { theme: `JupyterLab ${theme}` });
        await page.locator(`body[data-jp-theme-name="JupyterLab ${theme}"]`).waitFor({ state: "attached" });
        await page.locator("#jupyterlab-splash").waitFor({ state: "detached" });
        assert.equal(await page.locator(".jp-OutputArea-output.jp-mod-trusted").count(), 0);
        const widths = await page.locator(".jp-OutputArea-output img").evaluateAll((images) =>
          images.map((image: any) => image.naturalWidth)
        );
        assert.deepEqual(widths, [640, 640]);
        assert.match(
          await page.locator(".jp-OutputArea-output ins").first().evaluate((ins) =>
            getComputedStyle(ins).backgroundColor
          ),
          /46, 160, 67/,
        );
        await photograph(theme);
      }

      await page.getByText("Deno | Idle").waitFor();
      await command("notebook:clear-all-cell-outputs");
      await command("notebook:run-all-cells");
      await held.promise;
      await page.locator(".jp-OutputArea-output progress").first().waitFor();
      await page.locator(".jp-OutputArea-output:has(progress) img").waitFor();
      await photograph("Live");
      await command("notebook:interrupt-kernel");
      await output(/Interrupted/).waitFor();
      gate.resolve();
      await page.getByText("Deno | Idle").waitFor();

      // A new cell finds the same run, and steps on.
      await command("notebook:insert-cell-below");
      await command("notebook:replace-selection", {
        text: "const made = run.iterations; await run.step(); `went on by ${run.iterations - made}`",
      });
      await command("notebook:run-cell");
      await output(/went on by 1/).waitFor();
    } finally {
      gate.resolve();
      await browser.close();
      lab.kill();
      await lab.status;
      Deno.removeSync(join(ROOT, copy));
    }
  },
);
