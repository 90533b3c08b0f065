// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { defineModel, evaluate, jointSearch, judge, openRun, split } from "reflectory";
import { ReplyCache } from "../../lib/models/cache.ts";
import { digest } from "../../lib/text/digest.ts";
import { completion, journalOf, refusal, scratch, serve } from "../support/scripted.ts";
import { deepSeek, vLLM } from "./hosted.ts";
import { JOBS } from "./jobs.ts";
import { standIn, tokensIn } from "./stand-in.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };
const limitsOf = (server: any): number[] => server.requests.map((body: any) => body.max_tokens);
const { task, examples } = JOBS.labels;
const known = { ...task, prompt: "topic0=red" };

Deno.test("the first limit suits the targets", async () => {
  await using server = standIn();
  const first = async (target: unknown) => {
    await evaluate({
      task: { ...task, metric: () => 0 },
      examples: [{ ...examples[0], target }],
      model: server.model(),
    });
    return limitsOf(server).at(-1);
  };
  assert.deepEqual([await first("red"), await first("word ".repeat(600)), await first(undefined)], [256, 4096, 1024]);
});

Deno.test("a limit grows for a model that thinks, and later requests begin from what was needed", async () => {
  await using server = standIn({ thought: () => 9000 });
  const model = server.model({ concurrency: 1, price: { input: 0, output: 1 } });
  const { score, n, spent } = await evaluate({ task: known, examples, model });
  assert.deepEqual([score, n, limitsOf(server)], [1 / 8, 48, [256, 4096, ...Array(48).fill(16_384)]]);
  assert.equal(Math.round(spent.dollars * 1e6), 256 + 4096 + 48 * 9002); // What was cut off is paid for too.
  assert.equal(spent.unmetered, 0);
});

Deno.test("a limit that the user gave is kept, and a reply that it cuts off scores 0", async () => {
  await using server = standIn({ thought: () => 500 });
  const jobs = [
    { task: { ...known, maxTokens: 100 }, model: server.model() },
    { task: { ...known, maxTokens: 100, firstLimit: 8192 }, model: server.model() },
    { task: known, model: server.model({ extraBody: { max_tokens: 100 } }) },
  ];
  for (const job of jobs) assert.partialDeepStrictEqual(await evaluate({ ...job, examples }), { score: 0, n: 48 });
  assert.deepEqual(limitsOf(server), Array(3 * 48).fill(100));

  using folder = scratch();
  const optimizer = jointSearch({ maxTokens: 400 });
  const run = await openRun(folder.path, { task, data: split(examples), model: server.model(), optimizer });
  await assert.rejects(run.finish(), /cut off[^]*maxTokens/);
});

Deno.test("a judge's limit grows too, also on a model of the user's own", async () => {
  const limits: unknown[] = [];
  const thinker = defineModel({
    name: "thinker",
    send: ({ maxTokens }) => (limits.push(maxTokens), maxTokens! < 5000 ? { finish: "length" } : "Grade: CORRECT"),
  });
  const { score } = await evaluate({
    task: { ...task, metric: judge() },
    examples: examples.slice(0, 1),
    model: defineModel({ name: "m", send: ({ maxTokens }) => `${limits.push(maxTokens)}` }),
    reflector: thinker,
  });
  assert.deepEqual([score, limits], [1, [undefined, 2048, 8192]]);
});

Deno.test("what our highest limit cuts off is unscored, and is not paid for again; a loop is wrong", async () => {
  using folder = scratch();
  const cache = `${folder.path}/replies.sqlite`, one = examples.slice(0, 1);
  await using server = standIn({ thought: () => 1e6 });
  for (const _ of [1, 2]) {
    const { outcomes: [outcome] } = await evaluate({ task, examples: one, model: server.model(), cache });
    assert.match(Object(outcome).reason, /cut off at 32,768 tokens.*maxTokens/);
  }
  assert.deepEqual(limitsOf(server), [256, 4096, 16_384, 32_768]);

  await using looping = serve(({ max_tokens }) =>
    completion("and so on ".repeat(max_tokens / 3), { finish_reason: "length" })
  );
  assert.partialDeepStrictEqual(await evaluate({ task, examples: one, model: looping.model() }), { score: 0, n: 1 });
  assert.deepEqual(limitsOf(looping), [256, 1024, 4096]);
});

Deno.test("a server that ends replies by itself is asked only once more", async () => {
  for (const [input, output, kind] of [[96, 4000, "overflow"], [96, 128, undefined]] as const) {
    const usage = { prompt_tokens: input, completion_tokens: output };
    await using server = serve(() => completion("", { finish_reason: "length" }, { usage }));
    const reply = await server.model().chat(hello).catch((error) => error);
    assert.deepEqual([reply.kind, server.requests.length], [kind, 2]);
  }
});

Deno.test("a limit comes down to what a refusal names", async () => {
  const refusals: [string, number][] = [
    ["max_tokens is too large: 4096. This model supports at most 1000 completion tokens", 1000],
    ["max_tokens: 4096 > 1000, which is the maximum allowed", 1000],
    ["`max_tokens` must be less than or equal to `1000`", 1000],
    ["The maximum tokens you requested exceeds the model limit of 1000.", 1000],
    ["maximum context length is 1100 tokens and your request has 100 input tokens (4096 > 1100 - 100)", 1000],
    ["maximum context length is 1100 tokens. However, you requested 4196 tokens", 1000],
    ["input length and `max_tokens` exceed context limit: 100 + 4096 > 1100", 1000],
    ["The context length cannot hold the input and max_tokens", 512],
  ];
  for (const [message, last] of refusals) {
    await using server = serve(({ max_tokens }) => max_tokens > 1000 ? refusal(400, { message }) : "Hi");
    assert.deepEqual([(await server.model().chat(hello)).text, limitsOf(server).at(-1)], ["Hi", last], message);
  }
  await using server = standIn(deepSeek());
  await assert.rejects(server.model().chat({ ...hello, maxTokens: 9000 }), { kind: "fatal", message: /8192[^]*Lower/ });
});

Deno.test("whatever the context, the request and the thought, a reply that can be had is had, in a few attempts", async () => {
  let [context, thought] = [0, 0];
  await using server = standIn({
    thought: () => thought,
    rules: [({ input, limit }) =>
      input + limit > context &&
      refusal(400, {
        message: `maximum context length is ${context} tokens and your request has ${input} input tokens`,
      })],
  });
  const sizes = [fc.integer({ min: 600, max: 40_000 }), fc.nat(30_000), fc.nat(3000)] as const;
  await fc.assert(
    fc.asyncProperty(...sizes, async (room, needed, words) => {
      [context, thought, server.requests.length] = [room, needed, 0];
      const messages = [{ role: "user" as const, content: "abc ".repeat(words) }];
      const reply = await server.model().chat({ messages, firstLimit: 256 }).catch((error) => error);
      const spare = context - tokensIn(messages) - thought;
      if (Math.abs(spare) > 16) assert.equal(reply.text ?? reply.kind, spare > 0 ? "ready" : "overflow");
      assert.ok(server.requests.length <= 6);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("where vLLM does not say how long the request is, a reply that nearly fills the context is had", async () => {
  await using server = standIn({ ...vLLM(), thought: () => 3000 });
  const messages = [{ role: "user" as const, content: "abc ".repeat(500) }];
  assert.equal((await server.model().chat({ messages, firstLimit: 256 })).text, "ready");
});

Deno.test("a cache from before limits were sized still serves, and its cut replies are asked for again", async () => {
  await using server = standIn({ thought: () => 3000 });
  const model = server.model(), cache = new ReplyCache();
  const store = (request: object, reply: object) =>
    cache.through(digest([{ baseURL: server.url, model: "scripted" }, request, ""]), () => Promise.resolve(reply));
  await store(hello, { text: "stored", finish: "stop", usage: {} });
  await store({ ...hello, maxTokens: 2048 }, { text: "", finish: "length", usage: {} });
  assert.equal((await model.chat({ ...hello, firstLimit: 256 }, { cache })).text, "stored");
  assert.equal((await model.chat({ ...hello, maxTokens: 2048 }, { cache })).finish, "length");
  for (const _ of [1, 2]) {
    assert.equal((await model.chat({ ...hello, maxTokens: 2048, firstLimit: 2048 }, { cache })).text, "ready");
  }
  assert.deepEqual(limitsOf(server), [2048, 8192]);
  cache.close();
});

Deno.test("a run that is stopped while its limits grow ends as an unbroken one does", async () => {
  using folder = scratch();
  await using server = standIn({ thought: ({ messages }) => 100 * (tokensIn(messages) % 60) });
  const options = () => ({ task, data: split(examples), model: server.model() });
  await (await (await openRun(`${folder.path}/whole`, options())).finish()).test();
  for (const calls of [55, 70, 95, 130]) {
    await (await openRun(`${folder.path}/capped`, { ...options(), budget: { calls } })).finish();
  }
  await (await (await openRun(`${folder.path}/capped`, options())).finish()).test();
  assert.equal(journalOf(`${folder.path}/capped`), journalOf(`${folder.path}/whole`));
});

Deno.test("the estimate learns of reasoning, and of a price that only the server knows", async () => {
  for (const price of [{ input: 1, output: 1 }, undefined]) {
    using folder = scratch();
    await using server = standIn({
      thought: () => 200,
      reply: ({ usage }) =>
        void (usage.cost = price ? undefined : (usage.prompt_tokens + usage.completion_tokens) / 1e6),
    });
    await using reflecting = standIn({ thought: () => 200 });
    const model = server.model({ price }), reflector = price && reflecting.model({ price });
    const optimizer = jointSearch({ iterations: 0 });
    const run = await openRun(folder.path, { task, data: split(examples), model, reflector, optimizer });
    const blind = run.estimate();
    await run.diagnose({ examples: 4 });
    const sampled = run.estimate();
    await run.scoreSeed();
    const { tokens, dollars } = run.estimate(), before = run.spent;
    await run.test();
    const near = (guess: number, truth: number) => assert.ok(Math.abs(guess / truth - 1) < 0.05, `${guess}, ${truth}`);
    assert.ok(blind.tokens.least < run.spent.tokens / 3);
    near(sampled.tokens.least, run.spent.tokens);
    near(tokens.least, run.spent.tokens - before.tokens);
    near(dollars!.least, run.spent.dollars - before.dollars);
  }
});
