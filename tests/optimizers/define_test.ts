// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { setTimeout } from "node:timers/promises";
import { defineOptimizer, exactMatch, loadRun, racing, workflow } from "reflectory";
import { seeded } from "../../lib/statistics/random.ts";
import { fence, isReflection, journalOf, scratch, scripted, toy, toyRun, toyTask } from "../support/scripted.ts";

/** Three rewrites side by side, each from its own look at the best prompt's failures. */
const threeAtOnce = (iterations = 3) =>
  defineOptimizer("three", async ({ best, observe, rewrite, offer }) => {
    await Promise.all([1, 2, 3].map(async () => {
      const evidence = await observe(best, 6);
      await offer(await rewrite(best, "Mend the failures.", { evidence }));
    }));
  }, { iterations });

Deno.test("an optimizer of one line has its ids, records and choice kept for it", async () => {
  using folder = scratch();
  const reflector = scripted(() => fence("topic0=team0 topic1=team1"));
  const optimizer = defineOptimizer(
    "shorten",
    async ({ best, rewrite, offer }) => offer(await rewrite(best, "Shorten it.")),
    { iterations: 2 },
  );
  const run = await (await toyRun(folder.path, { optimizer, reflector })).finish();
  assert.match(reflector.requests[0].messages[0].content, /Name the team\. topic0=team0[^]*Shorten it\./);
  assert.deepEqual(run.candidates.map(({ id, parents }) => [id, parents]), [[0, []], [1, [0]]]);
  assert.deepEqual([run.best.id, run.best.prompt], [1, "topic0=team0 topic1=team1"]);
  assert.deepEqual((await loadRun(folder.path)).steps, run.steps);
});

Deno.test("an offer that scores no higher leaves the best in place", async () => {
  using folder = scratch();
  const scores: unknown[] = [];
  const optimizer = defineOptimizer("worse", async ({ best, offer }) => {
    scores.push(best.score, await offer("Guess."), await offer(`${best.prompt} Please.`), await offer(undefined));
  }, { iterations: 1 });
  const run = await (await toyRun(folder.path, { optimizer })).finish();
  const right = run.data.calibration.filter(({ target }) => target === "team0").length / 30;
  assert.deepEqual(scores, [right, 0, right, null]);
  assert.deepEqual([run.candidates.length, run.best.id], [3, 0]);
});

Deno.test("the journal does not depend on which reply comes first", async () => {
  const journals = new Set<string>();
  for (const seed of [1, 2, 3]) {
    using folder = scratch();
    const random = seeded(seed);
    const model = scripted(async (request, draw) => {
      await setTimeout(random() * (isReflection(request) ? 30 : 3));
      return toy(request, draw);
    });
    const run = await (await toyRun(folder.path, { optimizer: threeAtOnce(), model })).finish();
    assert.ok(run.candidates.length > 4 && run.best.id > 0);
    journals.add(journalOf(folder.path));
  }
  assert.equal(journals.size, 1);
});

Deno.test("a cap holds, and the capped history is the start of the whole one", async () => {
  using whole = scratch(), capped = scratch();
  await (await toyRun(whole.path, { optimizer: threeAtOnce() })).finish();
  const model = scripted(toy);
  const first = await (await toyRun(capped.path, { optimizer: threeAtOnce(), model, budget: { calls: 220 } })).finish();
  assert.equal(first.stopReason, "calls");
  assert.ok(first.iterations > 0 && model.requests.length <= 220);
  assert.ok(journalOf(whole.path).startsWith(journalOf(capped.path)));
  const resumed = await (await toyRun(capped.path, { optimizer: threeAtOnce() })).finish();
  assert.equal(journalOf(capped.path), journalOf(whole.path));
  assert.equal(resumed.spent.calls, (await loadRun(whole.path)).spent.calls);
});

Deno.test("work that nobody awaits is still finished and recorded", async () => {
  using folder = scratch();
  const optimizer = defineOptimizer("hasty", ({ offer }) => void offer("topic0=team0 topic1=team1"), { iterations: 1 });
  assert.equal((await (await toyRun(folder.path, { optimizer })).finish()).best.id, 1);
});

Deno.test("a memo reaches later iterations and a reopened run, and stop() ends the search", async () => {
  using folder = scratch();
  const seen: unknown[] = [];
  const optimizer = defineOptimizer("counting", ({ iteration, memo, remember, stop }) => {
    seen.push(memo);
    if (iteration === 1) remember({ tried: ["a"] });
    if (iteration === 3) stop("Nothing is left to try.");
  });
  await (await toyRun(folder.path, { optimizer })).step();
  const run = await (await toyRun(folder.path, { optimizer })).finish();
  assert.deepEqual(seen, [undefined, { tried: ["a"] }, { tried: ["a"] }]);
  assert.deepEqual([run.stopReason, run.steps.at(-1)!.note], ["done", "Nothing is left to try."]);
});

Deno.test("a faulty step is refused with its cause, and the run still opens and goes on", async () => {
  const faults: [(iteration: any) => unknown, RegExp][] = [
    [({ step }) => step.chosen = 7, /'chosen' names candidate 7, and the ids go from 0 to 0/],
    [({ step, best }) => step.candidates.push({ ...best, id: 5 }), /has the id 5, and the next id is 1/],
    [({ admit }) => admit({ prompt: "New" }, [3]), /has the parent 3, which is not an earlier one/],
    [({ admit }) => admit({}, [0]), /has no prompt for the node/],
    [({ step }) => step.measures = { loss: NaN }, /cannot be stored[^]*measures\.loss/],
    [({ remember }) => remember(new Map()), /keeps only JSON/],
    [({ rewrite }) => rewrite("Some text", "Shorten it."), /needs a candidate/],
    [({ rewrite, best }) => rewrite(best, "Shorten it.", { evidense: [] }), /Did you mean 'evidence'/],
    [({ offer }) => offer(" "), /prompt/],
    [() => Promise.reject(new Error("My own bug")), /My own bug/],
  ];
  using folder = scratch();
  await (await toyRun(folder.path, { optimizer: defineOptimizer("mine", () => {}) })).scoreSeed();
  const before = journalOf(folder.path);
  for (const [step, cause] of faults) {
    await assert.rejects((await toyRun(folder.path, { optimizer: defineOptimizer("mine", step) })).step(), cause);
    assert.equal(journalOf(folder.path), before);
  }
  const mended = defineOptimizer("mine", ({ offer }) => offer("topic0=team0 topic1=team1"));
  assert.equal((await (await toyRun(folder.path, { optimizer: mended })).step()).chosen, 1);
});

Deno.test("an optimizer that is written by hand is checked too", async () => {
  using folder = scratch();
  const optimizer = { ...defineOptimizer("plain", () => {}), step: () => Promise.resolve({ chosen: 0 }) };
  await assert.rejects((await toyRun(folder.path, { optimizer })).step(), /"plain" made a step that cannot be stored/);
  assert.equal((await loadRun(folder.path)).steps.length, 1);
});

Deno.test("in a workflow the nodes are rewritten in turn", async () => {
  using folder = scratch();
  const task = workflow({
    metric: exactMatch(),
    nodes: { first: { prompt: "Take notes." }, second: { needs: ["first"], prompt: toyTask.prompt } },
  });
  const reflector = scripted(() => fence("Rewritten."));
  const optimizer = defineOptimizer("each", async ({ best, rewrite, offer }) => offer(await rewrite(best, "Go.")), {
    iterations: 2,
  });
  const run = await (await toyRun(folder.path, { task, optimizer, reflector })).finish();
  assert.deepEqual(run.candidates.slice(1).map(({ prompts }) => prompts), [
    { first: "Rewritten.", second: toyTask.prompt },
    { first: "Take notes.", second: "Rewritten." },
  ]);
});

Deno.test("racing() wraps it like any other, and the estimate owns up to a missing plan", async () => {
  using plain = scratch(), raced = scratch();
  const optimizer = defineOptimizer("two", async ({ offer }) => {
    await offer("topic0=team0 topic1=team1 topic2=team2 topic3=team3 topic4=team4 topic5=team5 topic6=team6");
  }, { iterations: 1 });
  const run = await toyRun(plain.path, { optimizer });
  assert.match(run.estimate().warnings.join(), /guess/);
  await run.finish();
  assert.equal(
    (await (await toyRun(raced.path, { optimizer: racing(optimizer) })).finish()).best.prompt,
    run.best.prompt,
  );
});
