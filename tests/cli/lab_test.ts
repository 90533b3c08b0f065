// Not quick: it installs JupyterLab, and starts a kernel.
import assert from "node:assert/strict";
import { cpSync, existsSync, globSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setUpJupyter } from "../../lib/cli/jupyter.ts";
import { finished, ROOT } from "../support/cli.ts";
import { scratch, serve, toy } from "../support/scripted.ts";

const run = (program: string, args: string[], options: Deno.CommandOptions = {}) =>
  finished(new Deno.Command(program, { args, stdout: "piped", stderr: "piped", ...options }).spawn());

Deno.test("a Python that is too old, missing or unable to install is named, and leaves no .venv", async () => {
  const pythons: [string | undefined, RegExp][] = [
    ['echo "Python 3.9.6"', /needs Python 3.10 or later, and python3 is Python 3.9.6/],
    [undefined, /python3 was not found/],
    ['[ "$1" = --version ] && echo "Python 3.12.1" || { /bin/mkdir "$3"; exit 1; }', /-m venv .* ended with code 1/],
  ];
  for (const [script, message] of pythons) {
    using project = scratch();
    for (const name of ["lib", "deno.json", "deno.lock"]) {
      cpSync(join(ROOT, name), join(project.path, name), { recursive: true });
    }
    if (script) writeFileSync(join(project.path, "python3"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    const { code, err } = await run(Deno.execPath(), ["run", "-A", "lib/cli/lab.ts"], {
      cwd: project.path,
      env: { PATH: project.path },
    });
    assert.match(err, message);
    assert.deepEqual([code, existsSync(join(project.path, ".venv"))], [1, false]);
  }
});

Deno.test("JupyterLab's own yarn runs inside the project", async () => {
  await setUpJupyter();
  const [yarn] = globSync(join(ROOT, ".venv/lib/*/site-packages/jupyter*/**/yarn.js"));
  const { code, err } = await run("node", [yarn, "--version"]);
  assert.equal(code, 0, err);
});

for (const mode of ["message", "signal"]) {
  Deno.test(`Interrupt by ${mode} ends the cell, frees the run's lock, and keeps the kernel`, async () => {
    using folder = scratch();
    const { python, env } = await setUpJupyter(), gate = Promise.withResolvers<void>();
    await using server = serve(async (body) => {
      if (server.requests.length === 1) writeFileSync(join(folder.path, "asked"), ""), await gate.promise;
      return toy(body);
    });
    const cells = [
      `import { endpoint } from "reflectory";
       import { toyRun } from "./tests/support/scripted.ts";
       const open = () => toyRun(${
        JSON.stringify(folder.path + "/run")
      }, { model: endpoint({ model: "m", baseURL: "${server.url}" }) });
       const run = await open();`,
      "await run.finish();",
      "await (await open()).step(); await run.step(); if (run.iterations !== 2) throw new Error(`${run.iterations}`);",
    ];
    const script = join(import.meta.dirname!, "interrupt.py");
    const { out, err } = await run(python, [script, mode, join(folder.path, "asked"), ...cells], { cwd: ROOT, env });
    gate.resolve();
    assert.match(out, /^ok.*\nerror .*Interrupted.*\nok.*\nended\n$/, err);
  });
}
