import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { evaluate } from "reflectory";
import { readRefusal } from "../../lib/models/endpoint/refusal.ts";
import { refusal, serve } from "../support/scripted.ts";
import { JOBS, mainJob } from "./jobs.ts";
import { allowance, standIn } from "./stand-in.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };

Deno.test("a wait is read wherever the server puts it", () => {
  const soon = Date.now() + 3.6e6;
  const spent = { "x-ratelimit-remaining-tokens": "0", "x-ratelimit-remaining-requests": "9" };
  const cases: [object, Record<string, string>, number | undefined][] = [
    [{ details: [{ retryDelay: "41s" }] }, {}, 41_000],
    [{ message: "Please retry in 41.5s.", details: [{ retryDelay: "41s" }] }, {}, 41_500],
    [{ message: "Limit 500, Used 499. Please try again in 7m12.5s. Visit" }, {}, 432_500],
    [{ message: "Please try again in 20ms." }, {}, 20],
    [{ message: "Please retry after 26 seconds." }, {}, 26_000],
    [{ message: "Try again in 2 minutes" }, { "retry-after": "3" }, 3000],
    [{}, { ...spent, "x-ratelimit-reset-tokens": "1m2s", "x-ratelimit-reset-requests": "9h" }, 62_000],
    [{}, { "ratelimit-remaining": "0", "ratelimit-reset": "12" }, 12_000],
    [{ message: "Try again later" }, {}, undefined],
  ];
  for (const [error, headers, ms] of cases) assert.equal(readRefusal(429, { error }, headers).waitMs, ms);
  const moments = [
    readRefusal(429, { error: { metadata: { headers: { "X-RateLimit-Remaining": 0, "X-RateLimit-Reset": soon } } } }),
    readRefusal(429, {}, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.round(soon / 1000)}` }),
    readRefusal(429, {}, {
      "anthropic-ratelimit-requests-remaining": "0",
      "anthropic-ratelimit-requests-reset": new Date(soon).toISOString(),
    }),
  ];
  for (const { waitMs } of moments) assert.ok(waitMs! > 3e6 && waitMs! < 3.7e6);
});

Deno.test("a wait that is asked of one request holds for the whole queue", async () => {
  await using server = serve(() => server.requests.length === 1 ? refusal(429, {}, { "retry-after": "600" }) : "Hi");
  const model = server.model(), stop = new AbortController(), told = Promise.withResolvers();
  const calls = [model.chat(hello, { signal: stop.signal, notify: told.resolve })];
  await told.promise;
  calls.push(model.chat(hello, { signal: stop.signal }), model.chat(hello, { signal: stop.signal }));
  await sleep(100);
  stop.abort(new Error("enough"));
  for (const call of await Promise.allSettled(calls)) assert.equal(call.status, "rejected");
  assert.equal(server.requests.length, 1);
});

Deno.test("under a tight limit a run says why it is slow and loses no example, whether or not a wait is named", async () => {
  // The first wait is 1 ms and not 150, so a minute is 400 ms.
  for (const isNamed of [true, false]) {
    const wait = allowance(15, 400);
    await using server = standIn({
      rules: [() => {
        const ms = wait();
        return ms &&
          refusal(429, { message: "15 a minute", details: isNamed ? [{ retryDelay: `${ms / 1000}s` }] : [] });
      }],
    });
    const { result, notices } = await mainJob("labels", server.model());
    assert.deepEqual(result.unscored, []);
    assert.equal(notices.filter((notice) => /rate limit is slowing.*15 a minute/.test(notice)).length, 1);
  }
});

Deno.test("a limit that lets nothing through stops the work, unless it is one request's own fault", async () => {
  await using closed = serve(() => refusal(429));
  const job = { ...JOBS.labels, model: closed.model({ backoffMs: 0.1 }) };
  await assert.rejects(evaluate(job), { kind: "fatal", message: /lets no request through/ });
  await using server = standIn({
    rules: [({ body }) => /number 7 /.test(body.messages.at(-1).content) && refusal(429)],
  });
  assert.equal((await evaluate({ ...job, model: server.model({ backoffMs: 0.1 }) })).n, 47);
});
