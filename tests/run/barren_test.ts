// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import {
  exportRun,
  flare,
  gepa,
  jointSearch,
  loadRun,
  ModelError,
  openStudy,
  paretoSearch,
  raceSearch,
  SearchFailed,
  split,
} from "reflectory";
import {
  fence,
  isReflection,
  replying,
  scratch,
  scripted,
  toy,
  toyExamples,
  toyRun,
  toyTask,
} from "../support/scripted.ts";

const cutOff = replying({ text: "```\nName the", finish: "length" });

for (const make of [jointSearch, raceSearch, paretoSearch, gepa, flare]) {
  Deno.test(`${make.name}: a reflector that is always cut off ends the search early, with the cause and the remedy`, async () => {
    using folder = scratch();
    const run = await toyRun(folder.path, { optimizer: make({ iterations: 20 }), reflector: cutOff });
    await assert.rejects(run.finish(), { name: "SearchFailed", message: /no usable rewrite[^]*cut off[^]*maxTokens/ });
    assert.ok(run.iterations <= 4);
    const { sentence, notices } = await run.test();
    assert.equal(/^The seed prompt wins/.test(sentence), make === jointSearch); // It has tried demonstrations.
    assert.match(notices!.join(), /could not be used, and 0 gave a prompt/);
  });
}

Deno.test("each other way of trying nothing is a failure too", async () => {
  const failing = (kind: any) =>
    scripted(() => Promise.reject(new ModelError(kind, "The context is full, or it is down")));
  const cramped = scripted((request) =>
    isReflection(request) || request.messages[0].content === toyTask.prompt
      ? toy(request)
      : Promise.reject(new ModelError("overflow", "The context is full"))
  );
  const cases: [object, RegExp][] = [
    [{ reflector: replying("I would rather not.") }, /no fenced block[^]*another reflector/],
    [{ reflector: replying(fence(toyTask.prompt)) }, /repeats the seed/],
    [{ reflector: failing("overflow") }, /longer context/],
    [{ reflector: failing("outage") }, /reflector gave no reply/],
    [{ model: cramped }, /answered no example[^]*longer context/],
    [{ reflector: cutOff, optimizer: gepa({ iterations: 1 }) }, /from 1 request/],
  ];
  for (const [options, message] of cases) {
    using folder = scratch();
    await assert.rejects((await toyRun(folder.path, options)).finish(), message);
  }
});

Deno.test("a cap before the first step says so in every view, until the search has gone on", async () => {
  using folder = scratch();
  const reflector = replying(fence("Guess."));
  const capped = await (await toyRun(folder.path, { reflector, budget: { calls: 110 } })).finish();
  const { sentence, notices } = await capped.test();
  assert.match(sentence, /^No other prompt was tried/);
  assert.match(notices!.join(), /stopped after 0 of 4 iterations.*cap of 110 calls/);
  await exportRun(await loadRun(folder.path));
  assert.match(Deno.readTextFileSync(`${folder.path}/report.html`), /No other prompt was tried.*cap of 110 calls/);
  const { verdict } = await (await toyRun(folder.path, { reflector })).finish();
  assert.match(verdict!.sentence, /^The seed prompt wins/);
  assert.doesNotMatch(verdict!.notices!.join(), /cap/);
});

Deno.test("one search that fails does not keep a study's others from their tests", async () => {
  using folder = scratch();
  const model = scripted((request) => request.maxTokens === 9 ? { text: "", finish: "length" } : toy(request), {
    concurrency: 1,
  });
  const optimizers = { short: paretoSearch({ maxTokens: 9 }), fine: paretoSearch({ iterations: 1 }) };
  const tasks = { toy: { task: toyTask, data: split(toyExamples()) } };
  const study = await openStudy(folder.path, { optimizers, tasks, model, passes: 1 });
  await assert.rejects(study.finish(), SearchFailed);
  assert.deepEqual(study.runs.map(({ run }) => run.tests.length), [0, 1]);
});
