import assert from "node:assert/strict";
import { createOpenAI } from "@ai-sdk/openai";
import { wrapLanguageModel } from "ai";
import { aiSdk, embeddings, evaluate, judge, workflow } from "reflectory";
import { scratch, serve } from "../support/scripted.ts";
import { JOBS, mainJob } from "./jobs.ts";
import { NATIVE, native, THOUGHT } from "./native.ts";
import { every, standIn } from "./stand-in.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };

for (const name in NATIVE) {
  Deno.test(`${name}: the SDK's model, given as it is, ends each job as a plain server does`, async () => {
    for (const job in JOBS) {
      const isLimited = every(40);
      await using plain = standIn(),
        server = native(name, () => isLimited() && [429, "Slow", { "retry-after-ms": "5" }]);
      const { result, spent } = await mainJob(job, server.sdk);
      assert.deepEqual(result, (await mainJob(job, plain.model())).result, job);
      assert.equal(spent.calls, server.requests.length);
      // That version's input leaves out what was cached.
      if (!name.includes("5")) assert.equal(spent.tokens, server.billed.tokens);
    }
  });

  Deno.test(`${name}: its errors mean what a server's do`, async () => {
    const cases: [number, string, string, number][] = [
      [400, "Your credit balance is too low", "fatal", 1],
      [401, "Who?", "fatal", 1],
      [400, "prompt is too long", "overflow", 1],
      [400, "No", "rejected", 1],
      [500, "Oops", "outage", 3],
    ];
    for (const [status, message, kind, attempts] of cases) {
      await using server = native(name, () => [status, message]);
      await assert.rejects(aiSdk(server.sdk, { retries: 2, backoffMs: 0 }).chat(hello), {
        kind,
        message: RegExp(message),
      });
      assert.equal(server.requests.length, attempts);
    }
    const gone = native(name);
    await gone[Symbol.asyncDispose]();
    await assert.rejects(aiSdk(gone.sdk, { retries: 0 }).chat(hello), { kind: "fatal", message: /Cannot reach/ });
  });
}

Deno.test("a price, the switch for thinking and a provider's options reach the model, and key the cache", async () => {
  for (const name of ["anthropic", "google", "openai's responses"]) {
    await using server = native(name);
    const price = { input: 2, cachedInput: 1, output: 3 };
    const { usage: { input, output, dollars } } = await aiSdk(server.sdk, { thinking: false, price }).chat(hello);
    assert.ok(output! < THOUGHT, name);
    assert.equal(dollars, (2 * (input! - 10) + 10 + 3 * output!) / 1e6);
  }
  await using server = native("anthropic"), older = native("anthropic, from SDK 5");
  const tagged = aiSdk(server.sdk, { providerOptions: { anthropic: { metadata: { userId: "a-secret-name" } } } });
  await tagged.chat(hello);
  assert.equal(server.requests[0].metadata.user_id, "a-secret-name");
  const identities = [tagged, aiSdk(server.sdk), aiSdk(server.sdk, { thinking: true })].map((one) =>
    JSON.stringify(one.identity)
  );
  assert.ok(new Set(identities).size === 3 && !identities.join().includes("secret"));
  assert.throws(() => aiSdk(older.sdk, { thinking: false }), /providerOptions/);
  assert.throws(() => aiSdk("openai/gpt-5" as never), /gateway\(id\)/);
});

Deno.test("it serves as a judge and as a node, under the SDK's middleware too, and its replies are cached", async () => {
  using folder = scratch();
  await using server = native("anthropic"), plain = standIn();
  const middleware = {
    wrapGenerate: async ({ doGenerate }: never) => ({
      ...await (doGenerate as () => Promise<object>)(),
      content: [{ type: "text", text: "Grade: CORRECT" }],
    }),
  };
  const grader = wrapLanguageModel({ model: server.sdk, middleware: middleware as never, modelId: "grader" });
  const task = workflow({
    nodes: { only: { prompt: "Name the team.", model: server.sdk } },
    metric: judge({ model: grader }),
  });
  const job = { task, examples: JOBS.labels.examples.slice(0, 1), model: plain.model(), cache: `${folder.path}/cache` };
  assert.equal((await evaluate(job)).score, 1);
  assert.deepEqual([(await evaluate(job)).spent.calls, plain.requests.length], [0, 0]);
});

Deno.test("a hanging request times out, and an embedding model is taken too", async () => {
  const { promise, resolve } = Promise.withResolvers();
  await using server = serve(({ input }, { url }) =>
    url.endsWith("embeddings")
      ? Response.json({ data: input.map((text: string) => ({ embedding: [Number(text), 1] })) })
      : promise
  );
  const openai = createOpenAI({ baseURL: server.url, apiKey: "k" });
  await assert.rejects(aiSdk(openai("m"), { timeoutMs: 50, retries: 0 }).chat(hello), {
    kind: "outage",
    message: /timed out/,
  });
  resolve("");
  const index = await embeddings([...Array(40).keys()].map(String), { model: openai.embedding("e") });
  assert.equal((await index.search("3", 1))[0].index, 3);
});
