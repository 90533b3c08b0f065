// Not quick: it runs the paper's whole protocol.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { gtbp, layered, paretoSearch, split, type Step } from "reflectory";
import { ModelError } from "../../lib/models/model.ts";
import { isScored } from "../../lib/program/outcome.ts";
import { chain, diamond, questionOf, reasoner, withFault, worldRun } from "../support/world.ts";
import {
  journalOf,
  refusal,
  scratch,
  type Script,
  scripted,
  serve,
  toyExamples,
  toyRun,
  toyTask,
} from "../support/scripted.ts";

const reflecting = (script: Script) => ({ reflector: scripted(script, { identity: { reflector: true } }) });

/** For each example of the batch, the nodes whose target is not their output. */
function offTarget({ evaluations: [batch], targets }: Step) {
  return batch.outcomes.filter(isScored).map(({ example, score, trace }) => ({
    score,
    nodes: Object.entries(targets![example]).filter(([node, target]) => target !== trace[node].text).map(([node]) =>
      node
    ),
  }));
}

const faults = [
  [chain, "abc", "a", ["first", "second", "third"]],
  [chain, "abc", "b", ["second", "third"]],
  [chain, "abc", "c", ["third"]],
  [diamond, "abcde", "a", ["top", "left", "bottom"]],
  [diamond, "abcde", "b", ["top", "right", "bottom"]],
  [diamond, "abcde", "c", ["left", "bottom"]],
  [diamond, "abcde", "d", ["right", "bottom"]],
  [diamond, "abcde", "e", ["bottom"]],
] as const;

for (const [nodes, fields, field, path] of faults) {
  Deno.test(`the targets lead back to a fault in "${path[0]}" (field ${field}) and no further, and it is repaired`, async () => {
    using folder = scratch();
    const run = await worldRun(folder.path, withFault(nodes, field), fields), seen = offTarget(await run.step());
    assert.deepEqual(new Set(seen.map(({ score }) => score)), new Set([0, 1]));
    for (const { score, nodes } of seen) assert.deepEqual(nodes, score === 1 ? [] : path);
    assert.deepEqual(Object.values(run.best.prompts), Object.values(nodes).map(({ prompt }) => prompt));
    const { finding, best } = await run.test();
    assert.deepEqual([finding, best], ["gain", 1]);
  });
}

Deno.test("two successors' corrections are merged, and if that fails neither wins", async () => {
  using folder = scratch();
  const nodes = withFault(withFault(diamond, "a"), "b"), run = await worldRun(`${folder.path}/a`, nodes, "abcde");
  const wrong = (step: Step) =>
    step.evaluations[0].outcomes.filter((o) => isScored(o) && o.score < 1).map((o) => o.example);
  const step = await run.step();
  assert.deepEqual(wrong(step).map((id) => step.targets![id].top), wrong(step).map(() => "a=a1 b=b1"));
  assert.equal(
    step.reflections.filter(({ purpose, node }) => purpose === "target" && node === "top").length,
    wrong(step).length,
  );

  const mute = reflecting((request) => questionOf(request) === "merge" ? "No." : reasoner(request));
  const failed = await (await worldRun(`${folder.path}/b`, nodes, "abcde", {}, mute)).step();
  assert.deepEqual(Object.keys(failed.targets![wrong(step)[0]]), ["left", "right", "bottom"]);
  assert.deepEqual(failed.accepted, []);
});

Deno.test("targets pass through a frozen node and a function, and none is asked for where no prompt could use it", async () => {
  using folder = scratch();
  const { first, second, third } = withFault(chain, "a");
  const run = await worldRun(folder.path, {
    source: { run: () => "constant" },
    first: { ...first, needs: ["source"] },
    second: { ...second, frozen: true },
    relay: { needs: ["second"], description: "Copy ab.", run: ({ outputs }) => outputs.second },
    third: { ...third, needs: ["relay"] },
  }, "abc");
  const step = await run.step(),
    asked = (purpose: string) => new Set(step.reflections.filter((r) => r.purpose === purpose).map((r) => r.node));
  assert.deepEqual([asked("target"), asked("rewrite")], [
    new Set(["third", "relay", "second"]),
    new Set(["first", "third"]),
  ]);
  assert.equal(run.best.prompts.first, chain.first.prompt);
});

/** It asks for far more than it may: every claim revised, and one added, every time. */
const greedy: Script = (request, draw) => {
  const kind = questionOf(request),
    revisions = [...Array(20).keys()].map((i) => ({ claim: i + 1, text: `${draw} ${i}` }));
  return kind === "start" ? reasoner(request) : JSON.stringify(
    kind === "invert" ? { hidden1: "one", hidden2: "two" } : { revisions, addition: `${draw} new` },
  );
};

Deno.test("the paper's protocol takes 945 calls and 3 to start, as estimated, and ends at 13 claims a prompt", async () => {
  using folder = scratch();
  const options = { task: layered(toyTask), optimizer: gtbp(), model: scripted(() => "team0"), ...reflecting(greedy) };
  const run = await toyRun(folder.path, options), { calls } = run.estimate();
  await (await run.finish()).test();
  const used = run.steps.slice(1).flatMap(({ cost }) => Object.values(cost!)).reduce(
    (sum, { calls }) => sum + calls,
    0,
  );
  assert.equal(used, 945 + 3);
  assert.equal(calls.most, used + 3 * 30 + 2 * 3 * 30);
  assert.deepEqual(Object.values(run.best.prompts).map((prompt) => prompt.split("\n").length), [13, 13, 13]);
  const changed = run.candidates.slice(2).map(({ prompts, parents }) => {
    const before = run.candidates[parents[0]].prompts.output.split("\n");
    return prompts.output.split("\n").filter((claim, i) => claim !== before[i]).length;
  });
  assert.deepEqual(changed, [10, 10, 10, 10, 9, 9, 9, 9, 8, 8, 8, 8, 7, 7, 7]);
  assert.deepEqual(run.steps.slice(1).map(({ measures }) => measures!.mostEdits), changed);
  assert.equal(run.best.id, 16);

  const [one, two, output] = run.steps[1].reflections;
  assert.deepEqual([one.evidence.length, two.evidence.length, output.evidence.length], [15, 15, 0]);
  assert.notDeepEqual(one.evidence, two.evidence);
  assert.notEqual(
    ...[one, two].map(({ messages }) => messages[0].content!.match(/Dwell on.*/)![0]) as [string, string],
  );
  assert.match(output.messages[0].content!, /"hidden2" has this prompt:\n```\nAdvice 0\./);
});

Deno.test("first claims keep the seed's placeholders, on a single prompt too", async () => {
  using folder = scratch();
  const claims = ["One.", "Use {other}.", "Two.", "Three."];
  const run = await toyRun(folder.path, {
    task: { ...toyTask, prompt: "Be brief.\nRoute {input}" },
    optimizer: gtbp({ claims: 3 }),
    model: scripted(() => "team0"),
    ...reflecting((request) => JSON.stringify(questionOf(request) === "start" ? { claims } : { revisions: [] })),
  });
  await run.step();
  assert.equal(run.best.prompt, "One.\nTwo.\nRoute {input}");
});

Deno.test("the history does not depend on reopening, or on which reply comes first", async () => {
  using folder = scratch();
  const nodes = withFault(withFault(diamond, "a"), "d"), settings = { iterations: 3, batch: 4, edits: 1 };
  const whole = await (await worldRun(`${folder.path}/a`, nodes, "abcde", settings)).finish();
  let calls = 0;
  const slow = reflecting((request) => sleep(++calls * 7 % 11).then(() => reasoner(request)));
  await (await worldRun(`${folder.path}/b`, nodes, "abcde", { ...settings, iterations: 1 }, slow)).finish();
  await (await worldRun(`${folder.path}/b`, nodes, "abcde", settings, slow)).finish();
  const fork = await (await whole.fork(`${folder.path}/c`, { at: 1 })).finish();
  const entries = (folder: string) => journalOf(folder).split("\n").slice(1);
  for (const other of [`${folder.path}/b`, fork.folder]) assert.deepEqual(entries(other), entries(whole.folder));
});

Deno.test("a fork from another optimizer goes on from its best prompt, at the start of the schedule", async () => {
  using folder = scratch();
  const run = await (await toyRun(`${folder.path}/a`, { optimizer: paretoSearch({ iterations: 3 }) })).finish();
  const fork = await run.fork(`${folder.path}/b`, { optimizer: gtbp({ decayEvery: 1 }), ...reflecting(greedy) });
  const step = await fork.step();
  assert.deepEqual([step.evaluations[0].candidate, step.measures!.budget], [run.best.id, 10]);
  assert.notEqual(run.best.id, 0);
});

const vandal = reflecting((request, draw) =>
  questionOf(request) === "update" ? JSON.stringify({ revisions: [{ claim: 1, text: draw }] }) : reasoner(request)
);

Deno.test("the last iterate is returned however bad it is, unless the best is asked for", async () => {
  using folder = scratch();
  const last = await (await worldRun(`${folder.path}/a`, chain, "abc", {}, vandal)).finish();
  assert.deepEqual([last.best.id, last.best.score, (await last.test()).finding], [2, null, "loss"]);
  const best = await (await worldRun(`${folder.path}/b`, chain, "abc", { choose: "best" }, vandal)).finish();
  assert.deepEqual(best.candidates.map(({ score, parents }) => [score, parents]), [[1, []], [0, [0]], [0, [1]]]);
  assert.equal(best.best.id, 0);
});

Deno.test("a hand edit challenges the last iterate, and the search goes on from it only if it wins", async () => {
  using folder = scratch();
  const run = await worldRun(folder.path, chain, "abc", {}, vandal);
  await run.step();
  assert.equal((await run.propose({ first: "No better." })).chosen, 1);
  assert.deepEqual((await run.step()).parents, [1]);
  const { chosen } = await run.propose({
    first: `${chain.first.prompt}\nMine.`,
    second: chain.second.prompt,
    third: chain.third.prompt,
  });
  assert.match(run.candidates[chosen].prompt, /Mine/);
  assert.deepEqual((await run.step()).parents, [chosen]);
});

Deno.test("with skipCorrect, only wrong examples go back, and only nodes that are off target are updated", async () => {
  using folder = scratch();
  const run = await (await worldRun(folder.path, withFault(chain, "b"), "abc", { skipCorrect: true })).finish();
  const [, first, second] = run.steps, wrong = offTarget(first).filter(({ score }) => score < 1).length;
  assert.deepEqual(first.reflections.map(({ node }) => node), [
    ...Array(wrong).fill(["third", "second"]).flat(),
    "second",
    "third",
  ]);
  assert.deepEqual([second.evaluations[0].score, second.reflections], [1, []]);
});

Deno.test("a reply of no use leaves the prompt as it was, and says why", async () => {
  const replies = [["Sorry.", /not JSON/], ['{"revisions": 3}', /expected array/], ["{}", /neither/], [{
    text: "{",
    finish: "length",
  }, /cut off/]] as const;
  for (const [reply, reason] of replies) {
    using folder = scratch();
    const options = reflecting((request) =>
      questionOf(request) === "update" ? reply : `Here:\n\`\`\`json\n${reasoner(request)}\n\`\`\``
    );
    const run = await worldRun(folder.path, withFault(chain, "b"), "abc", { batch: 2 }, options),
      step = await run.step();
    assert.deepEqual([run.best.id, run.proposals], [0, { asked: 3, parsed: 0, accepted: 0 }]);
    assert.match(step.reflections.at(-1)!.failure!, reason);
  }
});

Deno.test("a reflector that is down spends no iteration", async () => {
  using folder = scratch();
  const down = reflecting(() => Promise.reject(new ModelError("outage", "down")));
  const run = await worldRun(folder.path, chain, "abc", { batch: 2 }, down);
  await assert.rejects(run.step(), /The reflector gave no reply/);
  assert.equal(run.iterations, 0);
});

Deno.test("a server is sent the schema of the reply, and one that refuses it is asked without", async () => {
  for (const refuses of [false, true]) {
    using folder = scratch();
    await using server = serve((body) =>
      refuses && body.response_format ? refusal(400) : body.messages[0].content === "Hello" ? "Hi" : reasoner(body)
    );
    const run = await worldRun(folder.path, withFault(chain, "b"), "abc", { edits: 2 }, { reflector: server.model() });
    await run.step();
    assert.equal(run.best.prompts.second, chain.second.prompt);
    const { schema } = server.requests.find((body: any) => questionOf(body) === "update").response_format.json_schema;
    assert.equal(schema.properties.revisions.maxItems, 2);
    assert.equal(server.requests.length, refuses ? 2 * 33 + 1 : 33); // One greeting shows that it takes some requests.
  }
});

Deno.test("where examples have no target, the metric's feedback stands in", async () => {
  using folder = scratch();
  const run = await toyRun(folder.path, {
    task: { prompt: "Reply.", metric: () => ({ score: 0, feedback: "Too curt." }) },
    data: split(toyExamples().map(({ id, input }) => ({ id, input }))),
    optimizer: gtbp({ start: "prompts", batch: 1 }),
    ...reflecting(greedy),
  });
  assert.match((await run.step()).reflections[0].messages[0].content!, /Target output: .*Too curt\./);
});

Deno.test("a setting that makes no sense is refused by name", () => {
  assert.throws(() => gtbp({ addEvery: 0 }), /addEvery/);
  assert.throws(() => gtbp({ choose: "first" as never }), /"last"\|"best"/);
  assert.throws(() => gtbp({ budget: 3 } as never), /budget/);
});
