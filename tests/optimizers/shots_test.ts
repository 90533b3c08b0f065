// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  bootstrapFewShot,
  constraintsMet,
  exactMatch,
  fewShot,
  judge,
  labelSet,
  mathEquivalence,
  split,
  toolCall,
  wasserstein,
  workflow,
  zeroShot,
} from "reflectory";
import { ModelError } from "../../lib/models/model.ts";
import { labelled, withDemonstrations } from "../../lib/optimizers/parts/demonstrations.ts";
import { request } from "../../lib/program/layout.ts";
import { scratch, scripted, toyExamples, toyRun, toyTask } from "../support/scripted.ts";

const shots = (text: string) =>
  [...text.matchAll(/Input: (.*)\nReply: (.*)/g)].map(([, input, reply]) => ({ input, reply }));

/** Copies the reply of a demonstration on the same topic. */
function imitator({ messages }: any) {
  const [topic] = messages.at(-1).content.match(/topic\d/);
  return shots(messages[0].content).find(({ input }) => input.includes(topic))?.reply ?? "unknown";
}

async function shotRun(script: (request: any) => any, options: any = {}) {
  using folder = scratch();
  const run = await toyRun(folder.path, { optimizer: fewShot(), model: scripted(script), ...options });
  const estimate = run.estimate();
  await run.finish();
  return { run, estimate, verdict: await run.test(), calls: run.spent.calls };
}

Deno.test("zero-shot scores the seed and nothing else", async () => {
  const { run, verdict, calls } = await shotRun(imitator, { optimizer: zeroShot() });
  assert.deepEqual([run.candidates.length, verdict.finding, calls], [1, "unchanged", 60]);
});

Deno.test("few-shot tries 1, 3, 5 and 10 training examples, at the estimated cost", async () => {
  const { run, estimate, verdict, calls } = await shotRun(imitator);
  const shown = run.candidates.map(({ prompt }) => shots(prompt));
  assert.deepEqual(shown.map(({ length }) => length), [0, 1, 3, 5, 10]);
  assert.ok(
    shown.flat().every((shot) => run.data.train.some((e) => e.input === shot.input && e.target === shot.reply)),
  );
  assert.equal(run.best.score, Math.max(...run.candidates.map(({ score }) => score!)));
  assert.deepEqual([verdict.finding, calls], ["gain", estimate.calls.most]);
  assert.notEqual((await shotRun(imitator, { seed: 1 })).run.best.prompt, run.best.prompt);
});

Deno.test("few-shot is chosen even if the seed is better, but never a size that overflows", async () => {
  const { run, verdict } = await shotRun(({ messages: [system, user] }) => {
    const { length } = shots(system.content), [, item, topic] = user.content.match(/(\d+) on topic(\d)/);
    if (length === 10) throw new ModelError("overflow", "Too long.");
    return length === 0 || length === 3 && item % 2 === 0 ? `team${topic}` : "unknown";
  });
  assert.deepEqual([shots(run.best.prompt).length, run.candidates[4].dropped, verdict.finding], [3, true, "loss"]);
  assert.match(run.steps[1].note!, /3 did best. Candidate 2 scores \d\d\.\d% on calibration, and the seed 100.0%/);
});

Deno.test("sizes are a setting, held to the training set", async () => {
  const data = split(toyExamples(), { sizes: [4, 10, 10] });
  const { run } = await shotRun(imitator, { data, optimizer: fewShot({ sizes: [50, 2, 9] }) });
  assert.deepEqual(run.candidates.map(({ prompt }) => shots(prompt).length), [0, 2, 4]);
  for (const sizes of [[], [0], [1.5]]) assert.throws(() => fewShot({ sizes }), /sizes/);
});

Deno.test("the input is filled in once, and last, whatever braces the demonstrations hold", async () => {
  const text = fc.array(fc.constantFrom("{", "}", "{q}", "{input}", "q", " ", "\\boxed", "$&")).map((parts) =>
    parts.join("")
  );
  fc.assert(
    fc.property(text, text, fc.constantFrom("Answer {q}", "Answer."), (input, reply, seed) => {
      const prompt = withDemonstrations(seed, [{ input, reply }], seed.includes("{"));
      const sent = request({ prompt: seed }, prompt, { input: { q: "LIVE" } }).messages.map(({ content }) => content)
        .join();
      assert.equal(sent.indexOf("LIVE"), sent.length - 4);
      assert.ok(sent.replaceAll(" ", "").includes(`Input:${input}\nReply:${reply}`.replaceAll(" ", "")));
    }),
    { seed: 1, numRuns: 500 },
  );
  const task = { ...toyTask, prompt: "Route {input}" }, { run } = await shotRun(() => "", { task });
  assert.match(run.best.prompt, /^Example 1\n[^]*\n\nRoute \{input\}$/);
});

Deno.test("a target is demonstrated in the form that its metric takes for right", async () => {
  const reply = async (target: unknown, metric: any): Promise<any> =>
    (await labelled({ metric, inputOf: () => "Hello" }, "main", [{ id: "7", input: "Hello", target }]))[0]?.reply;
  const tools = [{ type: "function" as const, function: { name: "find" } }];
  assert.equal(await reply(["Paris", "City of Light"], exactMatch()), "Paris");
  assert.equal(await reply(["joy", "pride"], labelSet()), "joy, pride");
  assert.equal(await reply({ shares: [0.25, 0.75], ordinal: [1, 2] }, wasserstein()), "[0.25,0.75]");
  assert.match(await reply("\\frac12", mathEquivalence()), /\\frac12/);
  assert.equal(await reply("Be well.", judge()), "Be well.");
  assert.match(
    await reply([{ name: "find", arguments: { id: 3 } }], toolCall({ tools })),
    /call to the tool find, .*\{"id":3\}/,
  );
  assert.equal(await reply(undefined, judge()), undefined);
  assert.equal(await reply([{ id: "format:title_case" }], constraintsMet()), undefined);
});

Deno.test("few-shot names its cause where there is nothing to demonstrate, or nowhere to put it", async () => {
  const data = split(toyExamples().map(({ id, input }) => ({ id, input })));
  await assert.rejects(shotRun(imitator, { data, task: { ...toyTask, metric: () => 0 } }), /example \d+ has no target/);
  const task = workflow({
    metric: exactMatch(),
    nodes: { a: { prompt: "Route." }, b: { needs: ["a"], run: ({ outputs }) => outputs.a } },
  });
  await assert.rejects(shotRun(imitator, { task }), /output node has no prompt/);
});

Deno.test("bootstrapping stops at four right answers, to questions that the teacher was not shown", async () => {
  const { run, verdict } = await shotRun(imitator, { optimizer: bootstrapFewShot({ total: 6 }) });
  const [{ candidate, outcomes }] = run.steps[1].evaluations as any,
    inputOf = (id: string) => toyExamples()[Number(id)].input;
  const taught = shots(run.candidates[candidate].prompt).map(({ input }) => input),
    right = outcomes.filter(({ score }: any) => score === 1);
  assert.deepEqual([taught.length, right.length, outcomes.at(-1).score], [6, 4, 1]);
  assert.ok(outcomes.length > 4 && outcomes.every(({ example }: any) => !taught.includes(inputOf(example))));
  const shown = shots(run.best.prompt).map(({ input }) => input);
  assert.deepEqual([new Set(shown).size, shown.slice(0, 4)], [6, right.map(({ example }: any) => inputOf(example))]);
  assert.equal(verdict.finding, "gain");
});

Deno.test("each node of a workflow is shown its own part of the right answers, with or without targets", async () => {
  const task = workflow({
    metric: (output) => output.endsWith("2") ? 0.5 : 0,
    nodes: { read: { prompt: "Read." }, route: { prompt: "Route.", template: "{read}", needs: ["read"] } },
  });
  const script = ({ messages: [system, user] }: any) =>
    system.content.startsWith("Read") ? user.content.match(/topic\d/)[0] : `team${user.content.at(-1)}`;
  const data = split(toyExamples().map(({ id, input }) => ({ id, input })));
  const { run } = await shotRun(script, {
    task,
    data,
    optimizer: bootstrapFewShot({ bootstrapped: 1, threshold: 0.5 }),
  });
  assert.match(run.best.prompts.read, /^Read.\n\nExample 1\nInput: item \d+ on topic2\nReply: topic2$/);
  assert.deepEqual(shots(run.best.prompts.route), [{ input: "read: topic2", reply: "team2" }]);

  const none = await shotRun(script, { task, data, optimizer: bootstrapFewShot() });
  assert.deepEqual([none.run.steps[1].evaluations[0].n, none.verdict.finding], [30, "unchanged"]);
});
