// Not quick: it sets Hugging Face's variables, so it cannot run beside other tests.
import assert from "node:assert/strict";
import { existsSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { download } from "../../lib/models/download.ts";
import { locate } from "../../lib/models/embedded/source.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { environment } from "../support/environment.ts";
import { scratch, serve } from "../support/scripted.ts";

const SIZE = 400_000;
const bytesOf = (seed: string) => Uint8Array.from({ length: SIZE }, ((random) => () => 256 * random())(seeded(seed)));
const filesIn = (cwd: string) => globSync("**/*.*", { cwd }).sort();

/** A server of one file, which takes ranges. Each reply has at most `most` bytes, and then hangs or breaks. */
function fileServer() {
  const state = {
    version: "one",
    ranges: true,
    most: Infinity,
    hangs: false,
    starts: [] as number[],
    tokens: [] as unknown[],
  };
  const open: ReadableStreamDefaultController[] = [];
  const server = serve((_, { headers }) => {
    const from = state.ranges ? Number(headers.get("range")?.match(/\d+/)?.[0] ?? 0) : 0;
    state.starts.push(from);
    state.tokens.push(headers.get("authorization"));
    const sent = bytesOf(state.version).slice(from, from + state.most), { hangs } = state;
    const body = new ReadableStream({
      async start(stream) {
        stream.enqueue(sent);
        if (hangs) return void open.push(stream);
        await sleep(30);
        stream.close();
      },
    });
    return new Response(body, {
      status: from > 0 ? 206 : 200,
      headers: {
        etag: `"${state.version}"`,
        "content-length": `${SIZE - from}`,
        ...from > 0 && { "content-range": `bytes ${from}-${SIZE - 1}/${SIZE}` },
      },
    });
  });
  return Object.assign(state, server, {
    [Symbol.asyncDispose]() {
      for (const stream of open) stream.error(new Error("The test is over"));
      return server[Symbol.asyncDispose]();
    },
  });
}

/** Starts a download in a process of its own, and kills that once 100,000 bytes are on disk. */
async function killedAt(server: ReturnType<typeof fileServer>, file: string) {
  Object.assign(server, { most: 100_000, hangs: true });
  const code = `import { download } from "${import.meta.resolve("../../lib/models/download.ts")}";
    await download(...Deno.args);`;
  const child = new Deno.Command(Deno.execPath(), { args: ["eval", code, server.url, file] }).spawn();
  const isThere = () => globSync(`${file}.*.part`).some((part) => statSync(part).size === 100_000);
  while (!isThere()) await sleep(20);
  child.kill("SIGKILL");
  await child.status;
  Object.assign(server, { most: Infinity, hangs: false, starts: [] });
}

Deno.test("a killed download goes on where it stopped, or begins again if it cannot, and leaves only the file", async () => {
  const cases: [object, number[]][] = [[{}, [99_999]], [{ version: "two" }, [99_999, 0]], [{ ranges: false }, [0]]];
  for (const [change, starts] of cases) {
    using folder = scratch();
    await using server = fileServer();
    const file = join(folder.path, "weights.bin");
    await killedAt(server, file);
    Object.assign(server, change);
    await download(server.url, file);
    assert.deepEqual([server.starts, filesIn(folder.path)], [starts, ["weights.bin"]]);
    assert.ok(readFileSync(file).equals(bytesOf(server.version)));
  }
});

Deno.test("a connection that keeps breaking is taken up again while it gets further", async () => {
  using folder = scratch();
  await using server = Object.assign(fileServer(), { most: 150_000 });
  await download(server.url, join(folder.path, "a.bin"));
  assert.ok(readFileSync(join(folder.path, "a.bin")).equals(bytesOf("one")));
  server.ranges = false;
  await assert.rejects(download(server.url, join(folder.path, "b.bin")), /Cannot download/);
});

Deno.test("several downloads of one file at once all end with it whole", async () => {
  using folder = scratch();
  await using server = Object.assign(fileServer(), { most: 50_000 });
  const file = join(folder.path, "a.bin");
  await Promise.all([0, 0, 40, 100].map((ms) => sleep(ms).then(() => download(server.url, file))));
  assert.ok(readFileSync(file).equals(bytesOf("one")));
  assert.deepEqual(filesIn(folder.path), ["a.bin"]);
});

function put(file: string, text: string) {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, text);
}

Deno.test("HF_HOME gives the token, files that are already there, and the place for new ones", async () => {
  using home = scratch();
  await using server = fileServer();
  const hub = join(home.path, "hf"), usual = join(home.path, ".cache/reflectory/models/owner/model");
  const unset = {
    HF_TOKEN: undefined,
    HF_TOKEN_PATH: undefined,
    HF_HUB_CACHE: undefined,
    REFLECTORY_MODELS: undefined,
  };
  using _ = environment({
    ...unset,
    HF_HUB_DISABLE_IMPLICIT_TOKEN: undefined,
    HOME: home.path,
    HF_HOME: hub,
    HF_ENDPOINT: server.origin,
  });
  const fileOf = (name: string) => locate(`owner/model/${name}.gguf`, "Q4_0").file(() => {});
  put(join(hub, "token"), "saved\n");
  put(join(hub, "hub/models--owner--model/refs/main"), "abc");
  put(join(hub, "hub/models--owner--model/snapshots/abc/theirs.gguf"), "x");
  put(join(usual, "ours.gguf"), "x");
  const stale = join(usual, `ours.gguf.${crypto.randomUUID()}.part`); // As version 0.1.0 named it.
  put(stale, "x");

  assert.equal(await fileOf("theirs"), join(hub, "hub/models--owner--model/snapshots/abc/theirs.gguf"));
  assert.deepEqual([await fileOf("ours"), existsSync(stale)], [join(usual, "ours.gguf"), false]);
  assert.equal(await fileOf("new"), join(hub, "reflectory/owner/model/new.gguf"));
  using __ = environment({ HF_HUB_DISABLE_IMPLICIT_TOKEN: "1" });
  await fileOf("second");
  using ___ = environment({ HF_TOKEN: "given" });
  await fileOf("third");
  assert.deepEqual(server.tokens, ["Bearer saved", null, "Bearer given"]);
});
