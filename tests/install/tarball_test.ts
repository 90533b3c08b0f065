// Not quick: it installs the package.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.ts";
import { DENO, RUNTIMES } from "../support/runtimes.ts";
import * as tiny from "../support/tiny.ts";
import { checkApplications } from "./applications.ts";
import { installFolder } from "./folder.ts";
import { followGuides } from "./guides.ts";
import { checkMainJob } from "./main_job.ts";
import { checkNotebook } from "./notebook.ts";
import { BIN, install, sh, tarball } from "./project.ts";

const fixture = (name: string) => join(ROOT, "tests/fixtures", name);

Deno.test("a project installs the tarball, with no install script", async (t) => {
  await using folder = installFolder();
  const project = await install(folder.path, ["--ignore-scripts", await tarball(folder.path)]);
  await checkMainJob(t, project);
  await checkNotebook(t, project);
  await checkApplications(t, project);
  await followGuides(t, project);

  await t.step("each entry gives the same results on each runtime", async () => {
    const tour = ["tour.js", "script", fixture("tickets.xlsx"), fixture("tickets.parquet")];
    const results = [];
    for (const { command } of RUNTIMES) results.push(JSON.parse(await sh(project, [...command, ...tour])));
    const { examples, scores, chart, rounds } = results[0];
    assert.deepEqual([examples[0][0].target, examples[1], scores], ["007", examples[0], [1, 1]]);
    assert.match(chart, /<circle/);
    assert.ok(rounds.length > 0);
    for (const result of results) assert.deepEqual(result, results[0]);
  });

  await t.step("the scripts of version 0.1.0 are still there", async () => {
    const script = (name: string) => `node_modules/reflectory/dist/cli/${name}.js`;
    for (const { command } of RUNTIMES) {
      assert.match(await sh(project, [...command, script("optimize"), "--help"]), /reflectory optimize \[FILE/);
      const rows = await sh(project, [...command, script("examples"), "items.csv", "--input", "text"]);
      assert.equal(rows.split("\n").length, 90);
    }
    assert.match(await sh(project, [...DENO.command, script("lab"), "--version"]), /^4\.\d+\.\d+$/);
  });

  await t.step("a run that was made in a clone is known again", async () => {
    copyFileSync(fixture("format1/builtins.ts"), join(project, "builtins.ts"));
    const found = JSON.parse(await sh(project, [...DENO.command, "builtins.ts", "built-in"]));
    assert.partialDeepStrictEqual(found, JSON.parse(readFileSync(fixture("format1/stored/builtins.json"), "utf8")));
  });

  await t.step({
    name: "the command finds the bundled tickets, and the embedded model answers alike on each runtime",
    ignore: tiny.ignore,
    async fn() {
      const flags = ["--embedded", tiny.file!, "--split", "2/2/2", "--optimizer", "zero-shot", "--json"];
      const journals = new Set<string>();
      for (const { name, command } of RUNTIMES) {
        const out = await sh(project, [...command, BIN, "optimize", ...flags, "--out", `embedded-${name}`]);
        assert.deepEqual([JSON.parse(out).test.n, JSON.parse(out).test.unscored], [2, 0]);
        journals.add(readFileSync(join(project, `embedded-${name}/journal.jsonl`), "utf8"));
      }
      assert.equal(journals.size, 1);
    },
  });
});
