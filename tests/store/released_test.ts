// What commit b336e6f stored must always open and go on. If one of these fails, mend the library, never the files.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, globSync, readFileSync } from "node:fs";
import { loadRun } from "reflectory";
import { program, scriptedNetwork } from "../fixtures/released/program.ts";
import { ROOT } from "../support/cli.ts";
import { journalOf, scratch } from "../support/scripted.ts";
import { begin, lasting } from "../support/stored.ts";

const STORED = `${ROOT}/tests/fixtures/released/stored`;
const RUNS = globSync("**/journal.jsonl", { cwd: STORED }).map((file) => file.replace("/journal.jsonl", ""));
const read = (file: string) => readFileSync(file, "utf8");

function network() {
  const { requests, restore } = scriptedNetwork();
  return { requests, [Symbol.dispose]: restore };
}

Deno.test("b336e6f: a run of each optimizer, a study and an experiment reopen with no request", async () => {
  using old = scratch(), server = network();
  cpSync(STORED, old.path, { recursive: true });
  const { marks, runs } = await program(old.path);
  assert.equal(RUNS.length, 28);
  assert.deepEqual(server.requests, []);
  assert.deepEqual(Object.values(runs).flatMap((run) => run.notices), []);
  assert.deepEqual(lasting(JSON.stringify(marks)), JSON.parse(read(`${STORED}/marks.json`)));
  for (const name of RUNS) assert.equal(journalOf(`${old.path}/${name}`), journalOf(`${STORED}/${name}`));
  assert.deepEqual(runs.pruned.pruning().objects(), (await loadRun(`${STORED}/runs/pruned`)).pruning().objects());
});

Deno.test("b336e6f: each search goes on as if it had never stopped", async () => {
  using old = scratch(), fresh = scratch(), _ = network();
  cpSync(STORED, old.path, { recursive: true });
  begin(STORED, fresh.path);
  const [resumed, unbroken] = [await program(old.path, 1), await program(fresh.path, 1)];
  const searches = Object.values(resumed.runs).filter((run) => run.iterations === 2);
  assert.equal(searches.length, 20);
  assert.equal(resumed.study.runs[0].run.iterations, 2);
  for (const [name, run] of Object.entries(resumed.runs)) assert.deepEqual(run.steps, unbroken.runs[name].steps, name);
});

Deno.test("b336e6f: from their first lines, its cache alone gives the same files again", async () => {
  using folder = scratch(), server = network();
  copyFileSync(`${STORED}/replies.sqlite`, `${folder.path}/replies.sqlite`);
  begin(STORED, folder.path);
  const { rewriting } = await program(folder.path);
  assert.deepEqual(server.requests, []);
  const parsed = (text: string) => text.trim().split("\n").map(lasting);
  for (const file of [...RUNS.map((name) => `${name}/journal.jsonl`), "runs/pruned/ablations.jsonl"]) {
    assert.deepEqual(parsed(read(`${folder.path}/${file}`)), parsed(read(`${STORED}/${file}`)), file);
  }
  assert.deepEqual(rewriting.questions, JSON.parse(read(`${STORED}/rewriting/rewriting.json`)).questions);
});
