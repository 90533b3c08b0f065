import assert from "node:assert/strict";
import { readFileSync, rmSync } from "node:fs";
import { plantedModel, plantedRun } from "../support/planted.ts";
import { journalOf, scratch, scripted } from "../support/scripted.ts";

const filesOf = (folder: string) => [journalOf(folder), readFileSync(`${folder}/ablations.jsonl`, "utf8")];

Deno.test("a pruning that is stopped at any point and resumed ends as an unbroken one", async () => {
  const options = { calls: 400 }; // So few that the budget decides what is tried.
  using whole = scratch();
  const { spent: { calls } } = await plantedRun(whole.path).then(async (run) => (await run.prune(options), run));
  for (let moment = 60; moment < calls; moment += 45) {
    using folder = scratch();
    const stop = new AbortController(), inner = plantedModel();
    const model = scripted((request, draw) => {
      if (model.requests.length === moment) stop.abort(new Error("Interrupted"));
      return inner.chat(request, { draw });
    });
    await assert.rejects((await plantedRun(folder.path, { model, signal: stop.signal })).prune(options), /Interrupted/);
    await (await plantedRun(folder.path)).prune(options);
    assert.deepEqual(filesOf(folder.path), filesOf(whole.path), `at ${moment}`);
  }

  // Killed between its step and its result.
  const unbroken = filesOf(whole.path);
  assert.match(unbroken[0], /Pruning cut/);
  rmSync(`${whole.path}/ablations.jsonl`);
  await (await plantedRun(whole.path)).prune(options);
  assert.deepEqual(filesOf(whole.path), unbroken);
});
