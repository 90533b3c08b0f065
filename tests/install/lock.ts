// A run has one writer, and its lock is freed when the holder dies, whichever runtime or version each side is.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { lock } from "../../lib/store/lock.ts";
import { finished, ROOT } from "../support/cli.ts";
import { DENO, RUNTIMES } from "../support/runtimes.ts";
import { journalOf, serve, toy } from "../support/scripted.ts";
import { BIN, jobFlags, optimize, sh, spawn } from "./project.ts";

const RELEASE = "b336e6f";

/** The command line of a job, for a server's address and a run's folder. */
type Job = (url: string, out: string) => string[];

/** The job as version 0.1.0 runs it, if this clone has the history. */
async function releasedJob(folder: string): Promise<Job | undefined> {
  const archive = join(folder, "released.tar");
  const git = ["archive", "--output", archive, "--prefix", "released/", RELEASE, "lib", "deno.json", "deno.lock"];
  if (spawnSync("git", git, { cwd: ROOT }).status !== 0) {
    console.warn(`Skipping the test that needs commit ${RELEASE}.`);
    return undefined;
  }
  await sh(folder, ["tar", "-xf", archive]);
  const script = ["--config", join(folder, "released/deno.json"), join(folder, "released/lib/cli/optimize.ts")];
  return (url, out) => [...DENO.command, ...script, ...jobFlags(url, out)];
}

/** Each job in turn works on one run until its first request. There it keeps all the others out, and is killed. */
async function assertTakeTurns(project: string, out: string, turns: Job[], othersOf: (holder: Job) => Job[]) {
  let asked = Promise.withResolvers<void>();
  const release = Promise.withResolvers<string>();
  await using server = serve(() => {
    asked.resolve();
    return release.promise;
  });
  using _ = { [Symbol.dispose]: () => release.resolve("") };
  const start = (job: Job) => spawn(project, [...job(server.url, out), "--concurrency", "1"]);

  /** How a process ended, or else that it got as far as a request, in which case it is left running. */
  function outcome(ended: ReturnType<typeof finished>): Promise<string> {
    asked = Promise.withResolvers();
    return Promise.race([asked.promise.then(() => "at work"), ended.then(({ code, err }) => `${code} ${err}`)]);
  }

  for (const job of turns) {
    await using holder = start(job);
    const ended = finished(holder);
    assert.equal(await outcome(ended), "at work");
    for (const other of othersOf(job)) {
      await using rival = start(other);
      assert.match(await outcome(finished(rival)), /^1 [^]*The run in .* is already at work/);
    }
    holder.kill("SIGKILL");
    await ended;
  }
}

/** Tests the lock in a project. */
export async function checkLock(t: Deno.TestContext, project: string): Promise<void> {
  const jobs = RUNTIMES.map((runtime): Job => (url, out) => optimize(runtime, url, out));

  await t.step("a writer on any runtime keeps out those on every runtime, until it is killed", async () => {
    await assertTakeTurns(project, "turns", [...jobs, jobs[0]], () => jobs);
  });

  const released = await releasedJob(join(project, ".."));
  await t.step({
    name: "so it is between version 0.1.0 and each runtime, both ways",
    ignore: !released,
    async fn() {
      const turns = [released!, ...jobs, released!];
      await assertTakeTurns(project, "versions", turns, (holder) => holder === released ? jobs : [released!]);
    },
  });

  await t.step("a run that is killed on each runtime in turn ends as an unbroken one does", async () => {
    let heard = () => {};
    await using server = serve((body) => {
      heard();
      return toy(body);
    });
    await sh(project, optimize(DENO, server.url, "whole"));
    for (const job of jobs) {
      const child = spawn(project, job(server.url, "killed"));
      const moment = server.requests.length + 45;
      heard = () => server.requests.length === moment ? child.kill("SIGKILL") : undefined;
      assert.equal((await finished(child)).code, 137);
    }
    await sh(project, jobs[0](server.url, "killed"));
    assert.equal(journalOf(join(project, "killed")), journalOf(join(project, "whole")));
  });

  for (const { name, command } of RUNTIMES) {
    await t.step(`${name}: the lock holds within a process, and no child keeps it after its death`, async () => {
      const folder = join(project, `locks-${name}`);
      mkdirSync(folder);
      const [program, ...args] = [...command, "locks.js", folder];
      const child = new Deno.Command(program, { args, cwd: project, stdin: "piped", stdout: "piped" }).spawn();
      await using _ = { [Symbol.asyncDispose]: () => child.stdin.close() };
      assert.match(await child.stdout.text(), /^taken\nbusy\nbusy\ntaken\nCannot lock .*absent.lock: .*ENOENT/);
      assert.equal((await child.status).signal, "SIGKILL");
      using _freed = lock(folder, "The child has kept the lock");
    });
  }

  await t.step("Deno needs no permission but to read, write, connect, see variables and call native code", async () => {
    await using server = serve((body) => toy(body));
    const narrow = [Deno.execPath(), "run", "--allow-read=.", "--allow-write=narrow", "--allow-net=127.0.0.1", "-E"];
    const job = [BIN, "optimize", ...jobFlags(server.url, "narrow")];
    assert.match((await finished(spawn(project, [...narrow, ...job]))).err, /Cannot lock .*--allow-ffi/);
    await sh(project, [...narrow, "--allow-ffi=node_modules/koffi", ...job]);
  });
}
