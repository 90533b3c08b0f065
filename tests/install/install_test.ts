import assert from "node:assert/strict";
import { cpSync, existsSync, globSync } from "node:fs";
import { join, relative } from "node:path";
import { pathToFileURL } from "node:url";
import { loadRun, published } from "reflectory";
import { setUpJupyter } from "../../lib/cli/jupyter.ts";
import { finished, ROOT } from "../support/cli.ts";
import { cellsOf, shown } from "../support/notebook.ts";
import { journalOf, scratch, serve, toy, toyExamples } from "../support/scripted.ts";
import * as tiny from "../support/tiny.ts";

const jsonOf = (file: string) => JSON.parse(Deno.readTextFileSync(join(ROOT, file)));
const config = jsonOf("deno.json"), manifest = jsonOf("package.json"), deno = Deno.execPath();

/** Runs a program in a folder, and gives what it printed. */
async function sh(cwd: string, [program, ...args]: string[], env: Record<string, string> = {}) {
  const options = { args, cwd, env: { NO_COLOR: "1", ...env }, stdout: "piped", stderr: "piped" } as const;
  const { code, out, err } = await finished(new Deno.Command(program, options).spawn());
  assert.equal(code, 0, `${program} ${args.join(" ")}\n${out}${err}`);
  return out.trim();
}

/** A git repository of the files as they stand, committed or not. */
async function repository(folder: string) {
  const bulky = /^(\.git|\.venv|\.jupyter|node_modules|data.downloads|outputs.runs)$/;
  cpSync(ROOT, folder, { recursive: true, filter: (path) => !bulky.test(relative(ROOT, path)) });
  const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "-A"], ["commit", "-m", "Test"]]) await sh(folder, [...git, ...args]);
  return folder;
}

/** Makes a project as docs/install.md says, and runs the main job there in a script and in a notebook. */
async function assertInstalls(project: string, source: string, installing: Record<string, string> = {}) {
  const write = (name: string, text: string) => Deno.writeTextFileSync(join(project, name), text);
  Deno.mkdirSync(project);
  write("package.json", '{ "type": "module" }');
  await sh(project, ["npm", "install", "--prefer-offline", source], installing);
  const files = globSync("**/*.*", { cwd: join(project, "node_modules/reflectory"), exclude: ["node_modules"] });
  const strays = files.filter((file) => !/^(dist.*\.(js|d\.ts)|data.(examples|published).*)$/.test(file));
  assert.deepEqual(strays.sort(), ["README.md", "package.json"]);

  await using server = serve((body) => toy(body));
  const job = Deno.readTextFileSync(join(ROOT, "tests/install/job.ts"));
  const env = { OPENAI_BASE_URL: server.url, OPENAI_API_KEY: "none" };
  write("items.csv", ["text,team", ...toyExamples().map(({ input, target }) => `${input},${target}`)].join("\n"));
  write("job.ts", job);
  const rows = await sh(project, [deno, "run", "-A", "--check", "job.ts"], { ...env, RUN: "script" });
  assert.equal(Number(rows), (await published("reflector_table5_rounds")).numRows());
  assert.equal((await loadRun(join(project, "script"))).verdict!.finding, "gain");
  assert.match(Deno.readTextFileSync(join(project, "script/report.html")), /The gain is real/);

  const { python } = await setUpJupyter();
  Deno.symlinkSync(join(ROOT, ".venv"), join(project, ".venv")); // This spares installing JupyterLab again.
  await sh(project, [deno, "run", "-A", "node_modules/reflectory/dist/cli/lab.js", "--version"]);
  assert.ok(existsSync(join(project, ".jupyter/kernels/deno/kernel.json")));
  const cell = { cell_type: "code", metadata: {}, outputs: [], execution_count: null };
  const cells = job.split("\n\n").map((source) => ({ ...cell, source }));
  const metadata = { kernelspec: { name: "deno", display_name: "Deno" } };
  write("job.ipynb", JSON.stringify({ nbformat: 4, nbformat_minor: 4, metadata, cells }));
  await sh(project, [python, join(ROOT, "tests/notebooks/execute.py"), "job.ipynb", "job.ipynb"], {
    ...env,
    RUN: "notebook",
    JUPYTER_PATH: join(project, ".jupyter"),
  });
  const [chart, verdict] = shown(cellsOf(join(project, "job.ipynb")).slice(2, 4).map(({ outputs }) => outputs));
  assert.match(chart, /<img/);
  assert.match(verdict, /The gain is real/);
  assert.equal(journalOf(join(project, "notebook")), journalOf(join(project, "script")));
}

Deno.test("the package pins exactly what the library imports, at the versions of deno.json", () => {
  const sources = globSync(`${ROOT}/lib/**/*.ts`).map((file) => Deno.readTextFileSync(file)).join("\n");
  const used = Object.entries<string>(config.imports)
    .filter(([name]) => RegExp(`(from |import\\()"${name}["/]`).test(sources));
  const pins = Object.entries({ ...manifest.dependencies, ...manifest.optionalDependencies });
  assert.deepEqual(pins.map(([name, pin]) => [name, `npm:${name}@${pin}`]).sort(), used.sort());
  assert.equal(manifest.version, config.version);
});

Deno.test("a project installs the tarball, and runs the main job", async (t) => {
  using folder = scratch();
  const clone = await repository(join(folder.path, "clone")), project = join(folder.path, "project");
  await sh(clone, [deno, "task", "pack"]);
  await assertInstalls(project, join(clone, `reflectory-${manifest.version}.tgz`));

  await t.step("a run that was made in a clone is known again", async () => {
    cpSync(join(ROOT, "tests/fixtures/format1/builtins.ts"), join(project, "builtins.ts"));
    const found = JSON.parse(await sh(project, [deno, "run", "-A", "builtins.ts", "built-in"]));
    assert.partialDeepStrictEqual(found, jsonOf("tests/fixtures/format1/stored/builtins.json"));
  });

  await t.step({
    name: "the command finds the bundled tickets, and runs the embedded model",
    ignore: tiny.ignore,
    async fn() {
      const optimize = [deno, "run", "-A", "node_modules/reflectory/dist/cli/optimize.js", "--embedded", tiny.file!];
      const out = await sh(project, [...optimize, "--split", "2/2/2", "--optimizer", "zero-shot", "--json"]);
      assert.equal(JSON.parse(out).test.n, 2);
    },
  });
});

Deno.test("a project installs from a git URL, and runs the main job", async () => {
  using folder = scratch();
  const clone = await repository(join(folder.path, "clone"));
  // npm fetches every dependency twice here. No binary is for this libc, which leaves out 700 MB of llama.cpp.
  const lean = { npm_config_libc: "none", NODE_LLAMA_CPP_SKIP_DOWNLOAD: "true" };
  await assertInstalls(join(folder.path, "project"), `git+${pathToFileURL(clone)}`, lean);
});
