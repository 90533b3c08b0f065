// Not quick: it starts many processes.
import assert from "node:assert/strict";
import { cpSync, existsSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { setTimeout as sleep } from "node:timers/promises";
import { loadRun } from "reflectory";
import { seeded } from "../../lib/statistics/random.ts";
import { journalOf, scratch, serve, toy } from "../support/scripted.ts";

const SLOTS = 4; // The worker's concurrency.

/** Starts a script of this folder, and waits until it has loaded. `go` lets it work. */
async function ready(script: string, ...args: string[]) {
  const child = new Deno.Command(Deno.execPath(), {
    args: ["run", "-A", `${import.meta.dirname}/${script}.ts`, ...args],
    ...{ stdin: "piped", stdout: "piped", stderr: "piped", env: { NO_COLOR: "1" } } as const,
  }).spawn();
  const reader = child.stdout.getReader();
  await reader.read();
  reader.releaseLock();
  async function go(line = "\n") {
    await new Blob([line]).stream().pipeTo(child.stdin);
    const [out, err] = await Promise.all([child.stdout.text(), child.stderr.text()]);
    return { ...await child.status, out, err };
  }
  return { child, go };
}

async function finish(...args: string[]) {
  const { code, err } = await (await ready("worker", ...args)).go();
  assert.equal(code, 0, err);
}

/** How many replies a run has stored. It looks at a copy, to leave the recovery to the next process. */
function stored(folder: string) {
  if (!existsSync(`${folder}/replies.sqlite`)) return 0;
  using copy = scratch();
  cpSync(folder, copy.path, { recursive: true });
  using database = new DatabaseSync(`${copy.path}/replies.sqlite`);
  const count = (table: string) => database.prepare(`SELECT count(*) AS n FROM ${table}`).get()!.n as number;
  return count("sqlite_master") && count("replies");
}

Deno.test("a second process on a run's folder is refused, and can still read it", async () => {
  using folder = scratch();
  const [held, gate] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  await using server = serve(async (body) => {
    if (server.requests.length > 100) await (held.resolve(), gate.promise);
    return toy(body);
  });
  const [shared, alone] = [`${folder.path}/shared`, `${folder.path}/alone`];
  const twins = await Promise.all([1, 2].map(() => ready("worker", server.url, shared)));
  const results = twins.map(({ go }) => go()), [refused] = await Promise.all([Promise.race(results), held.promise]);
  const seen = await loadRun(shared).finally(gate.resolve);
  assert.match(refused.err, /The run in .*shared is already at work/);
  assert.equal(seen.steps[0].kind, "seed");
  assert.deepEqual((await Promise.all(results)).map(({ code }) => code).sort(), [0, 1]);
  const paid = server.requests.length;
  await finish(server.url, alone);
  assert.deepEqual([journalOf(shared), server.requests.length], [journalOf(alone), 2 * paid]);
});

Deno.test("two processes share a cache, and agree on each reply though the model does not", async () => {
  using folder = scratch();
  await using server = serve((body) => toy(body) + " ".repeat(server.requests.length % 2));
  const [a, b, c, cache] = ["a", "b", "c", "cache.sqlite"].map((name) => `${folder.path}/${name}`);
  const twins = await Promise.all([a, b].map((run) => ready("worker", server.url, run, cache)));
  for (const { code, err } of await Promise.all(twins.map(({ go }) => go()))) assert.equal(code, 0, err);
  const paid = server.requests.length;
  await finish(server.url, c, cache);
  assert.deepEqual([journalOf(b), journalOf(c), server.requests.length], [journalOf(a), journalOf(a), paid]);
});

Deno.test("processes that create a cache at the same moment all get it", async () => {
  using folder = scratch();
  const twins = await Promise.all(["a", "b", "c"].map((name) => ready("opener", folder.path, name)));
  const start = String(Date.now() + 100), results = await Promise.all(twins.map(({ go }) => go(start)));
  for (const { code, out, err } of results) assert.deepEqual([code, err, out], [0, "", results[0].out]);
  assert.match(results[0].out, /^([abc],){39}[abc]\n$/);
});

Deno.test("after 50 kills the journal is that of an undisturbed run, and only calls in flight were paid again", async () => {
  using folder = scratch();
  let heard = () => {};
  await using server = serve((body) => (heard(), toy(body)));
  const [whole, killed] = [`${folder.path}/whole`, `${folder.path}/killed`], random = seeded("kills");
  await finish(server.url, whole);
  const calls = server.requests.splice(0).length;
  // The last calls are left out, so that the run cannot end before a kill.
  const moments = Array.from({ length: 49 }, () => Math.floor(random() * (calls - 30))).sort((a, b) => a - b);
  let lost = 0;
  for (const moment of [0, ...moments]) {
    const { child, go } = await ready("worker", server.url, killed), due = Promise.withResolvers<void>();
    (heard = () => void (server.requests.length - lost >= moment && due.resolve()))();
    const ended = go();
    await Promise.race([due.promise, ended]);
    await sleep(10 * random()); // So that a kill may fall anywhere, in a write too, and not just upon a request.
    child.kill("SIGKILL");
    const { signal, err } = await ended;
    assert.equal(signal, "SIGKILL", err);
    await sleep(20); // The server may yet have to read the last requests.
    const now = server.requests.length - stored(killed) - lost;
    assert.ok(now <= SLOTS, `${now} replies were lost at call ${moment}`);
    lost += now;
  }
  await finish(server.url, killed);
  assert.equal(journalOf(killed), journalOf(whole));
  assert.equal(server.requests.length, calls + lost);
  assert.ok((await loadRun(killed)).spent.calls >= calls + lost, "every request was charged");
  console.log(`${calls} calls, and ${lost} paid again`);
});
