import assert from "node:assert/strict";
import * as fc from "fast-check";
import { evaluate, exactMatch, exportRun, layered, loadRun, paretoSearch, workflow } from "reflectory";
import { inOrder } from "../../lib/program/graph.ts";
import type { Nodes } from "../../lib/program/nodes.ts";
import { journalOf, scratch, scripted, toy, toyExamples, toyRun } from "../support/scripted.ts";

const metric = exactMatch(), prompt = "P";
const echo = () =>
  scripted(({ messages }) => `<${messages.map(({ content }: { content: string }) => content).join("|")}>`);

async function traceOf(nodes: Nodes, input: Record<string, string> | string, model = echo()) {
  const { outcomes: [outcome] } = await evaluate({
    task: workflow({ metric, nodes }),
    examples: [{ id: "1", input, target: "" }],
    model,
  });
  assert.ok(outcome.kind === "scored");
  return Object.fromEntries(Object.entries(outcome.trace).map(([name, { text }]) => [name, text]));
}

Deno.test("a graph that cannot run is refused by name", () => {
  const faults: [unknown, RegExp][] = [
    [
      { a: { prompt, needs: ["b"] }, b: { prompt, needs: ["a"] }, c: { prompt, needs: ["a"] } },
      /cycle: a needs b needs a/,
    ],
    [{ a: { prompt, needs: ["a"] } }, /cycle: a needs a/],
    [{ a: { prompt, needs: ["toString"] } }, /"a" needs "toString", which is not a node/],
    [{ a: { prompt }, b: { prompt } }, /nothing needs "a" or "b"/],
    [{ a: { prompt, frozen: true } }, /not frozen/],
    [{}, /at least one node/],
    [{ 1: { prompt } }, /starts with a letter.*"1"/],
    [{ a: { prompt, neds: [] } }, /Node "a" is not valid[^]*neds/],
    [{ a: { prompt, model: "gpt" } }, /must be a model/],
    [{ a: { prompt, run: () => "" } }, /Node "a" is not valid[^]*prompt/],
    [{ a: "Answer." }, /Node "a" is not valid/],
  ];
  for (const [nodes, message] of faults) assert.throws(() => workflow({ metric, nodes: nodes as Nodes }), message);
});

Deno.test("nodes given in any order are put after those they need", () => {
  const edges = fc.array(fc.array(fc.nat()), { minLength: 1, maxLength: 8 });
  fc.assert(
    fc.property(edges, fc.array(fc.nat(), { minLength: 9, maxLength: 9 }), (lists, keys) => {
      const inner = lists.map((list, i) => [`n${i}`, { needs: i > 0 ? list.map((n) => `n${n % i}`) : [] }] as const);
      const all = [...inner, ["end", { needs: inner.map(([name]) => name) }] as const];
      const shuffled = all.map((node, i) => ({ node, key: keys[i] })).sort((a, b) => a.key - b.key);
      const order = Object.keys(inOrder(Object.fromEntries(shuffled.map(({ node }) => node))));
      assert.equal(order.length, all.length);
      for (const [name, { needs }] of all) assert.ok(needs.every((need) => order.indexOf(need) < order.indexOf(name)));
    }),
    { seed: 1 },
  );
});

Deno.test("a node sees the input and its needs, where it names them or else after the input", async () => {
  const trace = await traceOf({
    last: { needs: ["named", "plain"], prompt: "Use {named}" },
    context: { run: ({ input }) => `found ${JSON.stringify(input)}` },
    named: { needs: ["context"], prompt: "N", template: "{context} / {q}" },
    plain: { needs: ["context"], prompt: "F", frozen: true },
  }, { q: "Q", context: "old" });
  const found = 'found {"q":"Q","context":"old"}';
  assert.equal(trace.named, `<N|${found} / Q>`);
  assert.equal(trace.plain, `<F|q: Q\n\ncontext: ${found}>`);
  assert.equal(trace.last, `<Use ${trace.named}\n\nplain: ${trace.plain}>`);
});

Deno.test("independent nodes run at once, each on its own model", async () => {
  const started = Promise.withResolvers<void>();
  const first = scripted(() => started.promise.then(() => "first")),
    second = scripted(() => (started.resolve(), "second"));
  const nodes = { a: { prompt, model: first }, b: { prompt, model: second }, c: { prompt, needs: ["a", "b"] } };
  assert.equal((await traceOf(nodes, "x")).c, "<P|x\n\na: first\n\nb: second>");
});

Deno.test("a fault in a node names the node", async () => {
  const after = { needs: ["a"], prompt };
  await assert.rejects(traceOf({ a: { run: () => JSON.parse("{") }, after }, "x"), /Node "a" failed: .*JSON/);
  await assert.rejects(traceOf({ a: { run: () => [] as never }, after }, "x"), /Node "a" failed: it must return text/);
  await assert.rejects(traceOf({ a: { prompt, template: "{after}" }, after }, "x"), /Node "a" has \{after\}/);
  const task = workflow({ metric, nodes: { a: { prompt } } }), rest = { examples: toyExamples(1), model: echo() };
  await assert.rejects(evaluate({ task: { ...task, prompt: "Other" }, ...rest }), /'prompt' belongs to a node/);
  await assert.rejects(evaluate({ task: { ...task, maxTokens: 5 }, ...rest }), /'maxTokens' belongs to a node/);
});

Deno.test("layered() puts the notes between the input and the format", async () => {
  const task = layered({ prompt, template: "{input}\nBe short.", metric }, { hidden: 2, prompt: "H" });
  const { output } = await traceOf(task.nodes!, "x");
  assert.equal(output, "<P|x\n\nNotes from hidden1: <H|x>\n\nNotes from hidden2: <H|x>\nBe short.>");
  assert.throws(() => layered(task), /a workflow already/);
  assert.throws(() => layered({ prompt, metric }, { hidden: 0 }), /'hidden' must be 1 or more/);
});

/** The toy task behind a function, with a frozen node and a tunable one that only pass the team on. */
function relay(change = {}) {
  const passOn = scripted(({ messages }) => messages.at(-1).content.split(" ").at(-1), { identity: { passOn: true } });
  const task = workflow({
    metric,
    nodes: {
      clean: { run: ({ input }) => `${input}`.replace(/^item \d+ /, "") },
      route: { needs: ["clean"], prompt: "Name the team. topic0=team0", template: "{clean}" },
      check: { needs: ["route"], prompt: "Repeat it.", frozen: true, model: passOn },
      say: { needs: ["check"], prompt: "Say {check}", model: passOn },
      ...change,
    },
  });
  return { task, passOn };
}

Deno.test("a search improves a workflow within its estimate, and the run resumes, forks and exports", async () => {
  using folder = scratch();
  const { task, passOn } = relay(), model = scripted(toy), optimizer = paretoSearch({ iterations: 5 });
  const run = await toyRun(`${folder.path}/a`, { task, model, optimizer }), { calls } = run.estimate();
  assert.deepEqual(Object.keys(run.best.prompts), ["route", "say"]);
  await run.finish();
  const verdict = await run.test();
  assert.equal(verdict.finding, "gain");
  assert.ok(model.requests.length + passOn.requests.length <= calls.most);
  assert.equal(run.steps[0].cost!.task!.calls, 3 * run.data.calibration.length);
  assert.match(run.steps[1].reflections[0].messages[0].content!, /step "route"[^]*Input: clean: on topic\d\n/);
  assert.match(run.steps[2].reflections[0].messages[0].content!, /must keep \{check\}/);

  const halves = await toyRun(`${folder.path}/b`, { task, optimizer });
  await halves.step();
  await (await (await toyRun(halves.folder, { task, optimizer })).finish()).test();
  assert.equal(journalOf(halves.folder), journalOf(run.folder));
  assert.equal((await run.fork(`${folder.path}/c`, { at: 1 })).best.id, run.steps[1].chosen);

  const outputs = await run.trace("item 99 on topic0"), loaded = await loadRun(run.folder);
  assert.equal(await run.predict("item 99 on topic0"), "team0");
  assert.deepEqual(
    loaded.messages("item 99 on topic0", { node: "check", outputs }),
    passOn.requests.findLast(({ messages }) => messages.length === 2).messages,
  );
  await exportRun(loaded);
  const read = (name: string) => JSON.parse(Deno.readTextFileSync(`${run.folder}/${name}`));
  assert.deepEqual(read("prompts.json"), run.best.prompts);
  assert.deepEqual(Object.keys(read("messages.json")), ["route", "check", "say"]);
  assert.equal(read("messages.json").route[1].content, "{clean}");

  const other = relay({ clean: { run: () => "topic1" } }).task;
  await assert.rejects(toyRun(run.folder, { task: other, optimizer }), /task\.nodes\.clean\.code was/);
});

Deno.test("a hand edit names its node", async () => {
  using folder = scratch();
  const run = await toyRun(folder.path, { task: relay().task });
  await assert.rejects(run.propose("New."), /Say which node.*route, say/);
  await assert.rejects(run.propose({ check: "New." }), /Cannot change the prompt of "check"/);
  await assert.rejects(run.propose({ say: "New." }), /for "say". It drops the placeholder \{check\}/);
  await run.propose({ route: "topic0=team0 topic1=team1" });
  assert.deepEqual(run.best.prompts, { route: "topic0=team0 topic1=team1", say: "Say {check}" });
  const reworded = await run.propose({ say: "Reply {check}" });
  await run.propose({ route: "topic0=team0 topic1=team1 topic2=team2" });
  assert.deepEqual([await run.propose({ say: "Reply {check}" }), run.steps.length], [reworded, 4]);
});
