// What must hold in a project, however the package came there.
import assert from "node:assert/strict";
import { globSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { loadRun } from "reflectory";
import { DENO, IN_TURN, RUNTIMES } from "../support/runtimes.ts";
import { journalOf, serve, toy } from "../support/scripted.ts";
import { optimize, sh } from "./project.ts";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** What a run found. Its header is left out, since each runtime prints a user's metric in its own way. */
export async function findings(project: string, run: string) {
  const { steps, verdict } = await loadRun(join(project, run));
  return { steps, verdict, prompt: read(project, run, "prompt.txt") };
}

/** Runs the main job as a command and as a script. It leaves the script's run in the folder "script". */
export async function checkMainJob(t: Deno.TestContext, project: string): Promise<void> {
  await using server = serve((body) => toy(body));
  const env = { OPENAI_BASE_URL: server.url };
  const installed = join(project, "node_modules/reflectory");

  await t.step("the package holds only its code, its types and its data", () => {
    const files = globSync("**/*.*", { cwd: installed, exclude: ["node_modules"] });
    const strays = files.filter((file) => !/^(dist.*\.(js|d\.ts)|data.(examples|published).*)$/.test(file));
    assert.deepEqual(strays.sort(), ["README.md", "package.json"]);
  });

  await t.step("the programs' types check under tsc, and no type was lost in the build", async () => {
    const strict = ["--strict", "--module", "nodenext", "--target", "es2024", "--types", "node", "--skipLibCheck"];
    await sh(project, ["npx", "--no", "--", "tsc", ...strict, "job.ts", "tour.ts"]);
    const types = globSync("dist/**/*.d.ts", { cwd: installed });
    assert.deepEqual(types.filter((file) => /declare const \w+: any;/.test(read(installed, file))), []);
  });

  await t.step("the command gives the same prompt, verdict and journal on each runtime", async () => {
    const results = [];
    for (const runtime of RUNTIMES) {
      const out = `command-${runtime.name}`;
      const printed = JSON.parse(await sh(project, optimize(runtime, server.url, out)));
      assert.match(read(project, out, "report.html"), /The gain is real/);
      results.push({ printed, journal: journalOf(join(project, out)) });
    }
    assert.ok(results[0].printed.test.low > 0);
    for (const result of results) assert.deepEqual(result, results[0]);
  });

  let calls = 0;
  await t.step("a script finds the gain", async () => {
    server.requests.length = 0;
    await sh(project, [...DENO.command, "job.js"], { ...env, RUN: "script" });
    calls = server.requests.length;
    assert.equal((await findings(project, "script")).verdict?.finding, "gain");
  });

  for (const [first, second] of IN_TURN) {
    await t.step(`begun under ${first.name} and resumed under ${second.name}, it ends and costs the same`, async () => {
      const RUN = `${first.name}-${second.name}`;
      server.requests.length = 0;
      await sh(project, [...first.command, "job.js"], { ...env, RUN, FIRST_STEP: "1" });
      assert.equal((await loadRun(join(project, RUN))).iterations, 1);
      await sh(project, [...second.command, "job.js"], { ...env, RUN });
      const moved = await findings(project, RUN);
      assert.match(moved.verdict!.notices!.pop()!, RegExp(`begun under ${first.name}`));
      assert.deepEqual(moved, await findings(project, "script"));
      assert.equal(server.requests.length, calls);
    });
  }
}
