// What the first release stored must always open. If one of these fails, mend the library, never the files.
import assert from "node:assert/strict";
import { copyFileSync, cpSync, globSync } from "node:fs";
import { embedded, embedder, exportRun, loadRewriting, loadRun, loadStudy } from "reflectory";
import { builtIns } from "../fixtures/format1/builtins.ts";
import { program, scriptedNetwork } from "../fixtures/format1/program.ts";
import { ROOT } from "../support/cli.ts";
import { journalOf, scratch } from "../support/scripted.ts";
import { begin, lasting } from "../support/stored.ts";

const STORED = `${ROOT}/tests/fixtures/format1/stored`;
const RUNS = globSync("**/journal.jsonl", { cwd: STORED }).map((file) => file.replace("/journal.jsonl", ""));
const linesOf = (text: string) => text.trim().split("\n").map((line) => JSON.parse(line));
const jsonOf = (file: string) => JSON.parse(Deno.readTextFileSync(file));

/** Later versions may add fields, but lose or change none. */
function assertHolds(actual: unknown, stored: unknown, path: string) {
  // The distributions come from jStat, whose last digits are its own.
  if (/\.(low|high|p)$/.test(path) && Math.abs(Number(actual) - Number(stored)) < 1e-8) return;
  if (typeof stored !== "object" || stored === null) return assert.deepEqual({ [path]: actual }, { [path]: stored });
  if (Array.isArray(stored)) assert.equal(Object(actual).length, stored.length, `${path}.length`);
  for (const [key, value] of Object.entries(stored)) assertHolds(Object(actual)[key], value, `${path}.${key}`);
}

Deno.test("format 1: runs, a study and a rewriting experiment load whole", async () => {
  using folder = scratch();
  assert.equal(RUNS.length, 6);
  for (const name of RUNS) {
    const run = await loadRun(`${STORED}/${name}`), [header, ...entries] = linesOf(journalOf(run.folder));
    assertHolds({ ...run.settings, data: run.data }, header, name);
    assertHolds(run.steps, entries.filter(({ kind }) => kind !== "test"), `${name}.steps`);
    assertHolds(run.tests, entries.filter(({ kind }) => kind === "test"), `${name}.tests`);
    const charges = linesOf(Deno.readTextFileSync(`${run.folder}/spending.jsonl`));
    assert.equal(run.spent.calls, charges.filter(({ calls }) => calls).length);
    await exportRun(run, folder.path);
    assert.equal(Deno.readTextFileSync(`${folder.path}/prompt.txt`), run.best.prompt);
  }
  assertHolds((await loadStudy(`${STORED}/study`)).runs, jsonOf(`${STORED}/study/study.json`).runs, "study");
  assertHolds(await loadRewriting(`${STORED}/rewriting`), jsonOf(`${STORED}/rewriting/rewriting.json`), "rewriting");
});

Deno.test("format 1: finished work reopens with no request, and goes on as if it had never stopped", async () => {
  using old = scratch(), fresh = scratch(), network = scriptedNetwork();
  cpSync(STORED, old.path, { recursive: true });
  await program(old.path);
  assert.deepEqual(network.requests, []);
  for (const name of RUNS) assert.equal(journalOf(`${old.path}/${name}`), journalOf(`${STORED}/${name}`));
  begin(STORED, fresh.path);
  const [resumed, unbroken] = [await program(old.path, 1), await program(fresh.path, 1)];
  assert.deepEqual(resumed.runs.slice(0, 3).map((run) => run.iterations), [3, 3, 3]);
  resumed.runs.forEach((run, i) => assertHolds(unbroken.runs[i].steps, run.steps, run.folder));
});

Deno.test("format 1: the cache alone replays all the work, so its keys and the names of draws stand", async () => {
  using folder = scratch(), network = scriptedNetwork();
  copyFileSync(`${STORED}/replies.sqlite`, `${folder.path}/replies.sqlite`);
  begin(STORED, folder.path);
  const { rewriting } = await program(folder.path);
  assert.deepEqual(network.requests, []);
  for (const name of RUNS) {
    const [made, stored] = [folder.path, STORED].map((top) =>
      journalOf(`${top}/${name}`).trim().split("\n").map(lasting)
    );
    assertHolds(made, stored, name);
  }
  assertHolds(rewriting.questions, jsonOf(`${STORED}/rewriting/rewriting.json`).questions, "questions");
});

Deno.test("format 1: the local models go by the same identities in journals and cache keys", () => {
  assert.deepEqual([embedded().identity, embedder().identity], [
    { weights: "HuggingFaceTB/SmolLM3-3B Q4_0", contextTokens: 8192 },
    { weights: "sentence-transformers/all-MiniLM-L6-v2 Q8_0" },
  ]);
});

Deno.test("format 1: built-in metrics, workflows and optimizers have the settings that stored runs know them by", async () => {
  using folder = scratch();
  const found = await builtIns(folder.path);
  for (const [name, stored] of Object.entries(jsonOf(`${STORED}/builtins.json`))) assert.deepEqual(found[name], stored);
});
