// Not quick: it waits for requests to time out.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { evaluate } from "reflectory";
import { download } from "../../lib/models/download.ts";
import { completion, journalOf, scratch, serve, toy, toyExamples, toyRun, toyTask } from "../support/scripted.ts";

const hello = { messages: [{ role: "user" as const, content: "Hello" }] };
const headers = { "content-type": "application/json" }, bytes = (text: string) => new TextEncoder().encode(text);

/** Ways for a server to leave a request hanging, until the client gives up. */
const hangs: Record<string, (end: Promise<unknown>) => unknown> = {
  "before the headers": (end) => end,
  "in mid-body": () => stalled(200),
  "in the middle of a body of known length": () => stalled(200, { "content-length": "999" }),
  "in the middle of a refusal": () => stalled(500),
};

function stalled(status: number, more = {}) {
  const body = new ReadableStream({ start: (stream) => stream.enqueue(bytes('{"choices":')) });
  return new Response(body, { status, headers: { ...headers, ...more } });
}

for (const [where, hang] of Object.entries(hangs)) {
  Deno.test(`a request that hangs ${where} times out, is tried again, and can be interrupted`, async () => {
    using folder = scratch();
    let hanging = (_count: number) => false;
    const end = Promise.withResolvers<void>();
    await using server = serve((body) => hanging(server.requests.length) ? hang(end.promise) : toy(body));
    using _ = { [Symbol.dispose]: () => end.resolve() };
    const scoreSeed = async (name: string) => {
      await (await toyRun(`${folder.path}/${name}`, { model: server.model({ timeoutMs: 1000 }) })).scoreSeed();
      return journalOf(`${folder.path}/${name}`);
    };
    const whole = await scoreSeed("whole"), paid = server.requests.splice(0).length;
    hanging = (count) => count === 7;
    assert.equal(await scoreSeed("hung"), whole);
    assert.ok(server.requests.length > paid);

    hanging = () => true;
    const lost = { kind: "outage", message: /No reply from http.*timed out/ };
    await assert.rejects(server.model({ timeoutMs: 100, retries: 1 }).chat(hello), lost);
    await assert.rejects(server.model().chat(hello, { signal: AbortSignal.timeout(100) }), { name: "TimeoutError" });
    const file = `${folder.path}/downloads/file`;
    if (where.includes("refusal")) return;
    await assert.rejects(download(server.url, file, { stallMs: 200 }), /Cannot download .*: nothing came for 0.2 s/);
    assert.deepEqual(readdirSync(folder.path, { recursive: true }).filter((name) => /file$/.test(`${name}`)), []);
  });
}

Deno.test("a reply over 32 MB is refused at once, however it comes, and counts against the caps", async () => {
  const chunk = bytes("x".repeat(1e6)), endless = () => new ReadableStream({ pull: (stream) => stream.enqueue(chunk) });
  const packed = gzipSync(new Uint8Array(33e6));
  const replies = [
    () => new Response(endless(), { headers }),
    () => new Response(endless(), { status: 500 }),
    () => stalled(200, { "content-length": "32000001" }),
    () => new Response(packed, { headers: { ...headers, "content-encoding": "gzip" } }),
  ];
  for (const reply of replies) {
    await using server = serve(reply);
    const { outcomes: [outcome], spent } = await evaluate({
      task: toyTask,
      examples: toyExamples(1),
      model: server.model(),
    });
    assert.match(Object(outcome).reason, /sent a reply of over 32 MB/);
    assert.deepEqual([server.requests.length, spent.unmetered], [1, 1]);
  }
});

Deno.test("a reply just under the limit is read whole, with or without a known length", async () => {
  const text = "é".repeat(15_999_000);
  for (
    const send of [
      () => completion(text),
      () => new Response(completion(text).body!.pipeThrough(new TransformStream()), { headers }),
    ]
  ) {
    await using server = serve(send);
    assert.ok((await server.model().chat(hello)).text === text);
  }
});
