import assert from "node:assert/strict";
import { exportRun, openRun, readExamples, SearchFailed, split, strategies } from "reflectory";
import { UsageError } from "../../lib/cli/command.ts";
import { readFlags } from "../../lib/cli/flags.ts";
import { HELP } from "../../lib/cli/help.ts";
import { jobOf } from "../../lib/cli/job.ts";
import { BASELINES, SEARCHES } from "../../lib/cli/optimizers.ts";
import { overlapOf } from "../../lib/examples/alike.ts";
import { families } from "../support/families.ts";
import { fence, scratch, scripted } from "../support/scripted.ts";

const job = async (line: string) => await jobOf(readFlags(line.split(" ")));
const optimizer = async (line: string) => (await job(line)).options.optimizer!;

Deno.test("every optimizer is in the help, and goes by its own name under both presets", async () => {
  for (const name of [...SEARCHES, ...BASELINES]) {
    assert.ok(HELP.includes(name));
    for (const preset of ["paper", "quick"]) {
      assert.equal((await optimizer(`--optimizer ${name} --preset ${preset}`)).name, name);
    }
  }
});

Deno.test("flags reach their optimizers, and more iterations do not change a run's settings", async () => {
  const lines = [
    "gepa",
    "gepa --preset paper",
    "gepa --budget heavy",
    "gepa --budget 99 --iterations 7",
    "flare",
    "flare --preset paper",
  ];
  const made = await Promise.all(lines.map((line) => optimizer(`--optimizer ${line}`)));
  assert.deepEqual(made.map(({ iterations }) => iterations), [5, Infinity, Infinity, 7, 3, 40]);
  assert.deepEqual(made.slice(0, 4).map(({ settings }) => Object(settings).budget), ["light", "light", "heavy", 99]);
  assert.deepEqual((await optimizer("--optimizer few-shot --shots 2,4")).settings, { sizes: [2, 4] });
  assert.equal((await optimizer("--optimizer gepa --racing")).name, "gepa+racing");
  for (const name of SEARCHES) {
    const [few, many] = await Promise.all([1, 9].map((n) => optimizer(`--optimizer ${name} --iterations ${n}`)));
    assert.equal(Object((await optimizer(`--optimizer ${name} --reflector-max-tokens 77`)).settings).maxTokens, 77);
    assert.deepEqual([few.iterations, many.iterations, few.settings], [1, 9, many.settings]);
  }
});

Deno.test("GTBP gets hidden nodes by default, and any optimizer can be given them", async () => {
  const nodes = async (line: string) => Object.keys((await job(line)).options.task.nodes ?? {}).join();
  assert.equal(await nodes("--optimizer gtbp"), "hidden1,output");
  assert.equal(await nodes("--optimizer gtbp --preset paper"), "hidden1,hidden2,output");
  assert.equal(await nodes("--optimizer gepa --hidden 1"), "hidden1,output");
  assert.deepEqual([await nodes("--optimizer gtbp --hidden 0"), await nodes("--optimizer gepa")], ["", ""]);
});

Deno.test("a flag that is wrong, or that the optimizer would ignore, is wrong usage", async () => {
  const cases: [string, RegExp][] = [
    ["--optimizer mipro", /no optimizer "mipro".*gepa.*few-shot/],
    ["--optimizer flare --preset fast", /no preset "fast"/],
    ["--optimizer gepa --budget huge", /light, medium, heavy/],
    ["--optimizer few-shot --shots 1,,2", /--shots must be/],
    ["--optimizer few-shot --iterations 3", /--iterations does not apply to few-shot/],
    ["--budget light", /--budget does not apply to joint/],
    ["--optimizer few-shot --reflector-max-tokens 9", /--reflector-max-tokens does not apply to few-shot/],
    ["--optimizer gtbp --racing", /--racing does not apply to gtbp/],
  ];
  for (const [line, message] of cases) {
    await assert.rejects(job(line), (error: Error) => error instanceof UsageError && message.test(error.message));
  }
});

Deno.test("each newer optimizer finishes, tests and reports on the bundled tickets", async () => {
  const reflector = scripted(({ format }) => format.schema ? '{"findings": ["Unclear."]}' : fence("Name the team."));
  for (const name of [...SEARCHES.filter((name) => !(name in strategies)), ...BASELINES]) {
    using folder = scratch();
    const { options } = await job(`--optimizer ${name} --split 6/5/5`), model = scripted(() => "Billing");
    const run = await openRun(folder.path, { ...options, model, reflector }), { calls } = run.estimate();
    // This reflector's JSON is of no use to GTBP.
    if (name === "gtbp") await assert.rejects(run.finish(), SearchFailed);
    else await run.finish();
    await run.test();
    await exportRun(run);
    assert.ok(Number.isFinite(calls.most) && Deno.readTextFileSync(`${folder.path}/report.html`).includes(name), name);
  }
});

Deno.test("with no --optimizer it searches jointly, but a run begun under a former default goes on", async () => {
  using folder = scratch();
  const jobAt = (name: string, ...more: string[]) => jobOf(readFlags(["--out", `${folder.path}/${name}`, ...more]));
  assert.equal((await jobAt("new")).options.optimizer!.name, "joint");
  for (const name of ["failures-only", "race"]) {
    const begun = await jobAt(name, "--optimizer", name);
    await openRun(begun.folder, begun.options);
    const old = await jobAt(name);
    assert.match(old.remarks.join(), RegExp(`holds a run of ${name}`));
    assert.equal((await openRun(old.folder, old.options)).settings.optimizer.name, name);
  }
});

Deno.test("a new run keeps near-duplicates together and counts them, and a stored one keeps its split", async () => {
  using folder = scratch();
  const examples = families(30, 3), file = `${folder.path}/rows.json`;
  Deno.writeTextFileSync(file, JSON.stringify(examples));
  const flags = [file, "--input", "input", "--target", "target", "--prompt", "Answer.", "--out"];
  const jobAt = (name: string) => jobOf(readFlags([...flags, `${folder.path}/${name}`]));
  const fresh = await jobAt("new");
  assert.equal(overlapOf(fresh.options.data).leaked.size, 0);
  assert.match(fresh.remarks.join(), /90 examples have a near-duplicate/);
  const data = split(await readExamples(file, { input: "input", target: "target" }));
  await openRun(`${folder.path}/old`, { ...fresh.options, data });
  const old = await jobAt("old");
  assert.match((await openRun(old.folder, old.options)).estimate().warnings.join(), /test examples nearly repeat/);
});
