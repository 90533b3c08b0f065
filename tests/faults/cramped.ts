// Runs out of room at each kind of write: cramped.ts disk|limit FOLDER. With "disk", the folder is a small file system
// of its own, which is filled. With "limit", this process caps the size of its files, and SIGXFSZ must be ignored.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { appendFileSync, readdirSync, rmSync, statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { exportRun, loadRun } from "reflectory";
import { download } from "../../lib/models/download.ts";
import { appendLines, readLines } from "../../lib/store/lines.ts";
import { scratch, scripted, toy, toyRun } from "../support/scripted.ts";

const [mode, small] = Deno.args, filler = `${small}/filler`, PADDING = " ".repeat(8e6);
const limit = (bytes: number | string) => execFileSync("prlimit", [`--pid=${Deno.pid}`, `--fsize=${bytes}:`]);

/** Fails to do some work for want of room, with an error that names the file and the cause. Then there is room again. */
async function assertFull(file: string, room: number, work: () => unknown) {
  if (mode === "limit") limit(room);
  else assert.throws(() => Deno.writeFileSync(filler, new Uint8Array(32e6)), /No space left/);
  const error = await Promise.try(work).then(() => undefined, (error) => error);
  if (mode === "limit") limit("unlimited");
  else rmSync(filler);
  assert.match(error?.message, RegExp(`^Cannot .*${file}: .*(No space left|File too large|disk is full)`, "i"));
  console.log(error.message);
}

using roomy = scratch();
const undisturbed = await (await toyRun(`${roomy.path}/whole`)).finish();

// In each case just one file is short of room: it alone is on the small disk, and it is by far the largest.
for (const name of ["journal.jsonl", "spending.jsonl", "replies.sqlite"]) {
  const folder = `${roomy.path}/${name.split(".")[0]}`, file = `${small}/${name}`, model = scripted(toy);
  const isCache = name === "replies.sqlite", options = { model, ...isCache && { cache: file } };
  const run = await toyRun(folder, options);
  await run.step();
  if (isCache) {
    await assertFull(name, 1000, () => run.finish());
    using other = new DatabaseSync(file); // With this, the cache opens, and it is a reply that finds no room.
    other.exec("SELECT 1 FROM replies");
    await assertFull(`store a reply in .*${name}`, 100_000, () => run.finish());
  } else {
    Deno.writeTextFileSync(file, PADDING + Deno.readTextFileSync(`${folder}/${name}`));
    Deno.removeSync(`${folder}/${name}`);
    Deno.symlinkSync(file, `${folder}/${name}`);
    await assertFull(name, statSync(file).size + 1000, () => run.finish());
  }
  await run.finish();
  assert.deepEqual((await loadRun(folder)).steps, undisturbed.steps);
  const twice = model.requests.length - undisturbed.spent.calls;
  assert.ok(twice <= (name === "journal.jsonl" ? 0 : 16), `${twice} calls were paid again`);
  rmSync(file);
}

await assertFull("new/journal.jsonl", 1000, () => toyRun(`${small}/new`));
assert.deepEqual((await (await toyRun(`${small}/new`)).finish()).steps, undisturbed.steps);

const exported = () => readdirSync(`${small}/out`).map((name) => [name, Deno.readTextFileSync(`${small}/out/${name}`)]);
await exportRun(undisturbed, `${small}/out`);
const before = exported().sort();
await assertFull("out/(prompt.txt|report.html)", 10_000, () => exportRun(undisturbed, `${small}/out`));
assert.deepEqual(exported().sort(), before);

await assertFull("weights", 1000, () => download(`data:,${"x".repeat(9000)}`, `${small}/downloads/weights`));
assert.deepEqual(readdirSync(`${small}/downloads`), []);

// Room may come back between one line and the next, which must not then follow half a line.
const log = `${small}/log.jsonl`;
appendFileSync(log, "1\n");
await assertFull("log.jsonl", 100, () => appendLines(log, [PADDING]));
appendLines(log, [2]);
assert.deepEqual(readLines(log, Number), [1, 2]);
