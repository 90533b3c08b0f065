import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { journalOf, scratch, toyRun, toyTask } from "../support/scripted.ts";

Deno.test("a user's function that changed is refused, but another runtime's mark of it is accepted with a word", async () => {
  using folder = scratch();
  const task = { ...toyTask, metric: (reply: string) => reply.length > 5 ? 0 : 1 };
  await (await toyRun(folder.path, { task })).scoreSeed();
  await assert.rejects(toyRun(folder.path, { task: { ...task, metric: () => 1 } }), /metric.* was "[0-9a-f]{12}"/);

  const underNode = journalOf(folder.path).replace(/"[0-9a-f]{12}"/, '"Node:0123456789ab"');
  writeFileSync(`${folder.path}/journal.jsonl`, underNode);
  const run = await toyRun(folder.path, { task });
  await run.step();
  assert.match(run.notices.join(), /begun under Node, which prints functions differently, so metric/);
  await assert.rejects(toyRun(folder.path, { task, seed: 5 }), /seed was 0, and is now 5/);
});
