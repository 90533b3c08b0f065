// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { CapReached, defineModel, evaluate, ModelError, openRun, paretoSearch, split } from "reflectory";
import { journalOf, scratch, serve, toy, toyExamples, toyTask } from "../support/scripted.ts";

const examples = toyExamples(24);
const score = (model: any, more = {}) => evaluate({ task: toyTask, examples, model, ...more });
const hello = { messages: [{ role: "user" as const, content: "Hello" }] };

/** The same sender as a defined model, and as a bare object with `chat`. */
const FORMS: Record<string, (send: (request: any, call: any) => any, settings?: object) => any> = {
  "defineModel()": (send, settings) => defineModel({ name: "mine", send, ...settings }),
  "a bare object": (send, settings) => ({
    name: "mine",
    identity: {},
    ...settings,
    async chat(request: any, call: any) {
      const reply = await send(request, call);
      return { finish: "stop", usage: {}, ...typeof reply === "string" ? { text: reply } : reply };
    },
  }),
};

for (const [form, make] of Object.entries(FORMS)) {
  Deno.test(`${form}: a run never passes its cap, and a higher one pays for nothing twice`, async () => {
    using folder = scratch();
    let sent = 0;
    const model = make((request, { draw }) => (sent++, toy(request, draw)));
    const options = { task: toyTask, data: split(toyExamples()), optimizer: paretoSearch({ iterations: 2 }), model };
    const capped = await openRun(`${folder.path}/a`, { ...options, budget: { calls: 86 } });
    await capped.finish();
    assert.deepEqual([capped.stopReason, sent, capped.spent.calls], ["calls", 10, 10]); // 60 are kept for the test, and 16 for its retries.

    const resumed = await (await openRun(`${folder.path}/a`, options)).finish();
    const inTwo = sent;
    await (await openRun(`${folder.path}/b`, options)).finish();
    assert.deepEqual([resumed.spent.calls, sent], [inTwo, 2 * inTwo]);
    assert.equal(journalOf(`${folder.path}/a`), journalOf(`${folder.path}/b`));
  });

  Deno.test(`${form}: its concurrency is a limit over all its work, and is reached`, async () => {
    let open = 0, most = 0;
    const model = make(async () => {
      most = Math.max(most, ++open);
      while (most < 3) await sleep(1);
      await sleep(2);
      open--;
      return "team0";
    }, { concurrency: 3 });
    await Promise.all([score(model), score(model)]);
    assert.equal(most, 3);
  });

  Deno.test(`${form}: its price gives the cost, and a cap on dollars holds`, async () => {
    const model = make(() => ({ text: "team0", usage: { input: 100, output: 10 } }), {
      price: { input: 2, output: 5 },
    });
    const { spent } = await score(model);
    assert.equal(spent.tokens, 24 * 110);
    assert.ok(Math.abs(spent.dollars - 24 * 250e-6) < 1e-12);
    await assert.rejects(score(model, { budget: { dollars: 0.001 } }), CapReached);
  });

  Deno.test(`${form}: a failed attempt is made again, and counts as a call`, async () => {
    const failures = [new Error("reset"), Object.assign(new Error("slow down"), { status: 429 })];
    const { n, spent } = await score(make(() => {
      if (failures.length > 0) throw failures.pop();
      return "team0";
    }));
    assert.deepEqual([n, spent.calls, spent.replies], [24, 26, 24]);
  });

  Deno.test(`${form}: an interrupt ends the work, even if the model pays it no heed`, async () => {
    const stop = new AbortController();
    const model = make(() => new Promise(() => stop.abort(new Error("Stop"))));
    await assert.rejects(score(model, { signal: stop.signal }), { message: "Stop" });
  });
}

Deno.test("what send throws decides whether it is tried again, costs one example, or stops the work", async () => {
  const outcome = async (error: unknown) => {
    let attempts = 0;
    const model = defineModel({
      name: "mine",
      retries: 4,
      backoffMs: 0,
      send: () => (attempts++, Promise.reject(error)),
    });
    const thrown = await model.chat(hello).catch((error) => error);
    return [attempts, thrown.kind ?? thrown];
  };
  const bug = new ReferenceError("client is not defined");
  assert.deepEqual(await outcome(bug), [3, bug]);
  assert.deepEqual(await outcome({ status: 500, message: "Oops" }), [5, "outage"]);
  assert.deepEqual(await outcome({ statusCode: 429, message: "Busy" }), [9, "outage"]);
  assert.deepEqual(await outcome({ status: 401, message: "Who?" }), [1, "fatal"]);
  assert.deepEqual(await outcome({ status: 400, message: "Over the context length" }), [1, "overflow"]);
  assert.deepEqual(await outcome(new ModelError("rejected", "Filtered")), [1, "rejected"]);
  assert.deepEqual(await outcome(new ModelError("outage", "Down")), [5, "outage"]);
});

Deno.test("a failure is told even if the cap stops its retry", async () => {
  using folder = scratch();
  const model = defineModel({ name: "mine", concurrency: 1, send: () => Promise.reject(new Error("No such client")) });
  const run = await openRun(folder.path, { task: toyTask, data: split(examples), model, budget: { calls: 1 } });
  await assert.rejects(run.predict("item"), CapReached);
  assert.deepEqual(run.notices, ["The cap left no room to retry. No such client"]);
});

Deno.test("a part of a reply is completed, and what is no reply is refused", async () => {
  const replyTo = (sent: any) => defineModel({ name: "mine", send: () => sent }).chat(hello);
  assert.deepEqual(JSON.parse(JSON.stringify(await replyTo("Hi"))), { text: "Hi", finish: "stop", usage: {} });
  assert.equal((await replyTo({ finish: "refusal" })).text, "");
  for (const sent of [undefined, 7, { content: "Hi" }, { text: "Hi", usage: { input: -1 } }]) {
    await assert.rejects(replyTo(sent), /The model mine must give a text or a reply/);
  }
});

Deno.test("an object that wraps one of our models is charged and cached as that model, once", async () => {
  using folder = scratch();
  await using server = serve((body) => body.messages.at(-1).content.endsWith("!") ? "team1" : "team0");
  const inner = server.model(), cache = `${folder.path}/replies.sqlite`;
  const shouting = {
    ...inner,
    async chat({ messages }: any, call: any) {
      await sleep(1);
      return inner.chat({ messages: [messages[0], { role: "user", content: `${messages[1].content}!` }] }, call);
    },
  };
  const first = await score(shouting, { cache, budget: { calls: 24 } });
  assert.deepEqual([first.spent.calls, first.spent.tokens, first.spent.unmetered], [24, 24 * 25, 0]);
  assert.equal((await score(shouting, { cache })).spent.calls, 0);
  const plain = await score(inner, { cache });
  assert.deepEqual([first, plain].map(({ outcomes: [one] }: any) => one.trace.main.text), ["team1", "team0"]);
  assert.equal(server.requests.length, 48);
});

Deno.test("bare objects of different names share no reply", async () => {
  using folder = scratch();
  const cache = `${folder.path}/replies.sqlite`, named = (name: string) => FORMS["a bare object"](() => name, { name });
  assert.equal((await score(named("team0"), { cache })).score, 1 / 8);
  assert.equal((await score(named("other"), { cache })).score, 0);
});
