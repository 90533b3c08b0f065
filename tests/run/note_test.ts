import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import {
  bestPractices,
  exportRun,
  flare,
  gepa,
  gtbp,
  jointSearch,
  loadRun,
  paretoSearch,
  raceSearch,
} from "reflectory";
import { pageView } from "../../lib/explorer/browser/page.ts";
import { pack } from "../../lib/explorer/pack.ts";
import { redacted } from "../../lib/study/redact.ts";
import { fence, replying, scratch, scripted, toy, toyRun, toyTask } from "../support/scripted.ts";

for (const make of [jointSearch, raceSearch, paretoSearch, gepa, flare, gtbp, bestPractices]) {
  Deno.test(`${make.name}: every request to the reflector has the notes, from the next step on`, async () => {
    using folder = scratch();
    const reflector = replying(fence("Name the team well."));
    const task = { ...toyTask, demonstrations: "none" };
    const run = await toyRun(folder.path, { task, optimizer: make(), reflector });
    await run.step();
    const [{ id, input }] = run.data.train, earlier = reflector.requests.splice(0);
    await run.note("Too formal.");
    await run.note("This one is urgent.", { example: id });
    const { reflections } = await run.step();
    const noted = (messages: { content: string | null }[]) =>
      messages.some(({ content }) =>
        content!.includes(`- Too formal.\n- On the input "${input}": This one is urgent.`)
      );
    assert.ok(earlier.length > 0 && earlier.every(({ messages }) => !noted(messages)));
    assert.ok(reflector.requests.length > 0 && reflector.requests.every(({ messages }) => noted(messages)));
    assert.ok(reflections.every(({ messages }) => noted(messages)));
  });
}

Deno.test("notes are in the journal, the explorer and a fork, once each, and in no recording", async () => {
  using folder = scratch();
  const run = await toyRun(`${folder.path}/a`, { model: scripted(toy) });
  await run.note("First <b>note</b>.");
  await run.step();
  for (const _ of [1, 2]) await run.note("Second.", { example: Number(run.data.calibration[0].id) });
  const loaded = await loadRun(run.folder);
  assert.deepEqual(loaded.notes.map(({ iteration }) => iteration), [0, 1]);
  assert.match(
    pageView(pack(loaded)).markup,
    /From iteration 1: <bdi>First &#60;b&#62;note.*From iteration 2, on example \d+: <bdi>Second/,
  );
  assert.match(readFileSync((await exportRun(run)).at(-1)!, "utf8"), /Second\./);
  assert.equal((await run.fork(`${folder.path}/b`, { at: 0 })).notes.length, 1);
  assert.doesNotMatch(JSON.stringify(redacted(run)), /First|Second/);
  const regraded = await toyRun(run.folder, { task: { ...toyTask, metric: () => 1 }, regrade: true });
  assert.deepEqual([regraded.iterations, regraded.notes], [0, loaded.notes]);

  await assert.rejects(run.note("No.", { example: run.data.test[0].id }), /test set, which the reflector must not see/);
  await assert.rejects(run.note("No.", { example: "none" }), /no training or calibration example none/);
  await assert.rejects(run.note(" "), /needs a text/);
  await assert.rejects(run.note("x".repeat(10_000)), /10,000 characters/);
});
