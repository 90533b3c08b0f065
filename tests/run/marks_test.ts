import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { type Example, loadRun } from "reflectory";
import { codeOf } from "../../lib/text/code.ts";
import { journalOf, scratch, scripted, toy, toyRun, toyTask } from "../support/scripted.ts";

Deno.test("a user's function that changed is refused, but another runtime's mark of it is accepted with a word", async () => {
  using folder = scratch();
  const task = { ...toyTask, metric: (reply: string) => reply.length > 5 ? 0 : 1 };
  await (await toyRun(folder.path, { task })).scoreSeed();
  await assert.rejects(toyRun(folder.path, { task: { ...task, metric: () => 1 } }), /metric.* was "[0-9a-f.]{19}"/);

  const underNode = journalOf(folder.path).replace(/"[0-9a-f.]{19}"/, '"Node:0123456789ab"');
  writeFileSync(`${folder.path}/journal.jsonl`, underNode);
  const run = await toyRun(folder.path, { task });
  await run.step();
  assert.match(run.notices.join(), /begun under Node, which prints functions differently, so metric/);
  await assert.rejects(toyRun(folder.path, { task, seed: 5 }), /seed was 0, and is now 5/);
});

Deno.test("a mark sees the spaces inside a text, a template or a pattern, and no others", () => {
  const mark = (body: string) => codeOf(new Function("a", body));
  for (const [before, after] of [['","', '", "'], ["'a b'", "'ab'"], ["`${a};`", "`${a}`"], ["/, /", "/,/"]]) {
    assert.notEqual(mark(`return a.split(${before})`), mark(`return a.split(${after})`), before);
  }
  assert.equal(mark(`// don't\nreturn a / 2 + a / 3 + "x y";`), mark(`//  don't\n  return a/2+a/3\n    + "x y"`));
});

Deno.test("a stored mark from before that still opens", async () => {
  using folder = scratch();
  const task = { ...toyTask, metric: (reply: string) => reply === "a b" };
  await toyRun(folder.path, { task });
  await assert.rejects(toyRun(folder.path, { task: { ...task, metric: (reply: string) => reply === "ab" } }), /metric/);
  writeFileSync(`${folder.path}/journal.jsonl`, journalOf(folder.path).replace(/\.[0-9a-f]{6}"/, '"'));
  assert.equal((await (await toyRun(folder.path, { task })).scoreSeed()).kind, "seed");
});

Deno.test("a mended metric scores the stored replies again, and ends as if it had always been right", async () => {
  using folder = scratch(), reference = scratch();
  const model = scripted(toy);
  const mended = { ...toyTask, metric: (reply: string, { target }: Example) => reply === target };
  let left = 100;
  const metric = (reply: string, { target }: Example) => left-- > 0 ? reply === target : assert.fail("a bug");
  const broken = await toyRun(folder.path, { model, task: { ...toyTask, metric } });
  await assert.rejects(broken.finish(), /The metric failed/);
  await assert.rejects(toyRun(folder.path, { model, task: mended }), /score its stored replies again.*regrade: true/);
  await assert.rejects(toyRun(folder.path, { model, task: mended, regrade: true, seed: 1 }), /seed was 0/);

  const run = await (await toyRun(folder.path, { model, task: mended, regrade: true })).finish();
  const unbroken = await (await toyRun(reference.path, { task: mended })).finish();
  assert.deepEqual([journalOf(folder.path), model.requests.length], [journalOf(reference.path), unbroken.spent.calls]);
  assert.match(run.caveats.join(), /began again/);
  assert.deepEqual((await loadRun(`${folder.path}/before-regrade-1`)).steps, broken.steps);
  assert.equal((await toyRun(folder.path, { task: mended, regrade: true })).iterations, 4);
});

Deno.test("a test under another metric is a further look", async () => {
  using folder = scratch();
  await (await (await toyRun(folder.path)).finish()).test();
  const metric = (reply: string, { id, target }: Example) => reply === target && Number(id) % 7 > 0;
  const run = await (await toyRun(folder.path, { task: { ...toyTask, metric }, regrade: true })).finish();
  assert.equal((await run.test()).look, 2);
});
