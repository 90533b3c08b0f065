// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { exactMatch, jointSearch, openRun, readExamples, split } from "reflectory";
import { diagnosisView } from "../../lib/display/diagnosis.ts";
import { detectableBy } from "../../lib/run/verdict/power.ts";
import { tangoInterval } from "../../lib/statistics/intervals.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { casePath, learner, teamOf } from "../support/cases.ts";
import { journalOf, scratch, scripted, toyExamples, toyRun } from "../support/scripted.ts";

async function diagnosed(file: string, script: any, target = "team") {
  using folder = scratch();
  const data = split(await readExamples(casePath(file), { input: "text", target }));
  const run = await openRun(folder.path, {
    task: { prompt: "Route.", metric: exactMatch() },
    data,
    model: scripted(script),
  });
  const found = await run.diagnose();
  const of = (kind: string) =>
    found.oddities.filter((one) => one.kind === kind).map(({ message, remedy }) => `${message} ${remedy}`).join();
  return { found, of, caveats: run.caveats };
}

Deno.test("replies that hold the target, are cut off, never come or are all right are each named, with a remedy", async () => {
  const wordy = await diagnosed("tickets.csv", (request: any) => `<b>The team is ${teamOf(request)}.`);
  assert.match(
    wordy.of("format"),
    /20 of the seed's 20 replies hold the target, but score 0. In example \d+ .*The team is.*--config/,
  );
  assert.match(wordy.caveats.join(), /hold the target/);
  assert.doesNotMatch(diagnosisView(wordy.found).html.markup, /<b>The/);
  const json = await diagnosed(
    "json_cells.csv",
    (request: any) => `Sure: {"team": "${teamOf(request)}", "urgent": false}`,
    "expected",
  );
  assert.match(json.of("format"), /--metric fields/);
  assert.match(
    (await diagnosed("tickets.csv", () => ({ text: "", finish: "length" }))).of("cut off"),
    /20 of .*--max-tokens/,
  );
  const refused = (request: any) =>
    teamOf(request) === "billing" ? Promise.reject({ status: 400, message: "Too rude" }) : "no";
  assert.match((await diagnosed("tickets.csv", refused)).of("unanswered"), /could not be scored.*Too rude/);
  assert.match((await diagnosed("tickets.csv", teamOf)).of("nearly perfect"), /20 of the seed's 20 replies are right/);
});

Deno.test("conflicting, missing and rare labels are named, and so is a test that is too small", async () => {
  const conflict = await diagnosed("conflict.csv", learner());
  assert.match(
    conflict.of("conflicts"),
    /^30 inputs in 60 rows have conflicting targets, so no prompt can match more than 50.0%/,
  );
  assert.match(conflict.of("small test"), /With 10 independent test examples.*--split/);
  assert.match(
    (await diagnosed("many.csv", () => "no", "label")).of("unseen labels"),
    /no example of \d labels?: "intent.*stratify/,
  );
  assert.match(
    (await diagnosed("rare.csv", () => "no", "label")).of("rare label"),
    /"fine" would score 95.0%.*macro-f1/,
  );
});

Deno.test("a sound run has nothing odd, and its search pays for no reply twice", async () => {
  using a = scratch(), b = scratch();
  const options = { data: split(toyExamples(300)), optimizer: jointSearch({ iterations: 1 }) };
  const [looked, plain] = [await toyRun(a.path, options), await toyRun(b.path, options)];
  assert.deepEqual([(await looked.diagnose({ examples: 0 })).n, looked.spent.calls], [0, 0]);
  const before = await looked.diagnose();
  assert.deepEqual([before.oddities, before.n, looked.spent.calls], [[], 20, 20]);
  await Promise.all([looked.finish(), plain.finish()]);
  assert.deepEqual([looked.spent.calls, journalOf(a.path)], [plain.spent.calls, journalOf(b.path)]);
  assert.deepEqual(await looked.diagnose(), before);
  await assert.rejects(looked.diagnose({ examples: -1 }), /whole number/);
});

Deno.test("the gain that is called detectable is found about four times in five", () => {
  const random = seeded("detectable");
  for (const n of [20, 60, 150]) {
    const gain = detectableBy(n, 0.05);
    const found = Array.from({ length: 1000 }, () => {
      const draws = Array.from({ length: n }, random);
      return tangoInterval(draws.filter((u) => u > 0.95 - gain).length, draws.filter((u) => u < 0.05).length, n, 0.95)
        .low > 0;
    }).filter(Boolean).length;
    assert.ok(found > 700 && found < 900, `${n}: ${found}`);
  }
});
