// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { readExamples } from "reflectory";
import { setUpJupyter } from "../../lib/cli/jupyter.ts";
import { browsing, launch } from "../support/browser.ts";
import { ROOT } from "../support/cli.ts";
import { checkCells, execute, servedBy } from "../support/notebook.ts";
import { fence, isReflection, scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/01-step-through.ipynb";
const tickets = await readExamples(join(ROOT, "data/examples/tickets.csv"), { input: "text", target: "team" });

/** Right on one more team's tickets for each rule that the prompt has gained. */
function script(body: any) {
  if (isReflection(body)) return fence(`- Rule ${body.messages.at(-1).content.length}.`);
  const team = tickets.find(({ input }) => input === body.messages.at(-1).content)?.target as string ?? "Billing";
  const rules = body.messages[0].content.split("\n").length - 1;
  return ["Billing", "Repairs", "Shipping", "Software", "Sales"].indexOf(team) <= rules ? team : "Billing";
}

Deno.test("the notebook's cells type-check, and are linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("the notebook runs, and each cell after the first shows its result", async () => {
  using runs = scratch();
  await using server = serve(script);
  const outputs = (await execute(NOTEBOOK, servedBy(server.url, runs.path))).slice(1);
  assert.deepEqual(outputs.map((shown: any[]) => shown.length), outputs.map(() => 1));
  assert.ok(outputs.slice(0, -2).every(([shown]: any[]) => shown.data["text/html"]));
  assert.match(JSON.stringify(outputs), /The gain is real/);
});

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
      env: { ...env, ...servedBy(server.url, runs.path), JUPYTER_CONFIG_DIR: runs.path, JUPYTER_DATA_DIR: runs.path },
      stderr: "null",
    }).spawn();
    const browser = await launch();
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
