// What must hold in a project, however the package came there.
import assert from "node:assert/strict";
import { existsSync, globSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadRun } from "reflectory";
import { setUpJupyter } from "../../lib/cli/jupyter.ts";
import { ROOT } from "../support/cli.ts";
import { cellsOf, shown } from "../support/notebook.ts";
import { IN_TURN, RUNTIMES } from "../support/runtimes.ts";
import { journalOf, serve, toy } from "../support/scripted.ts";
import { BIN, optimize, sh } from "./project.ts";

const read = (...path: string[]) => readFileSync(join(...path), "utf8");

/** What a run found. Its header is left out, since each runtime prints a user's metric in its own way. */
async function findings(folder: string) {
  const { steps, verdict } = await loadRun(folder);
  return { steps, verdict, prompt: read(folder, "prompt.txt") };
}

/** Runs the main job as a command, a script and a notebook. The steps build on each other. */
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
  await t.step("so does a script", async () => {
    for (const { name, command } of RUNTIMES) {
      server.requests.length = 0;
      await sh(project, [...command, "job.js"], { ...env, RUN: name });
      calls = server.requests.length;
    }
    const expected = await findings(join(project, "Deno"));
    assert.equal(expected.verdict?.finding, "gain");
    for (const { name } of RUNTIMES) assert.deepEqual(await findings(join(project, name)), expected);
  });

  for (const [first, second] of IN_TURN) {
    await t.step(
      `a run begun under ${first.name} goes on under ${second.name}, and pays for nothing twice`,
      async () => {
        const RUN = `${first.name}-${second.name}`;
        server.requests.length = 0;
        await sh(project, [...first.command, "job.js"], { ...env, RUN, FIRST_STEP: "1" });
        assert.equal((await loadRun(join(project, RUN))).iterations, 1);
        await sh(project, [...second.command, "job.js"], { ...env, RUN });
        assert.deepEqual(await findings(join(project, RUN)), await findings(join(project, "Deno")));
        assert.equal(server.requests.length, calls);
      },
    );
  }

  await t.step("a notebook, set up by the command, finds the same", async () => {
    const { python } = await setUpJupyter();
    symlinkSync(join(ROOT, ".venv"), join(project, ".venv")); // This spares installing JupyterLab again.
    await sh(project, [...RUNTIMES[0].command, BIN, "lab", "--version"]);
    assert.ok(existsSync(join(project, ".jupyter/kernels/deno/kernel.json")));
    writeFileSync(join(project, "job.ipynb"), notebookOf(read(project, "job.ts")));
    await sh(project, [python, join(ROOT, "tests/notebooks/execute.py"), "job.ipynb", "job.ipynb"], {
      ...env,
      RUN: "notebook",
      JUPYTER_PATH: join(project, ".jupyter"),
    });
    const [chart, verdict] = shown(cellsOf(join(project, "job.ipynb")).slice(2, 4).map(({ outputs }) => outputs));
    assert.match(chart, /<img/);
    assert.match(verdict, /The gain is real/);
    assert.deepEqual(await findings(join(project, "notebook")), await findings(join(project, "Deno")));
  });
}

/** A notebook with a cell for each paragraph of a script. */
function notebookOf(script: string): string {
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = script.split("\n\n").map((source) => ({ ...cell, source }));
  const metadata = { kernelspec: { name: "deno", display_name: "Deno" } };
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells });
}
