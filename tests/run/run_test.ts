import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { candidateTable, exportRun, labelSet, loadRun, outcomeTable, paretoSearch, split } from "reflectory";
import { emptyProposal } from "../../lib/optimizers/step.ts";
import {
  isReflection,
  journalOf,
  refusal,
  scratch,
  scripted,
  serve,
  toy,
  toyExamples,
  toyRun,
  toyTask,
} from "../support/scripted.ts";

const iterations = (iterations: number) => ({ optimizer: paretoSearch({ iterations }) });

Deno.test("six steps are the same as three, a reopening and three, whichever reply arrives first", async () => {
  using a = scratch(), b = scratch();
  await (await toyRun(a.path, iterations(6))).finish();
  const model = scripted((request, draw) => sleep(3 * Math.random()).then(() => toy(request, draw)));
  for (const n of [3, 6]) await (await toyRun(b.path, { ...iterations(n), model })).finish();
  assert.equal(journalOf(b.path), journalOf(a.path));
});

Deno.test("a finished run reopens with no calls, even without its cache, and loads with no model", async () => {
  using folder = scratch();
  const first = await (await toyRun(folder.path)).finish(), verdict = await first.test(), model = scripted(toy);
  Deno.removeSync(`${folder.path}/replies.sqlite`);
  const again = await (await toyRun(folder.path, { model, budget: { calls: 0 } })).finish();
  assert.deepEqual([await again.test(), model.requests.length, again.estimate().calls.most], [verdict, 0, 0]);
  const loaded = await loadRun(folder.path);
  assert.deepEqual([loaded.steps, loaded.best, loaded.verdict, loaded.spent.calls], [
    first.steps,
    first.best,
    verdict,
    first.spent.calls,
  ]);
  assert.equal(candidateTable(loaded).numRows(), loaded.candidates.length);
  assert.equal(outcomeTable(loaded).numRows(), 30 * loaded.candidates.filter(({ score }) => score !== null).length);
  await assert.rejects(loadRun(`${folder.path}/nothing`), /no run in/);
});

Deno.test("reopening with other data or settings is refused by name", async () => {
  using folder = scratch();
  await toyRun(folder.path);
  const changes: [object, RegExp][] = [
    [{ data: split(toyExamples(), { seed: 1 }) }, /data\.train differs/],
    [{ data: split(toyExamples(93)) }, /data\.test had 30 examples, and now has 31/],
    [{ task: { ...toyTask, metric: labelSet() } }, /metric\.name was "exact match", and is now "micro-F1"/],
    [{ task: { ...toyTask, temperature: 0 } }, /task\.temperature was not set, and is now 0/],
    [{ optimizer: paretoSearch({ batch: 5 }) }, /optimizer\.batch was 20, and is now 5/],
    [{ seed: 1 }, /seed was 0/],
    [{ reflector: scripted(toy, { identity: { model: "other" } }) }, /reflector\.model/],
  ];
  for (const [change, message] of changes) await assert.rejects(toyRun(folder.path, change), message);
  await toyRun(`${folder.path}/own`, { task: { ...toyTask, metric: () => 1 } });
  await assert.rejects(toyRun(`${folder.path}/own`, { task: { ...toyTask, metric: () => 0 } }), /metric was/);
});

Deno.test("a torn last line is forgiven, and earlier damage is an error that loses nothing", async () => {
  using folder = scratch();
  await (await toyRun(folder.path)).finish();
  const whole = journalOf(folder.path),
    lines = whole.split("\n"),
    write = (text: string) => Deno.writeTextFileSync(`${folder.path}/journal.jsonl`, text);
  write(whole.slice(0, -40));
  const model = scripted(toy), run = await toyRun(folder.path, { model });
  assert.equal(run.iterations, 3);
  await run.finish();
  assert.deepEqual([journalOf(folder.path), model.requests.length], [whole, 0]);
  const damage: [string[], RegExp][] = [
    [lines.with(2, lines[2].slice(0, 50)), /line 3 of/],
    [lines.with(2, lines[2].replace('"score":0', '"score":"0"')), /line 3 of/],
    [lines.toSpliced(2, 1), /line 3 of.*do not follow/],
    [lines.with(0, lines[0].replace('"format":1', '"format":2')), /format 2/],
  ];
  for (const [damaged, message] of damage) {
    write(damaged.join("\n"));
    await assert.rejects(toyRun(folder.path), message);
    assert.equal(journalOf(folder.path), damaged.join("\n"));
  }
});

Deno.test("two handles on a folder take turns, and each sees the other's steps", async () => {
  using folder = scratch();
  const [a, b] = [await toyRun(folder.path), await toyRun(folder.path)], working = a.step();
  await assert.rejects(b.step(), /already at work/);
  await working;
  assert.deepEqual([(await b.step()).iteration, (await a.step()).iteration], [2, 3]);
  const inputs = ["new on topic0", "newer on topic0"];
  assert.deepEqual(await Promise.all(inputs.map((input) => a.predict(input))), ["team0", "team0"]);
});

Deno.test("a hand edit spends no iteration, joins the search, and is not added twice", async () => {
  using folder = scratch();
  const run = await toyRun(folder.path), prompt = "topic0=team0 topic1=team1 topic2=team2";
  const step = await run.propose(` ${prompt}\n`);
  assert.deepEqual([await run.propose(prompt), run.iterations, run.best.prompt, run.steps.length], [
    step,
    0,
    prompt,
    2,
  ]);
  assert.deepEqual((await run.step()).parents, [1]);
  await assert.rejects(run.propose(" "), /empty/);
});

Deno.test("a fork inherits the history up to its iteration, pays nothing for it, and leaves its parent alone", async () => {
  using folder = scratch();
  const model = scripted(toy), run = await (await toyRun(`${folder.path}/a`, { model })).finish();
  const [before, paid] = [journalOf(run.folder), model.requests.length];
  const twin = await (await run.fork(`${folder.path}/twin`, { at: 2 })).finish();
  assert.deepEqual([twin.steps, model.requests.length], [run.steps, paid]);
  const options = { at: 1, optimizer: paretoSearch({ strategy: "balanced-mix", iterations: 3 }) };
  const other = await (await run.fork(`${folder.path}/b`, options)).finish();
  assert.deepEqual(other.steps.slice(0, 2), run.steps.slice(0, 2));
  assert.notDeepEqual(other.steps[2], run.steps[2]);
  assert.deepEqual([(await run.fork(other.folder, options)).iterations, journalOf(run.folder)], [3, before]);
  await assert.rejects(run.fork(other.folder, { ...options, at: 2 }), /iteration of the fork was 1/);
  await assert.rejects(run.fork(`${folder.path}/c`, { at: 9 }), /has made 4/);
});

Deno.test("a memo reaches its own optimizer's next step, and no other's", async () => {
  using folder = scratch();
  const counter = (name: string) => ({
    ...paretoSearch(),
    name,
    step: ({ memo }: { memo: unknown }) => Promise.resolve({ ...emptyProposal(0), memo: Number(memo ?? 0) + 1 }),
  });
  const run = await toyRun(`${folder.path}/a`, { optimizer: counter("a") });
  await run.step();
  const [same, other] = [
    await run.fork(`${folder.path}/b`),
    await run.fork(`${folder.path}/c`, { optimizer: counter("c") }),
  ];
  assert.deepEqual([(await same.step()).memo, (await other.step()).memo], [2, 1]);
});

Deno.test("only test() sees the test set, and a second look is wider, in a fork too", async () => {
  using folder = scratch();
  const model = scripted(toy), run = await (await toyRun(`${folder.path}/a`, { model, ...iterations(2) })).finish();
  const seen = () => run.data.test.some(({ input }) => JSON.stringify(model.requests).includes(input as string));
  assert.ok(!seen());
  const first = await run.test(), fork = await run.fork(`${folder.path}/b`);
  assert.ok(seen());
  assert.deepEqual([await fork.test(), first.look, first.level], [first, 1, 0.95]);
  await fork.propose([...Array(8).keys()].map((i) => `topic${i}=team${i}`).join(" "));
  const second = await fork.test();
  assert.deepEqual([second.look, second.level], [2, 0.975]);
  assert.match(second.sentence, /second look/);
});

Deno.test("a seed that wins is said to, and uses up no look", async () => {
  using folder = scratch();
  const run = await (await toyRun(folder.path, { reflector: scripted(() => "```\nGuess.\n```") })).finish(),
    verdict = await run.test();
  assert.deepEqual([verdict.finding, verdict.gain, verdict.look], ["unchanged", 0, 0]);
  assert.match(verdict.sentence, /^The seed prompt wins/);
});

Deno.test("an example that always fails is unscored, out of the evidence and the pairing, and retried alone", async () => {
  using folder = scratch();
  let broken = true;
  const poisoned = (text: string) => /item \d?0 /.test(text);
  await using server = serve((body) =>
    broken && !isReflection(body) && poisoned(body.messages[1].content) ? refusal(500) : toy(body)
  );
  const examples = toyExamples(),
    data = { train: examples.slice(0, 30), calibration: examples.slice(30, 60), test: examples.slice(60) };
  const run = await (await toyRun(folder.path, { data, model: server.model({ retries: 1 }), ...iterations(2) }))
    .finish();
  const verdict = await run.test();
  assert.deepEqual([run.best.n, run.best.unscored, verdict.n, verdict.unscored, verdict.finding], [
    27,
    3,
    27,
    3,
    "gain",
  ]);
  assert.equal(run.candidates[0].score, 3 / 27);
  assert.ok(!poisoned(JSON.stringify(server.requests.filter(isReflection))));
  await exportRun(run);
  assert.match(Deno.readTextFileSync(`${folder.path}/report.html`), /3 more unscored/);
  broken = false;
  server.requests.length = 0;
  await run.retry();
  assert.ok(server.requests.length > 0 && server.requests.every((body) => poisoned(body.messages[1].content)));
  assert.deepEqual([run.best.n, run.verdict!.n, run.verdict!.look], [30, 30, 1]);
});

Deno.test("a candidate that can hardly be scored is dropped, however well it does on the rest", async () => {
  using folder = scratch();
  await using server = serve((body) =>
    body.messages[0].content.includes("Long") && !/topic1/.test(body.messages[1].content) ? refusal(400) : toy(body)
  );
  const run = await toyRun(folder.path, { model: server.model() });
  await run.propose("Long. topic1=team1");
  assert.deepEqual([run.candidates[1].score, run.candidates[1].dropped, run.best.id, (await run.step()).parents], [
    1,
    true,
    0,
    [0],
  ]);
});

Deno.test("running out of credit, or an interrupt, stops the run resumably", async () => {
  using reference = scratch();
  let trouble: (() => unknown) | undefined;
  await using server = serve((body) => server.requests.length > 70 && trouble?.() || toy(body));
  await (await toyRun(reference.path, { model: server.model() })).finish();
  const stop = new AbortController();
  for (
    const [cause, message] of [[() => refusal(429, { code: "insufficient_quota" }), /out of credit/], [
      () => stop.abort(new Error("Interrupted")),
      /Interrupted/,
    ]] as const
  ) {
    using folder = scratch();
    [trouble, server.requests.length] = [cause, 0];
    await assert.rejects((await toyRun(folder.path, { model: server.model(), signal: stop.signal })).finish(), message);
    trouble = undefined;
    await (await toyRun(folder.path, { model: server.model() })).finish();
    assert.equal(journalOf(folder.path), journalOf(reference.path));
  }
});

Deno.test("a listener that throws changes nothing, and is reported", async () => {
  using a = scratch(), b = scratch();
  await (await toyRun(a.path)).finish();
  const run = await toyRun(b.path);
  run.on(() => JSON.parse("{"));
  run.on(() => Promise.reject(new Error("late")));
  await run.finish();
  assert.deepEqual([journalOf(b.path), run.notices.length], [journalOf(a.path), 2]);
});

Deno.test("predict and the exported messages are exactly what was scored", async () => {
  using folder = scratch();
  await using server = serve((body) => toy(body));
  const task = { ...toyTask, template: "Item: {input}", turns: [{ input: "sample on topic0", output: "team0" }] };
  const run = await (await toyRun(folder.path, { task, model: server.model() })).finish(),
    [{ input }] = run.data.calibration;
  await exportRun(run);
  const exported = JSON.parse(
    Deno.readTextFileSync(`${folder.path}/messages.json`).replace("{input}", input as string),
  );
  const scored = server.requests.find(({ messages }) =>
    messages[0].content === run.best.prompt && messages[3]?.content === `Item: ${input}`
  );
  assert.equal(await run.predict(input), toy(scored));
  assert.deepEqual([exported, run.messages(input), server.requests.at(-1)], [scored.messages, scored.messages, scored]);
  assert.equal(Deno.readTextFileSync(`${folder.path}/prompt.txt`), run.best.prompt);
});

Deno.test("a step that names its iteration is made once", async () => {
  using folder = scratch();
  const run = await toyRun(folder.path);
  const first = await run.step({ iteration: 1 });
  const { calls } = run.spent;
  assert.deepEqual([await run.step({ iteration: 1 }), run.iterations, run.spent.calls], [first, 1, calls]);
  await assert.rejects(run.step({ iteration: 3 }), /the next is 2/);
});
