// What the papers' methods tell the reflector. tests/store holds that runs of version 0.1.0 keep their own messages.
import assert from "node:assert/strict";
import { flare, gtbp, layered, openRun, paretoSearch, raceSearch, split } from "reflectory";
import { scratch, scripted } from "../support/scripted.ts";
import { topicExamples, topicModel, topicReflector, topicRun, topicTask } from "../support/topics.ts";

async function firstRequest(optimizer: unknown, task = {}) {
  using folder = scratch();
  const reflector = topicReflector();
  await (await topicRun(folder.path, { optimizer, reflector, task })).step();
  return reflector.requests[0].messages[0].content;
}

Deno.test("the neutral template asks to keep nothing, and the race's is as it was", async () => {
  assert.doesNotMatch(await firstRequest(paretoSearch()), /Keep what/);
  assert.match(await firstRequest(raceSearch()), /plain rules\. Keep what already works\./);
});

Deno.test("FLARE says what its references are for, and invites examples unless the data is private", async () => {
  const open = await firstRequest(flare()), closed = await firstRequest(flare(), { demonstrations: "none" });
  assert.match(open, /the references: inputs with their right answers[^]*Reference 1[^]*as worked examples/);
  assert.deepEqual([/general rules/.test(open), /general rules/.test(closed), /worked examples/.test(closed)], [
    false,
    true,
    false,
  ]);
});

Deno.test("GTBP reads a target in LaTeX, names a backward step that was cut off, and lets a claim be long", async () => {
  using folder = scratch();
  let targets = 0;
  const reflector = scripted(({ messages: [{ content }] }) => {
    if (!content.includes("Correct the message")) return '{"revisions": []}';
    return ++targets === 1
      ? { text: '{"hidden1": "It is', finish: "length" }
      : String.raw`{"hidden1": "\frac{1}{2} \times \pi"}`;
  });
  const optimizer = gtbp({ start: "prompts", batch: 3, maxTokens: 100 });
  const task = layered(topicTask, { hidden: 1 });
  const run = await openRun(folder.path, {
    task,
    data: split(topicExamples()),
    optimizer,
    model: topicModel(),
    reflector,
  });
  const step = await run.step();
  const inferred = Object.values(step.targets!).flatMap(({ hidden1 }) => hidden1 ?? []);
  assert.deepEqual(inferred, Array(2).fill(String.raw`\frac{1}{2} \times \pi`));
  assert.match(step.note!, /^1 of 3 backward steps gave no target\. The reply was cut off/);
  assert.match(run.caveats.join(), /Some backward steps gave no target/);
  assert.doesNotMatch(reflector.requests.at(-1).messages[0].content, /short sentence/);
});
