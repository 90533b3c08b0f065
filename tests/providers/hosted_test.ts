import assert from "node:assert/strict";
import { evaluate } from "reflectory";
import { completion, refusal, serve } from "../support/scripted.ts";
import { geminiRefusal, HOSTED } from "./hosted.ts";
import { JOBS, mainJob } from "./jobs.ts";
import { standIn } from "./stand-in.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };

const plain = Object.fromEntries(
  await Promise.all(
    Object.keys(JOBS).map(async (job) => {
      await using server = standIn();
      return [job, (await mainJob(job, server.model())).result];
    }),
  ),
);

Deno.test("on a plain server, each job is learnt", () => {
  for (const { seed, best, unscored } of Object.values<typeof plain>(plain)) assert.ok(best > seed && !unscored.length);
});

for (const [name, habits] of Object.entries(HOSTED)) {
  Deno.test(`${name}: each job ends as it does on a plain server`, async () => {
    for (const job in JOBS) {
      await using server = standIn(habits());
      const { result, spent } = await mainJob(job, server.model());
      assert.deepEqual(result, plain[job], job);
      assert.equal(spent.calls, server.requests.length);
    }
  });
}

Deno.test("an adaptation that changes what is measured is told", async () => {
  const noticesOf = async (name: keyof typeof HOSTED, job: string) => {
    await using server = standIn(HOSTED[name]());
    return (await mainJob(job, server.model())).notices.join("\n");
  };
  assert.match(await noticesOf("openAI", "tools"), /refuses tools while it thinks/);
  assert.match(await noticesOf("deepSeek", "schema"), /added to the system message/);
  assert.doesNotMatch(await noticesOf("anthropic", "schema"), /schema/);
});

Deno.test("one refused schema does not change how another is sent, and a call's own signature is kept", async () => {
  await using server = serve(({ response_format: format, messages }) =>
    format?.json_schema?.schema.minimum
      ? refusal(400, { message: "Invalid schema for response_format" })
      : messages.some((turn: never) => /"id":"b"(?!.*signature)/.test(JSON.stringify(turn)))
      ? geminiRefusal(400, "missing a thought_signature")
      : "7"
  );
  const model = server.model();
  await model.chat({ ...hello, format: { schema: { minimum: 1 } } });
  await model.chat({ ...hello, format: { schema: { type: "number" } } });
  assert.deepEqual(server.requests.map((body) => body.response_format.type), [
    "json_schema",
    "json_object",
    "json_schema",
  ]);
  const turn = (id: string, more = {}) => {
    return { role: "assistant", content: null, tool_calls: [{ id, type: "function", function: {}, ...more }] };
  };
  await model.chat({
    messages: [turn("a", { extra_content: { google: { thought_signature: "own" } } }), turn("b")] as never,
  });
  assert.match(JSON.stringify(server.requests.at(-1)), /"own".*skip_thought_signature_validator/);
});

Deno.test("what no request can get past stops the work at once, with its cause", async () => {
  const daily = [{ violations: [{ quotaId: "GenerateRequestsPerDayPerProjectPerModel-FreeTier" }] }, {
    retryDelay: "1s",
  }];
  const cases: [() => Response, RegExp][] = [
    [() => refusal(400, { message: "Your credit balance is too low to access the Anthropic API." }), /out of credit/],
    [() => refusal(402, { message: "Insufficient Balance" }), /out of credit/],
    [() => geminiRefusal(429, "You exceeded your current quota", daily), /no quota left/],
    [() => geminiRefusal(400, "API key not valid.", [{ reason: "API_KEY_INVALID" }]), /Check the key/],
    [() => refusal(400, { message: "Model Not Exist" }), /Check the model's name/],
    [
      () => refusal(400, { message: `Account suspended (request ${crypto.randomUUID()})` }),
      /suspended[^]*every request/,
    ],
  ];
  for (const [refuse, message] of cases) {
    for (const after of [0, 20]) {
      await using server = standIn({ rules: [() => server.requests.length > after && refuse()] });
      await assert.rejects(mainJob("labels", server.model({ concurrency: 1 })), { kind: "fatal", message });
      assert.ok(server.requests.length <= after + 6, `${message}: ${server.requests.length}`);
    }
  }
});

Deno.test("a refusal of some examples costs only those, and one greeting", async () => {
  const refusals: [() => Response, number][] = [
    [() => refusal(403, { code: 403, message: "Request blocked: a pattern", metadata: { patterns: ["x"] } }), 48],
    [() => refusal(400, { message: "Not allowed by the house rules" }), 49],
  ];
  for (const [refuse, calls] of refusals) {
    await using server = standIn({ rules: [({ body }) => /topic3/.test(body.messages.at(-1).content) && refuse()] });
    const { n, spent } = await evaluate({ ...JOBS.labels, model: server.model() });
    assert.deepEqual([n, spent.calls], [42, calls]);
  }
});

Deno.test("what the model did wrong scores 0, in whatever form the server reports it, and is not retried", async () => {
  const faults = [
    () => refusal(400, { code: "tool_use_failed", failed_generation: "<function=route{", message: "context window" }),
    () => refusal(400, { code: "json_validate_failed", failed_generation: "{" }),
    () => Response.json({ choices: [{ finish_reason: "content_filter: PROHIBITED_CONTENT" }] }),
    () => Response.json({ choices: [{ finish_reason: "function_call_filter: MALFORMED_FUNCTION_CALL" }] }),
  ];
  for (const fault of faults) {
    await using server = serve(fault);
    const { n, score, spent } = await evaluate({ ...JOBS.tools, model: server.model() });
    assert.deepEqual([n, score, spent.calls], [48, 0, 48]);
  }
});

Deno.test("an overflow is one under any status and in any provider's words", async () => {
  const overflows: [number, string][] = [
    [403, "Input token count must be less than the context length"],
    [413, "Payload too large"],
    [429, "Request too large for gpt-4o on tokens per min (TPM): Limit 30000, Requested 45000."],
    [400, "The input token count (2000000) exceeds the maximum number of tokens allowed (1048576)."],
    [400, "Input is too long for requested model."],
    [400, "Prompt contains 66385 tokens, too large for model with 32768 maximum context length"],
  ];
  for (const [status, message] of overflows) {
    await using server = serve(() => refusal(status, { message }));
    await assert.rejects(server.model().chat(hello), { kind: "overflow" });
    assert.equal(server.requests.length, 1, message);
  }
});

Deno.test("an error is shown in words, whatever its shape", async () => {
  const fault = { loc: ["body", "top_k"], msg: "Extra inputs are not permitted", input: "private" };
  const raw = JSON.stringify({ error: { message: "No such voice" } });
  const bodies: [object, RegExp][] = [
    [{ message: { detail: [fault] } }, /422: body.top_k: Extra inputs are not permitted$/],
    [{ detail: [fault] }, /422: body.top_k: Extra inputs are not permitted$/],
    [{ message: { reason: "odd" } }, /{"reason":"odd"}$/],
    [{ error: { message: "Provider returned error", metadata: { raw } } }, /Provider returned error: No such voice$/],
  ];
  for (const [body, message] of bodies) {
    await using server = serve(() => Response.json(body, { status: 422 }));
    await assert.rejects(server.model().chat(hello), { message });
  }
});

Deno.test("the cost has the upstream bill of one's own key, and writes to the cache", async () => {
  const counts = { prompt_tokens: 1000, completion_tokens: 0 };
  const written = { prompt_tokens_details: { cached_tokens: 100, cache_write_tokens: 800 } };
  const cases: [object, object | undefined, number | undefined][] = [
    [{ cost: 0.15, is_byok: true, cost_details: { upstream_inference_cost: 3 } }, undefined, 3.15],
    [{ cost: 0, cost_details: { upstream_inference_cost: 3 } }, undefined, 3],
    [{ cost: 3, is_byok: false, cost_details: { upstream_inference_cost: 3 } }, undefined, 3],
    [{ cost: 0, is_byok: true }, undefined, undefined],
    [written, { input: 1000, cachedInput: 100, output: 0 }, 0.1 + 0.01 + 1],
    [written, { input: 1000, cachedInput: 100, cacheWrite: 2000, output: 0 }, 0.1 + 0.01 + 1.6],
  ];
  for (const [usage, price, dollars] of cases) {
    await using server = serve(() => completion("Hi", {}, { usage: { ...counts, ...usage } }));
    assert.equal((await server.model({ price }).chat(hello)).usage.dollars?.toFixed(6), dollars?.toFixed(6));
  }
});

Deno.test("a cut request is noticed from what short ones count, and from Ollama its reply is not used", async () => {
  const saying = (content: string) => ({ messages: [{ role: "user" as const, content }] });
  for (const [tokens, kept] of [[7000, 4000], [5300, 300], [3900, 3900]]) {
    for (const system_fingerprint of [undefined, "fp_ollama"]) {
      await using server = serve(({ messages: [{ content }] }) => {
        const whole = content.length / 2; // Figures take more tokens than words do.
        const usage = { prompt_tokens: whole > 4096 ? kept : whole + 20, completion_tokens: 1 };
        return completion("Hi", {}, { usage, system_fingerprint });
      });
      const model = server.model(), notices: string[] = [];
      await model.chat(saying("12".repeat(300)));
      const reply = await model.chat(saying("12".repeat(tokens)), { notify: (text) => notices.push(text) }).catch((e) =>
        e
      );
      assert.equal(notices.length, Number(kept < tokens));
      assert.equal(reply.kind, kept < tokens && system_fingerprint ? "overflow" : undefined);
    }
  }
});
