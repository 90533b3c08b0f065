import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { CapReached, judge, paretoSearch, split, workflow } from "reflectory";
import { near } from "../support/near.ts";
import {
  completion,
  journalOf,
  refusal,
  scratch,
  scripted,
  serve,
  toy,
  toyExamples,
  toyRun,
  toyTask,
} from "../support/scripted.ts";

const capped = (error: unknown) => assert.ok(error instanceof CapReached, String(error));

Deno.test("a capped history is a prefix of the uncapped one, and a higher cap pays for nothing twice", async () => {
  using reference = scratch();
  const { spent } = await (await toyRun(reference.path)).finish();
  await fc.assert(
    fc.asyncProperty(fc.nat(spent.calls + 75), async (calls) => {
      using folder = scratch();
      const model = scripted(toy), run = await (await toyRun(folder.path, { model, budget: { calls } })).finish();
      assert.deepEqual([run.stopReason, model.requests.length], ["calls", Math.max(0, calls - 76)]);
      assert.match(run.notices.join(), /search stopped after \d of 4 iterations/);
      assert.ok(journalOf(reference.path).startsWith(journalOf(folder.path)));
      await (await toyRun(folder.path, { model })).finish();
      assert.deepEqual([journalOf(folder.path), model.requests.length], [journalOf(reference.path), spent.calls]);
    }),
    { seed: 1, numRuns: 8 },
  );
});

Deno.test("a cap on calls covers every role, retries and reopenings, and leaves room for the test", async () => {
  using folder = scratch();
  await using server = serve((body) => {
    if (server.requests.length % 10 === 0) return refusal(500);
    const [, reference, reply] = body.messages[0].content.match(/<reference>\n(.*)[^]*<reply>\n(.*)/) ?? [];
    return reference ? `Grade: ${reference === reply ? "CORRECT" : "INCORRECT"}` : toy(body);
  });
  for (let opening = 0; opening < 2; opening++) {
    const options = {
      task: { ...toyTask, metric: judge() },
      model: server.model(),
      optimizer: paretoSearch(),
      budget: { calls: 500 },
    };
    const run = await (await toyRun(folder.path, options)).finish();
    assert.deepEqual([run.stopReason, (await run.test()).n, run.spent.calls], ["calls", 30, server.requests.length]);
    assert.ok(run.iterations > 0 && server.requests.length <= 500);
  }
});

Deno.test("caps on tokens and money are never passed, even when every reply is as long as it may be", async () => {
  for (const [cap, limit, perToken] of [["tokens", 200_000, 1], ["dollars", 0.4, 2e-6]] as const) {
    using folder = scratch();
    let used = 0;
    await using server = serve((body) => {
      used += (50 + body.max_tokens) * perToken;
      return completion(toy(body), {}, { usage: { prompt_tokens: 50, completion_tokens: body.max_tokens } });
    });
    const model = server.model({ price: { input: 2, output: 2 } }), task = { ...toyTask, maxTokens: 1000 };
    const run = await (await toyRun(folder.path, { task, model, budget: { [cap]: limit } })).finish();
    await run.test();
    assert.equal(run.stopReason, cap);
    assert.ok(used > limit / 2 && used <= limit && Math.abs(run.spent[cap] - used) < 1e-6, `${used}`);
  }
});

Deno.test("usage that the server does not give is unknown, not zero", async () => {
  using folder = scratch();
  await using server = serve((body) => completion(toy(body), {}, { usage: undefined }));
  const run = await toyRun(folder.path, { model: server.model(), budget: { tokens: 3000 } });
  await assert.rejects(run.scoreSeed(), CapReached);
  assert.ok(run.spent.unmetered === run.spent.calls && run.spent.calls <= 4 && run.spent.tokens > 256);
});

Deno.test("a cap on time ends a wait", async () => {
  using folder = scratch();
  await using server = serve(() => sleep(1).then(() => refusal(429, {}, { "retry-after": "3600" })));
  const run = await (await toyRun(folder.path, { model: server.model(), budget: { minutes: 0.005 } })).finish();
  assert.equal(run.stopReason, "minutes");
  const sent = server.requests.length;
  await run.step().then(() => assert.fail("it went on"), capped);
  assert.equal(server.requests.length, sent);
});

Deno.test("a slow first call does not use up a cap on time", async () => {
  using folder = scratch();
  let loading: Promise<void>;
  const model = scripted((request) => (loading ??= sleep(1000)).then(() => toy(request)));
  const data = split(toyExamples(5000), { sizes: [10, 10, 4000] });
  const run = await (await toyRun(folder.path, { model, data, budget: { minutes: 3 } })).finish();
  assert.equal(run.stopReason, "iterations");
});

Deno.test("a cap that cannot be kept is refused", async () => {
  using folder = scratch();
  await assert.rejects(toyRun(folder.path, { budget: { call: 5 } }), /no option 'call'. Did you mean 'calls'/);
  await assert.rejects((await toyRun(folder.path, { budget: { dollars: 1 } })).step(), /needs the model's price/);
});

Deno.test("the estimate sends nothing, bounds the calls, and warns of a tight cap", async () => {
  using folder = scratch();
  const model = scripted(toy, { price: { input: 1, output: 1 } }),
    run = await toyRun(folder.path, { model }),
    estimate = run.estimate();
  assert.deepEqual([estimate.calls, estimate.warnings, model.requests], [
    { least: 30 + 4 * 40 + 30, most: 30 + 4 * 70 + 60 },
    [],
    [],
  ]);
  assert.ok(Math.abs(estimate.dollars!.most - estimate.tokens.most / 1e6) < 1e-6);
  assert.match(
    (await toyRun(folder.path, { budget: { calls: 176 } })).estimate().warnings[0],
    /after 1 of its 4 iterations/,
  );
  assert.match((await toyRun(folder.path, { budget: { calls: 50 } })).estimate().warnings[0], /too low/);
  await (await run.finish()).test();
  assert.ok(run.spent.calls <= estimate.calls.most);
});

Deno.test("a cap on dollars goes by the body as it is sent", async () => {
  const bodies = [{ max_tokens: 20_000 }, { max_completion_tokens: 20_000 }, { n: 80 }, {
    thinking: { budget_tokens: 16_000 },
  }];
  for (const extraBody of bodies) {
    using folder = scratch();
    await using server = serve((body) =>
      completion(toy(body), {}, { usage: { prompt_tokens: 50, completion_tokens: 20_000 } })
    );
    const model = server.model({ price: { input: 10, output: 10 }, extraBody });
    const run = await (await toyRun(folder.path, { model, budget: { dollars: 0.19 } })).finish();
    assert.deepEqual([run.stopReason, server.requests.length], ["dollars", 0], JSON.stringify(extraBody));
  }
});

Deno.test("reasoning that is billed past the limit is charged, and the cap holds after the first reply", async () => {
  const usages = [{ total_tokens: 30_055 }, {
    total_tokens: 55,
    completion_tokens_details: { reasoning_tokens: 30_000 },
  }];
  for (const more of usages) {
    using folder = scratch();
    await using server = serve((body) =>
      completion(toy(body), {}, { usage: { prompt_tokens: 50, completion_tokens: 5, ...more } })
    );
    for (let opening = 0; opening < 3; opening++) {
      const options = { model: server.model({ price: { input: 10, output: 10 } }), budget: { dollars: 1 } };
      const run = await toyRun(folder.path, options);
      await assert.rejects(run.test(), CapReached);
      near(run.spent.dollars, 0.30055 * server.requests.length);
      assert.ok(run.spent.dollars > 0 && run.spent.dollars <= 1);
      assert.match(run.caveats.join(), /billed more for a request than its limit/);
    }
  }
});

Deno.test("a cap on time ends a metric or a function that waits, and stops one that holds the thread", async () => {
  const budget = { minutes: 0.005 }, never = () => new Promise<never>(() => {});
  const nodes = { slow: { run: never }, main: { needs: ["slow"], prompt: "Answer." } };
  for (const task of [{ ...toyTask, metric: never }, workflow({ metric: toyTask.metric, nodes })]) {
    using folder = scratch();
    await assert.rejects((await toyRun(folder.path, { task, budget })).test(), { cap: "minutes" });
  }
  using folder = scratch();
  let graded = 0;
  const metric = () => (graded++, Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 100), 1);
  const cache = `${folder.path}/replies.sqlite`;
  await (await toyRun(`${folder.path}/a`, { cache })).test(); // With every reply at hand, no timer gets a turn.
  const run = await toyRun(`${folder.path}/b`, { task: { ...toyTask, metric }, cache, budget });
  await assert.rejects(run.test(), { cap: "minutes" });
  assert.ok(graded <= 4);
});

Deno.test("the test is finished though the first refusals come during it", async () => {
  using folder = scratch();
  let refusals = 0;
  await using server = serve((body) => server.requests.length % 4 === 0 && refusals-- > 0 ? refusal(429) : toy(body));
  const options = { model: server.model(), optimizer: paretoSearch(), budget: { calls: 250 } };
  const run = await (await toyRun(folder.path, options)).finish();
  refusals = 16;
  assert.deepEqual([run.stopReason, (await run.test()).n, run.best.id > 0], ["calls", 30, true]);
});

Deno.test("after an interrupt, the replies that come soon are stored and charged at what they used", async () => {
  using folder = scratch();
  const stop = new AbortController();
  await using server = serve(async (body) => {
    if (server.requests.length === 12) stop.abort(new Error("Interrupted"));
    return await sleep(20, toy(body));
  });
  const run = await toyRun(folder.path, { model: server.model(), signal: stop.signal });
  await assert.rejects(run.finish(), /Interrupted/);
  assert.deepEqual([run.spent.unmetered, run.spent.tokens], [0, 25 * server.requests.length]);
  await (await toyRun(folder.path, { model: server.model() })).scoreSeed();
  assert.equal(server.requests.length, 30);
});
