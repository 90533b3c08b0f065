// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import {
  copyTable,
  defineOptimizer,
  embedded,
  evaluate,
  exportRun,
  fewShot,
  jointSearch,
  layered,
  loadRun,
  raceSearch,
  split,
} from "reflectory";
import { redacted } from "../../lib/study/redact.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { fence, journalOf, replying, scratch, scripted } from "../support/scripted.ts";
import { TEAMS, topicExamples, topicModel, topicReflector, topicRun, topicTask } from "../support/topics.ts";

const none = { demonstrations: "none" };
const read = (folder: string, name: string) => readFileSync(`${folder}/${name}`, "utf8");

Deno.test("the first candidates show training examples of every label, and the format that the model follows wins", async () => {
  for (const format of ["dialogue", "pairs"] as const) {
    using folder = scratch();
    const run = await topicRun(folder.path, { model: topicModel([format]), settings: { shots: 2 } });
    await run.step();
    const shown = run.best.demonstrations!.map((id) => run.data.train.find((example) => example.id === id)!.target);
    assert.deepEqual(shown.toSorted(), TEAMS.toSorted());
    assert.equal(run.best.change, `4 examples (${format})`);
  }
});

Deno.test("inline, prompt.txt alone gets the score of the verdict, and its examples are not called copies", async () => {
  using folder = scratch();
  const run = await (await topicRun(folder.path, { topics: 24 })).finish();
  const verdict = await run.test();
  await exportRun(run);
  const task = { ...topicTask, prompt: read(folder.path, "prompt.txt") };
  assert.equal((await evaluate({ task, examples: run.data.test, model: topicModel() })).score, verdict.best);
  assert.deepEqual([verdict.finding, run.best.turns], ["gain", 0]);
  const copies: any[] = copyTable(run).objects();
  assert.deepEqual(copies.map(({ example }) => example), run.best.demonstrations);
  assert.ok(copies.every(({ demonstration }) => demonstration));
  assert.doesNotMatch(read(folder.path, "report.html"), /is in training example/);

  const leaked = run.data.train.find(({ id }) => !run.best.demonstrations!.includes(id))!;
  const { accepted: [candidate] } = await run.propose(`${run.best.prompt}\nNote: ${leaked.input}`);
  const leaks = copyTable(run, { candidate }).objects().filter(({ demonstration }: any) => !demonstration);
  assert.deepEqual(leaks.map(({ example }: any) => example), [leaked.id]);
});

Deno.test("an inline run says when turns would do much better, and only then", async () => {
  for (const [reads, advice] of [[["turns"], /score 9\d\.\d%|score 100/], [["turns", "pairs"], /^$/]] as const) {
    using folder = scratch();
    const run = await topicRun(folder.path, { model: topicModel([...reads]) });
    const step = await run.step();
    assert.ok(step.measures!.turnsScore > 0.8);
    assert.match(run.notices.join(), advice);
    assert.ok(run.candidates.every(({ turns }) => turns === 0));
  }
});

Deno.test("with turns, messages.json is what was scored, and the report says so", async () => {
  using folder = scratch();
  const model = topicModel(["turns"]);
  const fixed = { input: "A fixed question", output: "red" };
  const run = await topicRun(folder.path, { model, task: { demonstrations: "turns", turns: [fixed] } });
  assert.equal((await (await run.finish()).test()).finding, "gain");
  await exportRun(await loadRun(folder.path));
  const messages = JSON.parse(read(folder.path, "messages.json"));
  assert.deepEqual(messages.slice(0, -1), model.requests.at(-1).messages.slice(0, -1));
  assert.deepEqual([messages[1].content, messages.length], [fixed.input, 2 * run.best.turns + 4]);
  assert.equal(read(folder.path, "prompt.txt"), messages[0].content);
  assert.match(read(folder.path, "report.html"), /The result is messages.json/);
  assert.equal(await run.predict("about topic1 "), "green");
  assert.doesNotMatch(JSON.stringify(redacted(run)), /ticket number/);
});

Deno.test("a prompt with turns can be edited, pruned and forked, and keeps them", async () => {
  using folder = scratch();
  const task = { demonstrations: "turns", prompt: "Name the team. Be kind to all." };
  const run = await topicRun(`${folder.path}/first`, { task, topics: 24, settings: { shots: 8 } });
  await run.step();
  await run.propose(`${task.prompt} Remember topic23=grey.`);
  await run.prune();
  assert.deepEqual([run.best.prompt, run.best.turns], ["Remember topic23=grey.", 8]);
  const fork = await run.fork(`${folder.path}/fork`, { optimizer: raceSearch() });
  for (const one of [fork, fork, run]) await one.step();
  assert.ok(fork.best.score! > fork.candidates[1].score! && fork.best.turns === 8);
  assert.ok(run.best.turns > 8 && run.best.prompt.includes("topic23=grey"));
});

Deno.test("a fork of another optimizer's run opens with demonstrations on its best prompt", async () => {
  using folder = scratch();
  const race = await (await topicRun(`${folder.path}/race`, { optimizer: raceSearch({ iterations: 1 }) })).finish();
  const fork = await race.fork(`${folder.path}/joint`, { optimizer: jointSearch() });
  await fork.step();
  assert.ok(race.best.id > 0 && fork.best.prompt.includes(race.best.prompt));
  assert.equal(fork.best.demonstrations!.length, 24);
});

Deno.test("no optimizer may store turns that the task does not allow", async () => {
  using folder = scratch();
  const turns = JSON.stringify({ example: "1", input: "a", output: "b" });
  const optimizer = defineOptimizer("mine", ({ admit, best }) => admit({ ...best.prompts, "main:turns": turns }, [0]));
  await assert.rejects((await topicRun(folder.path, { optimizer })).step(), /turns for the node "main"/);
});

Deno.test("with private data no example gets into a prompt, even by the reflector's hand", async () => {
  using folder = scratch();
  const reflector = scripted(({ messages }) => fence(`ADD: ${messages.at(-1).content.match(/ticket number.*/)[0]}`));
  const run = await topicRun(`${folder.path}/joint`, { task: none, reflector });
  await assert.rejects(run.finish(), /no usable rewrite/);
  assert.equal(run.candidates.length, 1);
  assert.match(run.steps[1].reflections.at(-1)!.failure!, /quotes example \d+, and the task allows no demonstrations/);
  const other = await topicRun(`${folder.path}/few`, { task: none, optimizer: fewShot() });
  await assert.rejects(other.step(), /'demonstrations' is "none"/);
});

Deno.test("edits that helped separately are joined, and a long prompt stays as its author wrote it", async () => {
  using folder = scratch();
  const prompt = Array.from({ length: 200 }, (_, i) => `House rule ${i} has  ten words, no more and no less.`).join(
    "\n",
  );
  const reflector = topicReflector();
  const run = await topicRun(folder.path, { task: { ...none, prompt }, reflector });
  await run.step();
  assert.ok(run.best.parents.length > 1 && run.best.change!.endsWith("changes joined"));
  assert.ok(run.best.prompt.startsWith(`${prompt}\nRemember topic`));
  assert.ok(run.best.parents.every((id) => run.candidates[id].score! < run.best.score!));
  assert.ok(reflector.requests.every(({ messages }) => !messages.at(-1).content.includes("complete new instruction")));
});

Deno.test("the reflector sees the labels, the template, the counts, a like success and what has failed", async () => {
  using folder = scratch();
  const reflector = scripted(({ messages }) =>
    fence(messages.at(-1).content.includes("edits") ? "ADD: Try harder." : "Be brief.")
  );
  const task = { ...none, prompt: "Name the team. topic0=red topic1=green", template: "Ticket: {input}" };
  const run = await topicRun(folder.path, { task, reflector });
  await run.step();
  await run.step();
  const { content } =
    reflector.requests.findLast(({ messages }) => /one to three edits/.test(messages[0].content)).messages[0];
  assert.match(content, /one of these labels: red, green, blue, grey/);
  assert.match(content, /template: Ticket: \{input\}/);
  assert.match(content, /- \d+ × "none" given for "\w+"/);
  assert.match(content, /\(INCORRECT\)[^]*\(CORRECT\)/);
  assert.match(content, /did not help:[^]*- Try harder\./);
  assert.equal(run.best.id, 0);
});

Deno.test("it also sees a schema and tools", async () => {
  const schema = { type: "object", properties: { team: { type: "string" } } };
  const tools = [{ type: "function", function: { name: "route_ticket" } }];
  using folder = scratch();
  const reflector = replying(fence("ADD: Try harder."));
  await (await topicRun(folder.path, { task: { ...none, labels: undefined, schema, tools }, reflector })).step();
  assert.match(reflector.requests[1].messages[0].content, /"team":\{"type":"string"\}[^]*route_ticket/);
});

Deno.test("of prompts that score alike the shorter wins, and a perfect one ends the search", async () => {
  using folder = scratch();
  const run = await (await topicRun(folder.path, { topics: 4, settings: { iterations: 20 } })).finish();
  assert.deepEqual([run.candidates[1].demonstrations!.length, run.candidates[1].score], [24, 1]);
  assert.ok(run.best.demonstrations!.length < 24);
  assert.deepEqual([run.best.score, run.stopReason], [1, "done"]);
});

Deno.test("the caps on words and on the examples' tokens hold", async () => {
  using folder = scratch();
  const short = await (await topicRun(`${folder.path}/words`, { topics: 24, settings: { maxWords: 120 } })).finish();
  assert.ok(short.best.id > 0 && short.candidates.every(({ words }) => words <= 120));
  const few = await (await topicRun(`${folder.path}/tokens`, { topics: 24, settings: { shotTokens: 100 } })).finish();
  assert.equal(Math.max(...few.candidates.map(({ demonstrations = [] }) => demonstrations.length)), 5);
});

Deno.test("label probabilities decide between prompts whose answers tie, and the test does not ask for them", async () => {
  using folder = scratch();
  const model = scripted(({ messages, format }) => {
    const right = TEAMS[Number(messages.at(-1).content.match(/topic(\d+)/)[1]) % 4];
    const chance = messages[0].content.includes("Output:") ? 0.95 : 0.6;
    return { text: right, chances: format.chances && { [right]: chance, other: 1 - chance } };
  });
  const run = await topicRun(folder.path, { model });
  await run.step();
  assert.deepEqual([run.candidates[0].score, run.best.change], [1, "24 examples (pairs)"]);
  assert.equal((await run.test()).gain, 0);
  assert.equal(model.requests.at(-1).format.chances, undefined);
});

Deno.test("with no targets, the model's own right answers are the demonstrations", async () => {
  using folder = scratch();
  const data = split(topicExamples().map(({ id, input }) => ({ id, input })));
  const model = scripted(({ messages }) =>
    /assistant\nPolite/.test(messages[0].content) || /topic[01]/.test(messages[1].content) ? "Polite" : "Rude"
  );
  const run = await topicRun(folder.path, {
    data,
    model,
    task: { labels: undefined, metric: (reply: string) => reply === "Polite" },
  });
  await run.step();
  assert.equal(run.best.score, 1);
  assert.doesNotMatch(run.best.prompt, /Rude/);
});

Deno.test("in a workflow the output is shown examples, and every node is rewritten", async () => {
  using folder = scratch();
  const task = layered(topicTask, { hidden: 1 });
  const run = await topicRun(folder.path, { task: { ...task, labels: undefined }, topics: 40, settings: { shots: 8 } });
  await run.finish();
  assert.match(run.best.prompts.output, /ticket number/);
  assert.doesNotMatch(run.best.prompts.hidden1, /ticket number/);
  const rewritten = new Set(run.steps.flatMap((step) => step.reflections).map(({ node }) => node));
  assert.deepEqual([...rewritten].sort(), ["hidden1", "output"]);
});

Deno.test("the journal depends on neither timing nor interruptions, and the estimate bounds the calls", async () => {
  const journals = new Set<string>();
  for (const seed of [1, 2, 3]) {
    using folder = scratch();
    const random = seeded(seed);
    const slow = (inner: any) =>
      scripted(async (request) => {
        await setTimeout(random() ** 4 * 10);
        return await inner.chat(request);
      });
    const options = {
      topics: 40,
      settings: { shots: 8 },
      model: slow(topicModel()),
      reflector: slow(topicReflector(40)),
    };
    const { calls } = (await topicRun(folder.path, options)).estimate();
    await (await topicRun(folder.path, { ...options, budget: { calls: 200 * seed } })).finish();
    const run = await (await topicRun(folder.path, options)).finish();
    await run.test();
    assert.ok(calls.least <= run.spent.calls && run.spent.calls <= calls.most);
    journals.add(journalOf(folder.path));
  }
  assert.equal(journals.size, 1);
});

Deno.test("it is the default, under the quick preset on an embedded model", async () => {
  using folder = scratch();
  const served = await topicRun(`${folder.path}/a`, { optimizer: undefined });
  const local = await topicRun(`${folder.path}/b`, { optimizer: undefined, reflector: embedded() });
  const found = [served, local].map((
    { settings: { optimizer } },
  ) => [optimizer.name, Object(optimizer.settings).children]);
  assert.deepEqual(found, [["joint", 4], ["joint", 1]]);
});

Deno.test("an example that fails though it is shown is evidence, once no other fails", async () => {
  using folder = scratch();
  const all = topicExamples(8, 90);
  const data = { train: all.slice(0, 8), calibration: all.slice(8, 48), test: all.slice(48) };
  let hard = "";
  const model = scripted(({ messages: [{ content: prompt }, { content: input }] }) => {
    const topic = input.match(/topic(\d+)/)[1];
    if (!prompt.includes("today")) return "none";
    hard ||= prompt.match(/topic(\d+) today/)[1];
    return topic !== hard || prompt.includes(`topic${topic}=`) ? TEAMS[topic % 4] : "none";
  });
  const run = await (await topicRun(folder.path, { data, model })).finish();
  assert.match(run.best.prompt, RegExp(`topic${hard}=`));
});
