// Not quick: it starts a notebook's kernel.
import assert from "node:assert/strict";
import { router } from "../install/applications.ts";
import { checkCells, execute, servedBy, shown } from "../support/notebook.ts";
import { scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/07-application.ipynb";

Deno.test("the notebook's cells type-check, and are linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("the notebook improves the application, moves it to the small model, and catches the edit", async () => {
  using runs = scratch();
  await using server = serve(router);
  const outputs = shown(
    await execute(NOTEBOOK, { ...servedBy(server.url, runs.path), REFLECTORY_SMALL_MODEL: "small" }),
  );
  assert.ok(outputs.slice(1).every(Boolean));
  assert.match(outputs.join(), /The gain is real[^]*prompts.json[^]*No worse[^]*Shipping small[^]*Worse: today/);
});
