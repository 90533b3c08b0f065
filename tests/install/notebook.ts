import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setUpJupyter } from "../../lib/cli/jupyter.ts";
import { ROOT } from "../support/cli.ts";
import { cellsOf, shown } from "../support/notebook.ts";
import { RUNTIMES } from "../support/runtimes.ts";
import { serve, toy } from "../support/scripted.ts";
import { findings } from "./main_job.ts";
import { BIN, sh } from "./project.ts";

/** A notebook with a cell for each paragraph of a script. */
function notebookOf(script: string): string {
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = script.split("\n\n").map((source) => ({ ...cell, source }));
  const metadata = { kernelspec: { name: "deno", display_name: "Deno" } };
  return JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells });
}

/** Runs the main job's script as a notebook, in a project where `checkMainJob` has run it as a script. */
export async function checkNotebook(t: Deno.TestContext, project: string): Promise<void> {
  await t.step("a notebook, set up by the command, finds what the script found", async () => {
    await using server = serve((body) => toy(body));
    const { python } = await setUpJupyter();
    symlinkSync(join(ROOT, ".venv"), join(project, ".venv")); // This spares installing JupyterLab again.
    assert.match(await sh(project, [...RUNTIMES[0].command, BIN, "lab", "--version"]), /^4\.\d+\.\d+$/);
    assert.ok(existsSync(join(project, ".jupyter/kernels/deno/kernel.json")));
    writeFileSync(join(project, "job.ipynb"), notebookOf(readFileSync(join(project, "job.ts"), "utf8")));
    await sh(project, [python, join(ROOT, "tests/notebooks/execute.py"), "job.ipynb", "job.ipynb"], {
      OPENAI_BASE_URL: server.url,
      RUN: "notebook",
      JUPYTER_PATH: join(project, ".jupyter"),
    });
    const [chart, verdict] = shown(cellsOf(join(project, "job.ipynb")).slice(2, 4).map(({ outputs }) => outputs));
    assert.match(chart, /<img/);
    assert.match(verdict, /The gain is real/);
    assert.deepEqual(await findings(project, "notebook"), await findings(project, "script"));
  });
}
