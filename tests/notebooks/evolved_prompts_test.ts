// Not quick: it starts a notebook's kernel.
import assert from "node:assert/strict";
import { loadRun, readExamples } from "reflectory";
import { ROOT } from "../support/cli.ts";
import { checkCells, execute, replayed, servedBy, shown } from "../support/notebook.ts";
import { fence, isReflection, scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/06-evolved-prompts.ipynb";

Deno.test("the notebook's cells type-check, and are linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("with no model, it shows the outputs that are saved in it", async () => {
  await replayed(NOTEBOOK);
});

Deno.test("on a server it finds the one sentence that matters, and can be run again for nothing", async () => {
  const tickets = await readExamples(`${ROOT}/data/examples/tickets.csv`, { input: "text", target: "team" });
  const teams = new Map(tickets.map(({ input, target }) => [input, target]));
  using folder = scratch();
  await using server = serve((request) => {
    if (isReflection(request)) return fence("Be kind. Follow the house rules. Take your time.");
    const { messages } = request;
    return messages[0].content.includes("house rules") ? teams.get(messages.at(-1).content) : "Billing";
  });
  const settings = { ...servedBy(server.url, folder.path), REFLECTORY_SIZE: "small" };
  const first = shown(await execute(NOTEBOOK, settings)), sent = server.requests.length;
  assert.equal((await loadRun(`${folder.path}/evolved-prompts/scripted`)).best.prompt, "Follow the house rules.");
  assert.match(first.join(), /helps \+80\.0/);
  await execute(NOTEBOOK, settings);
  assert.equal(server.requests.length - sent, 0);
});
