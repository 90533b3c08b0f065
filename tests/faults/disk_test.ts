// Not quick: it starts many processes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { loadRun } from "reflectory";
import { seeded } from "../../lib/statistics/random.ts";
import { lacks } from "../support/needs.ts";
import { journalOf, scratch, scripted, toy, toyRun } from "../support/scripted.ts";

const works = (program: string, ...args: string[]) => spawnSync(program, args).status === 0;

/** Runs cramped.ts, after a shell command that has the folder as $0. */
function cramped(mode: string, wrapper: string[], command: string) {
  using folder = scratch();
  const script = [Deno.execPath(), "run", "-A", `${import.meta.dirname}/cramped.ts`, mode, folder.path];
  const [program, ...args] = [...wrapper, "sh", "-c", `${command} && exec "$@"`, folder.path, ...script];
  const { status, stdout, stderr } = spawnSync(program, args, { encoding: "utf8" });
  assert.equal(status, 0, stderr);
  assert.equal(stdout.match(/^Cannot/gm)!.length, 8);
}

Deno.test("at a limit on file size, each kind of write names its file and the cause, and the work goes on later", {
  ignore: lacks("prlimit", works("prlimit", "--version")),
}, () => cramped("limit", [], "trap '' XFSZ"));

// The disk is seen by that process alone. Most containers forbid this, and there the test above stands in.
Deno.test("the same on a disk that is really full", {
  ignore: !works("unshare", "-rm", "mount", "-t", "tmpfs", "none", import.meta.dirname!),
}, () => cramped("disk", ["unshare", "-rm"], 'mount -t tmpfs -o size=16m none "$0"'));

Deno.test("a journal and a spending log that are torn anywhere are made whole, at no cost", async () => {
  using folder = scratch();
  const model = scripted((request, draw) => toy(request, draw).replace("unknown", "déjà vu ☃"));
  const work = async () => await (await (await toyRun(folder.path, { model })).finish()).test();
  await work();
  const whole = journalOf(folder.path), bytes = new TextEncoder().encode(whole), paid = model.requests.length;
  const first = bytes.indexOf(10) + 1, random = seeded("tears"), log = `${folder.path}/spending.jsonl`;
  const anywhere = Array.from({ length: 8 }, () => first + Math.floor(random() * (bytes.length - first)));
  for (const [i, end] of [first, bytes.length - 1, bytes.lastIndexOf(0xe2) + 1, ...anywhere].entries()) {
    Deno.truncateSync(`${folder.path}/journal.jsonl`, end);
    if (i % 2) Deno.truncateSync(`${folder.path}/journal.jsonl`, end + 4096); // A power cut can leave zeros.
    Deno.writeTextFileSync(log, '{"calls":1,"tok', { append: true });
    assert.equal((await loadRun(folder.path)).verdict, undefined);
    await work();
    assert.deepEqual([journalOf(folder.path), model.requests.length], [whole, paid]);
    assert.equal((await loadRun(folder.path)).spent.calls, paid);
  }
});
