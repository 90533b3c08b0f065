import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { endpoint } from "reflectory";
import { ReplyCache } from "../../lib/models/cache.ts";
import { readRefusal } from "../../lib/models/endpoint/refusal.ts";
import { completion, refusal, scratch, serve } from "../support/scripted.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };
const inTurn = (...replies: unknown[]) => serve(() => replies.shift());

Deno.test("only what was asked for is sent, and zero is a value", async () => {
  await using server = serve(() => "Hi");
  await server.model().chat(hello);
  await server.model({ extraBody: { top_k: 1 } }).chat({
    ...hello,
    temperature: 0,
    maxTokens: 9,
    format: { schema: { type: "object" } },
  });
  const response_format = { type: "json_schema", json_schema: { name: "reply", schema: { type: "object" } } };
  assert.deepEqual(server.requests, [
    { model: "scripted", ...hello, max_tokens: 4096 },
    { model: "scripted", ...hello, max_tokens: 9, temperature: 0, top_k: 1, response_format },
  ]);
});

Deno.test("replies are read whatever their shape, and absent usage is unknown", async () => {
  const call = {
    id: "1",
    type: "function",
    function: { name: "f", arguments: "{broken" },
    extra_content: { signature: "s" },
  };
  await using server = inTurn(
    completion("<think>hm</think>\nHi", {}, {
      usage: {
        prompt_tokens: 100,
        completion_tokens: 2,
        total_tokens: 110,
        prompt_tokens_details: { cached_tokens: 60 },
      },
    }),
    completion(null, { finish_reason: "length" }, { usage: null }),
    completion(null, { message: { refusal: "No." } }),
    completion(null, { finish_reason: null, message: { content: null, tool_calls: [call] } }),
  );
  const model = server.model({ price: { input: 2, cachedInput: 1, output: 10 } });
  assert.deepEqual(await model.chat(hello), {
    text: "Hi",
    finish: "stop",
    usage: { input: 100, output: 10, cached: 60, dollars: 240e-6 },
  });
  assert.equal(
    JSON.stringify(await model.chat({ ...hello, maxTokens: 9 })),
    '{"text":"","finish":"length","usage":{}}',
  );
  assert.equal((await model.chat(hello)).finish, "refusal");
  assert.deepEqual((await model.chat(hello)).toolCalls, [call]);
});

Deno.test("refusals are classified by status and code, not by wording", async () => {
  const cases: [() => Response, string, number][] = [
    [() => refusal(429, { message: "You exceeded your quota" }), "outage", 5],
    [() => refusal(500), "outage", 3],
    [() => new Response("<h1>Bad gateway</h1>", { status: 502 }), "outage", 3],
    [() => new Response("<h1>Welcome</h1>"), "outage", 3],
    [() => Response.json({ error: { message: "upstream died" } }), "outage", 3],
    [() => completion("half", { error: { code: 502, message: "upstream died" } }), "outage", 3],
    [() => completion("half", { finish_reason: "error" }), "outage", 3],
    [() => Response.json({ choices: [] }), "outage", 3],
    [() => refusal(429, { type: "insufficient_quota" }), "fatal", 1],
    [() => refusal(429, { code: "project_spend_limit_exceeded" }), "fatal", 1],
    [() => refusal(400, { type: "budget_exceeded", code: "400" }), "fatal", 1],
    [() => Response.json({ error: { code: 402 } }), "fatal", 1],
    [() => refusal(401), "fatal", 1],
    [() => refusal(404), "fatal", 1],
    [() => refusal(400, { code: "content_filter" }), "rejected", 1],
    [() => refusal(403, { metadata: { reasons: ["x"] } }), "rejected", 1],
    [() => refusal(500, { type: "exceed_context_size_error" }), "overflow", 1],
    [() => Response.json({ message: "This model's maximum context length is 9" }, { status: 400 }), "overflow", 1],
    [() => Response.json([{ error: { message: "prompt is too long" } }], { status: 400 }), "overflow", 1],
  ];
  for (const [i, [respond, kind, attempts]] of cases.entries()) {
    await using server = serve(respond);
    const error = await server.model({ retries: 2 }).chat(hello).catch((error) => error);
    assert.deepEqual([i, error.kind, server.requests.length], [i, kind, attempts]);
  }
});

Deno.test("a server that is not there is named, and a request that hangs is tried again", async () => {
  const gone = serve(() => "");
  await gone[Symbol.asyncDispose]();
  await assert.rejects(gone.model({ retries: 1 }).chat(hello), { kind: "fatal", message: /Cannot reach http:\/\/127/ });
  const { promise: never, resolve } = Promise.withResolvers();
  await using server = inTurn(never, ...Array(6).fill("Hi"));
  assert.equal((await server.model({ timeoutMs: 500 }).chat(hello)).text, "Hi");
  resolve("");
});

Deno.test("Retry-After is obeyed, however long", async () => {
  await using server = serve(() => refusal(429, {}, { "retry-after": "120" }));
  const stop = new AbortController(), told = Promise.withResolvers<string>();
  const reply = server.model().chat(hello, {
    signal: stop.signal,
    notify: (text) => /^Wait/.test(text) && told.resolve(text),
  });
  assert.match(await told.promise, /Waiting 120 s/);
  await sleep(100);
  stop.abort(new Error("enough"));
  await assert.rejects(reply, /enough/);
  assert.equal(server.requests.length, 1);
  assert.equal(readRefusal(429, {}, new Headers({ "retry-after-ms": "250", "retry-after": "9" })).waitMs, 250);
  assert.ok(
    readRefusal(429, {}, new Headers({ "retry-after": new Date(Date.now() + 3.6e6).toUTCString() })).waitMs! > 3e6,
  );
});

Deno.test("a refused max_tokens or temperature is adapted once, and said once", async () => {
  await using server = serve((body) =>
    "max_tokens" in body
      ? refusal(400, { param: "max_tokens", code: "unsupported_parameter" })
      : "temperature" in body
      ? refusal(400, { param: "temperature", code: "unsupported_value" })
      : `${body.max_completion_tokens}`
  );
  const model = server.model({ retries: 0 }), notices: string[] = [];
  const ask = () => model.chat({ ...hello, temperature: 0, maxTokens: 7 }, { notify: (m) => notices.push(m) });
  assert.deepEqual((await Promise.all([ask(), ask(), ask()])).map(({ text }) => text), ["7", "7", "7"]);
  const sent = server.requests.length;
  await ask();
  assert.deepEqual([server.requests.length - sent, notices.length], [1, 2]);
  assert.match(notices.join(), /max_completion_tokens.*temperature/);
});

Deno.test("a server that silently cuts the prompt is noticed", async () => {
  await using server = serve(() => completion("Hi", {}, { usage: { prompt_tokens: 2048, completion_tokens: 1 } }));
  const notices: string[] = [];
  for (const words of [2000, 9000]) {
    await server.model().chat({ messages: [{ role: "user", content: "word ".repeat(words) }] }, {
      notify: (m) => notices.push(`${words} ${m}`),
    });
  }
  assert.match(notices.join(), /^9000 .*cutting prompts/);
});

Deno.test("the cache keeps draws apart, misses on any change, and holds no failure and no key", async () => {
  using folder = scratch();
  let n = 0, failing = true;
  await using server = serve(() => failing ? refusal(400, { message: "bad sk-very-secret" }) : `reply ${n++}`);
  const file = `${folder.path}/cache.sqlite`,
    model = server.model({ apiKey: "sk-very-secret" }),
    request = { ...hello, temperature: 1 };
  let cache = new ReplyCache(file);
  const five = () =>
    Promise.all([0, 1, 2, 3, 4, 4].map(async (i) => (await model.chat(request, { cache, draw: `${i}` })).text));
  await assert.rejects(model.chat(request, { cache, draw: "0" }), /bad \[key\]/);
  failing = false;
  const first = await five();
  cache.close();
  cache = new ReplyCache(file);
  assert.deepEqual([new Set(first).size, await five(), n], [5, first, 5]);
  await server.model({ apiKey: "sk-another-key" }).chat(request, { cache, draw: "0" });
  assert.equal(n, 5);
  await model.chat({ ...request, temperature: 0 }, { cache, draw: "0" });
  await server.model({ baseURL: `${server.origin}/v2` }).chat(request, { cache, draw: "0" });
  assert.equal(n, 7);
  cache.close();
  assert.ok(!(Deno.readTextFileSync(file) + JSON.stringify(model) + Deno.inspect(model)).includes("secret"));
});

Deno.test("embeddings are asked for as floats, and come back in order", async () => {
  await using server = serve(({ input }) =>
    Response.json({
      data: input.map((text: string, index: number) => ({ index, embedding: [Number(text), 0.5] })).reverse(),
    })
  );
  const numbers = [...Array(70).keys()];
  assert.deepEqual(await server.model().embed(numbers.map(String)), numbers.map((n) => [n, 0.5]));
  assert.ok(server.requests.every((body) => body.encoding_format === "float"));
  await assert.rejects(server.model().embed(["a", ""]), /empty text/);
});

Deno.test("Azure's dated API gets its path, version and key header", async () => {
  await using server = serve((_, { url, headers }) => `${url} ${headers.get("api-key")}`);
  const model = endpoint({ model: "mine", baseURL: server.origin, apiVersion: "2024-10-21", apiKey: "k" });
  assert.equal(
    (await model.chat(hello)).text,
    `${server.origin}/openai/deployments/mine/chat/completions?api-version=2024-10-21 k`,
  );
});

Deno.test("wrong settings are refused by name", () => {
  assert.throws(() => endpoint({ model: "m", baseURL: "localhost:8080" }), /must start with http/);
  assert.throws(() => endpoint({ model: "m", baseURL: "http://127.0.0.1", concurrency: 0 }), /concurrency/);
});
