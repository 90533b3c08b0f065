// Not quick: it starts a notebook's kernel.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { readExamples } from "reflectory";
import { browsing, photograph } from "../support/browser.ts";
import { ROOT } from "../support/cli.ts";
import { openLab } from "../support/lab.ts";
import { checkCells, execute, servedBy, shown } from "../support/notebook.ts";
import { fence, isReflection, journalOf, scratch, serve, toy, toyExamples, toyTask } from "../support/scripted.ts";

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

Deno.test("the notebook runs, and each cell after the first two shows its result", async () => {
  using runs = scratch();
  await using server = serve(script);
  const outputs = (await execute(NOTEBOOK, servedBy(server.url, runs.path))).slice(2);
  assert.deepEqual(outputs.map((shown: any[]) => shown.length), outputs.map(() => 1));
  assert.ok(outputs.slice(0, -2).every(([shown]: any[]) => shown.data["text/html"]));
  assert.match(JSON.stringify(outputs), /The gain is real/);
});

Deno.test("with its first cell changed it runs on another file, and all of it again sends nothing", async () => {
  using folder = scratch();
  await using server = serve((body) => toy(body));
  const rows = toyExamples().map(({ input, target }) => `${input},${target}`);
  Deno.writeTextFileSync(`${folder.path}/items.csv`, ["item,owner", ...rows].join("\n"));
  const yours = {
    ...{ name: "mine", file: `${folder.path}/items.csv`, columns: { input: "item", target: "owner" } },
    ...{ task: { prompt: toyTask.prompt }, model: "scripted", baseURL: server.url },
    ...{ rule: "topic7=team7", newInput: "item on topic0" },
  };
  const notebook = JSON.parse(Deno.readTextFileSync(join(ROOT, NOTEBOOK)));
  const cell = (source: string) => ({ ...notebook.cells[1], id: crypto.randomUUID(), source });
  notebook.cells[1] = cell(`const yours = ${JSON.stringify(yours)};`);
  notebook.cells.push(cell(`await openRun(run.folder, { task, data, optimizer, model, seed: 1 }).catch(() => {});
    await run.step().then(() => "It stepped.", (error) => error.message);`));
  const copy = `notebooks/copy-${crypto.randomUUID()}.ipynb`;
  Deno.writeTextFileSync(join(ROOT, copy), JSON.stringify(notebook));
  try {
    const settings = { REFLECTORY_RUNS: folder.path, OPENAI_API_KEY: "none" };
    assert.match(shown(await execute(copy, settings)).join(), /The gain is real[^]*team0[^]*latest attempt to open/);
    const journal = journalOf(`${folder.path}/mine/scripted/main`), sent = server.requests.length;
    await execute(copy, settings);
    assert.deepEqual([server.requests.length, journalOf(`${folder.path}/mine/scripted/main`)], [sent, journal]);
  } finally {
    Deno.removeSync(join(ROOT, copy));
  }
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
    await using lab = await openLab(Deno.readTextFileSync(join(ROOT, NOTEBOOK)), servedBy(server.url, runs.path));
    try {
      const { page, command } = lab;
      const output = (text: RegExp) => page.locator(".jp-OutputArea-output", { hasText: text }).first();

      for (const theme of ["Dark", "Light"]) {
        await output(/held-out examples/).waitFor();
        await lab.theme(theme);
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
        await photograph(page, `lab-${theme}`);
      }

      await page.getByText("Deno | Idle").waitFor();
      await command("notebook:clear-all-cell-outputs");
      await command("notebook:run-all-cells");
      await held.promise;
      await page.locator(".jp-OutputArea-output progress").first().waitFor();
      await page.locator(".jp-OutputArea-output:has(progress) img").waitFor();
      await photograph(page, "lab-Live");
      await command("notebook:interrupt-kernel");
      await output(/Interrupted/).waitFor();
      gate.resolve();
      await page.getByText("Deno | Idle").waitFor();

      await output(/a test uses up a look/).waitFor(); // The kernel runs on through the cells that are queued.

      // A new cell finds the same run, and steps on.
      await command("notebook:insert-cell-below");
      await command("notebook:replace-selection", {
        text: "const made = run.iterations; await run.step(); `went on by ${run.iterations - made}`",
      });
      await command("notebook:run-cell");
      await output(/went on by 1/).waitFor();

      await page.getByRole("link", { name: "the default" }).click();
      await page.locator(".jp-MarkdownViewer h1", { hasText: "The default optimizer" }).waitFor();
    } finally {
      gate.resolve();
    }
  },
);
