// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { parseHTML } from "linkedom";
import { exportRun, failureTable, jointSearch, loadRun, loadStudy, ModelError, split } from "reflectory";
import { tally } from "../../lib/display/run.ts";
import { isReflection, scratch, scripted, toy, toyExamples, toyRun } from "../support/scripted.ts";

/** The report's first screen, as each question's answer. */
async function overview(run: any, folder = run.folder): Promise<Record<string, string>> {
  await exportRun(run, folder);
  const { document } = parseHTML(Deno.readTextFileSync(`${folder}/report.html`));
  const questions = [...document.querySelectorAll(".overview > dt")];
  return Object.fromEntries(questions.map((dt) => [dt.textContent, dt.nextElementSibling!.textContent]));
}

/** What is said to fail still, in an untested run whose model is wrong on these topics alone. */
async function remainingWith(folder: string, wrong: string[]): Promise<string> {
  const model = scripted(({ messages }) => {
    const topic = messages.at(-1).content.match(/topic(\d)/)[1];
    return wrong.includes(topic) ? "nobody" : `team${topic}`;
  });
  const run = await toyRun(folder, { model });
  await run.propose("Name the team.");
  return (await overview(run))["What still fails?"];
}

Deno.test("the first screen says whether it is real, what changed, what a call costs and what still fails", async () => {
  using folder = scratch();
  const run = await (await toyRun(folder.path)).finish();
  const { sentence, best } = await run.test();
  const answers = await overview(run);
  assert.ok(answers["Is it real?"].includes(sentence));
  assert.ok(answers["What changed?"].includes(run.best.prompt.split(" ").at(-1)!));
  assert.match(answers["What does a call cost?"], /20 tokens in and 5 out/);
  assert.ok(answers["What still fails?"].startsWith(`${Math.round(30 * (1 - best!))} of 30 test examples`));
  assert.match(answers["How did it end?"], /made 4 iterations.*Spent: \d+ calls/);
});

Deno.test("an untested result is said to fail nothing only on examples that it answered", async () => {
  using folder = scratch();
  const unanswered = await loadRun("outputs/recorded/target-propagation-walk");
  assert.match((await overview(unanswered, folder.path))["What still fails?"], /Not known/);

  assert.match(await remainingWith(`${folder.path}/run`, []), /Nothing, in the 30 ex/);
});

Deno.test("the first screen calls a kind of failure the commonest only if there are others", async () => {
  using folder = scratch();
  assert.match(await remainingWith(`${folder.path}/one`, ["1"]), /The search saw \d+ failures? of one kind: .*team1/);
  assert.match(await remainingWith(`${folder.path}/two`, ["1", "2"]), /the commonest kind has \d+: /);
});

Deno.test("the report names the cap that ended a search, also once the run is read back", async () => {
  using folder = scratch();
  await (await toyRun(folder.path, { budget: { calls: 200 } })).finish();
  assert.match((await overview(await loadRun(folder.path)))["How did it end?"], /cap of 200 calls/);
});

Deno.test("after a failed test, the report has the error and all that was spent", async () => {
  using folder = scratch();
  let left = Infinity;
  const model = scripted((request, draw) => {
    if (left-- <= 0) throw new ModelError("fatal", "The key was revoked.");
    return toy(request, draw);
  });
  const run = await (await toyRun(folder.path, { model })).finish();
  const searched = run.spent.calls;
  left = 10;
  await assert.rejects(run.test());
  const failed = await overview(run);
  assert.match(failed["Is it real?"], /not tested/);
  assert.match(failed["How did it end?"], new RegExp(`key was revoked.*Spent: ${run.spent.calls} calls`));
  assert.ok(run.spent.calls >= searched + 10);
  left = Infinity;
  await run.test();
  assert.doesNotMatch((await overview(run))["How did it end?"], /revoked/);
});

Deno.test("failures come by kind, and only a target that every prompt disputes is doubted", async () => {
  using folder = scratch();
  const data = split(toyExamples(240));
  const mislabelled = data.calibration.find(({ target }) => target === "team0")!;
  const calibration = data.calibration.map((one) => one === mislabelled ? { ...one, target: "team1" } : one);
  // The model never learns topic7, and guesses team0 for it under every prompt.
  const model = scripted((request, draw) => {
    if (isReflection(request)) return toy(request, draw);
    const [, topic] = request.messages.at(-1).content.match(/topic(\d)/);
    return topic === "7" ? "team0" : `team${topic}`;
  });
  const run = await toyRun(folder.path, { data: { ...data, calibration }, model });
  for (const prompt of ["One.", "Two."]) await run.propose(prompt);
  const rows: any[] = failureTable(run).objects();
  const sevens = calibration.filter(({ target }) => target === "team7").length;
  assert.deepEqual(rows.map(({ kind }) => kind), [
    ...Array(sevens).fill('"team0" given for "team7"'),
    '"team0" given for "team1"',
  ]);
  assert.deepEqual(rows.filter(({ doubtful }) => doubtful).map(({ id }) => id), [mislabelled.id]);

  await run.test();
  await exportRun(run);
  const page = Deno.readTextFileSync(`${folder.path}/report.html`);
  const matrix = [...parseHTML(page).document.querySelectorAll("tr")].map((row) =>
    [...row.children].map((cell) => cell.textContent)
  );
  assert.deepEqual(matrix.find((row) => row[0] === "team7" && row.length === 8), [
    "team7",
    `${sevens}`,
    ...Array(6).fill(""),
  ]);
  for (const { input } of data.test) assert.ok(!page.includes(`>${input}<`));
});

Deno.test("a recording has no failures to list, and says so", async () => {
  const { runs: [{ run }] } = await loadStudy("outputs/recorded/reflector-evidence");
  assert.throws(() => failureTable(run), /is a recording/);
});

Deno.test("no more proposals are accepted than were parsed, and the rest are counted apart", async () => {
  using folder = scratch();
  const run = await (await toyRun(folder.path, { optimizer: jointSearch({ iterations: 3 }) })).finish();
  const [asked, parsed, accepted, merges, others] = tally(run).match(/\d+/g)!.map(Number);
  assert.match(tally(run), /Also accepted: \d+ merges? and \d+ candidates? that needed no rewrite/);
  assert.ok(asked >= parsed && parsed >= accepted);
  assert.equal(accepted + merges + others, run.proposals.accepted);
});
