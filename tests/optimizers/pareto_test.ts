// Not quick: it makes whole runs of ten strategies.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { paretoSearch, split, strategies } from "reflectory";
import { ModelError } from "../../lib/models/model.ts";
import { paretoFront } from "../../lib/optimizers/parts/front.ts";
import {
  fence,
  isReflection,
  parentOf,
  scratch,
  scripted,
  toy,
  toyExamples,
  toyRun,
  toyTask,
} from "../support/scripted.ts";

async function firstStep(reflect: (request: any, draw: string) => any, options: any = {}, more: any = {}) {
  using folder = scratch();
  const model = scripted(toy), reflector = scripted(reflect, more.reflector);
  const run = await toyRun(folder.path, {
    model,
    reflector,
    optimizer: paretoSearch(options),
    task: more.task ?? toyTask,
    ...more.run,
  });
  await run.scoreSeed();
  model.requests.length = 0;
  return { step: await run.step(), run, model, reflector };
}

Deno.test("each of the nine strategies, and a tenth, improves the toy task", async () => {
  const worstFirst = {
    ...strategies["natural-mix"],
    name: "worst-first",
    evidence: (batch: any, size: number) => batch.toSorted((a: any, b: any) => a.score - b.score).slice(0, size),
  };
  assert.equal(Object.keys(strategies).length, 9);
  for (const strategy of [...Object.keys(strategies), worstFirst] as any[]) {
    using folder = scratch();
    const run = await (await toyRun(folder.path, { optimizer: paretoSearch({ strategy }) })).finish();
    assert.deepEqual([run.iterations, (await run.test()).finding], [20, "gain"], strategy);
  }
});

Deno.test("an iteration follows the paper: 20 examples, five groups of three, one calibration of every example", async () => {
  const { step, reflector } = await firstStep(toy, {}, { run: { data: split(toyExamples(400)) } });
  const sizes = step.evaluations.map(({ purpose, n }) => `${purpose} ${n}`);
  assert.deepEqual(sizes, ["batch 20", ...Array(5).fill("trial 3"), "calibration 150"]);
  assert.deepEqual(step.trials.map(({ examples }) => examples), step.reflections.map(({ evidence }) => evidence));
  assert.ok(step.trials.every(({ parent }) => parent === 0));
  assert.deepEqual(reflector.requests.map((r) => [r.temperature, r.maxTokens]), Array(5).fill([1, 2048]));
});

Deno.test("the gate is strict, and the winner has the highest score, then the largest gain, then comes first", async () => {
  const pick = (trials: number[][]) =>
    strategies["natural-mix"].select(trials.map((_, i) => i) as any, {
      trials: () => Promise.resolve(trials.map(([parent, child]) => ({ parent, child, passed: child > parent }))),
    } as any);
  assert.equal(await pick([[1, 1], [0, 0.6], [0.6, 0.7]]), 2);
  assert.equal(await pick([[0.6, 1], [0.3, 1], [0.3, 1]]), 1);
  assert.equal(await pick([[1, 1], [0.5, 0]]), undefined);
  const { step } = await firstStep((request) => fence(`${parentOf(request)} Try hard.`));
  assert.deepEqual([step.accepted, step.candidates.length, step.evaluations.at(-1)!.purpose], [[], 1, "trial"]);
});

Deno.test("a repeated failure counts each time but is run once, and no failure spends the iteration", async () => {
  const knowing = (n: number) => ({
    ...toyTask,
    prompt: [...Array(n).keys()].map((i) => `topic${i}=team${i}`).join(" "),
  });
  const examples = toyExamples(24),
    data = { train: examples.slice(0, 8), calibration: examples.slice(8, 16), test: examples.slice(16) };
  const two = await firstStep(toy, { children: 1 }, { task: knowing(6), run: { data } });
  assert.deepEqual([two.step.trials[0].child, two.step.evaluations[1].n], [2 / 3, 2]);
  const none = await firstStep(toy, {}, { task: knowing(8), run: { data } });
  assert.deepEqual([none.run.iterations, none.reflector.requests.length], [1, 0]);
});

Deno.test("blind strategies show no example, and alternating starts blind", async () => {
  const shown = async (strategy: any) => {
    using folder = scratch();
    const run = await (await toyRun(folder.path, { optimizer: paretoSearch({ strategy, iterations: 3 }) })).finish();
    return run.steps.slice(1).map((step) =>
      step.reflections.map(({ messages }) => Number(/item \d/.test(messages[0].content!))).join("")
    ).join(" ");
  };
  assert.equal(await shown("no-examples"), "0 0 0");
  assert.equal(await shown("no-examples+val"), "00000 00000 00000");
  assert.equal(await shown("alternating"), "00000 11111 00000");
  assert.equal(
    await shown({ ...strategies.alternating, blind: (_: number, call: number) => call % 2 === 1 }),
    "01010 10101 01010",
  );
});

Deno.test("no-examples calibrates its one child ungated, and the seed wins a tie", async () => {
  const { step } = await firstStep((request) => fence(`${parentOf(request)} Try hard.`), { strategy: "no-examples" });
  assert.deepEqual([step.evaluations.map((e) => e.purpose), step.accepted, step.chosen], [["calibration"], [1], 0]);
});

Deno.test("the judge's choice alone is tried: the first number in range, or else the first rewrite", async () => {
  for (const [verdict, candidate, failed] of [["Not 9 or 12, but 4.", 4, false], ["Hard to say.", 1, true]] as const) {
    const { step } = await firstStep((_, draw) => draw.includes("judge") ? verdict : fence(`Prompt ${draw}`), {
      strategy: "llm-judge",
    });
    assert.deepEqual([step.trials.map((t) => t.candidate), step.accepted, "failure" in step.reflections[5]], [
      [candidate],
      [],
      failed,
    ]);
    assert.deepEqual(step.reflections[5].evidence, [
      ...new Set(step.reflections.slice(0, 5).flatMap((r) => r.evidence)),
    ]);
  }
});

Deno.test("strategies share their random draws, and differ only in their parts", async () => {
  const sent = async (strategy: string) => (await firstStep(toy, { strategy })).step.reflections[0];
  const [natural, without, withIt] = [
    await sent("natural-mix"),
    await sent("no-knowledge"),
    await sent("with-knowledge"),
  ];
  assert.deepEqual([without.evidence, withIt.evidence], [natural.evidence, natural.evidence]);
  assert.match(without.messages[0].content!, /Leave the subject matter out/);
  assert.match(withIt.messages[0].content!, /Put the subject matter in/);
  assert.doesNotMatch(natural.messages[0].content!, /subject matter/);
});

Deno.test("what the reflector reads", async (t) => {
  const whole = await firstStep(toy, { strategy: "balanced-mix", maxWords: 50 }),
    rules = await firstStep(() => fence("A rule."), { preset: "quick" });
  await t.assertSnapshot(
    [whole, rules].flatMap(({ reflector }) => reflector.requests[0].messages.map((m: any) => m.content)).join(
      "\n\n=====\n\n",
    ),
  );
});

Deno.test("the quick preset adds new rules to the parent", async () => {
  const { step } = await firstStep(() => fence(`- One.\n\n${toyTask.prompt}\n- One.\n- Two.`), { preset: "quick" });
  assert.equal(step.candidates[0].prompts.main, `${toyTask.prompt}\n- One.\n- Two.`);
});

Deno.test("a failed proposal is recorded with its cause, and never evaluated", async () => {
  const task = { ...toyTask, prompt: "Route {input}" }, always = { run: { model: scripted(() => "unknown") }, task };
  const cases: [unknown, RegExp][] = [
    [{ text: "<think>so the", finish: "length" }, /cut off/],
    [{ text: fence("Route {input} well"), finish: "length" }, /cut off/],
    ["", /empty/],
    [{ text: "No.", finish: "refusal" }, /refused/],
    ["Route {input} well", /no fenced block/],
    [fence("Route it"), /drops the placeholder \{input\}/],
    [fence("Route {input} to {x}"), /invents the placeholder \{x\}/],
    [fence(`Route {input} ${"word ".repeat(200)}`), /202 words, and the cap is 50/],
  ];
  for (const [reply, cause] of cases) {
    const { step, run, reflector } = await firstStep(() => reply, { maxWords: 50 }, always);
    assert.match(step.reflections[0].failure!, cause);
    assert.match(reflector.requests[0].messages[0].content, /must keep \{input\}.*at most 50 words/);
    assert.deepEqual([step.evaluations.length, run.best.id, run.proposals], [1, 0, {
      asked: 5,
      parsed: 0,
      accepted: 0,
    }]);
  }
});

Deno.test("an unfenced reply is asked for once more", async () => {
  const { step } = await firstStep((request) => request.messages.length === 1 ? "Be brief." : fence("Be brief."), {
    children: 1,
  });
  assert.deepEqual([step.reflections[0].messages.length, step.candidates[0].prompts.main], [4, "Be brief."]);
});

Deno.test("a rewrite that quotes its evidence is flagged", async () => {
  const { step } = await firstStep(({ messages }) =>
    fence(`For "${messages[0].content.match(/Input: (.*)/)[1]}", say team1.`)
  );
  const [{ copies, evidence }] = step.reflections;
  assert.deepEqual(copies!.map(({ example }) => example), [evidence[0]]);
});

Deno.test("evidence is cut to the reflector's context, whether that is declared or found by a refusal", async () => {
  const run = { data: split(toyExamples().map((e) => ({ ...e, input: e.input + " filler".repeat(2000) }))) };
  const picky = (request: any) => {
    if (request.messages[0].content.length > 8000) throw new ModelError("overflow", "too long");
    return toy(request);
  };
  for (const [reflector, requests] of [[{ contextTokens: 4096 }, 1], [{}, 3]] as const) {
    const result = await firstStep(picky, { children: 1 }, { run, reflector });
    assert.match(result.step.reflections[0].cut!, /shortened/);
    assert.deepEqual([result.step.accepted, result.reflector.requests.length], [[1], requests]);
  }
});

Deno.test("a reflector that is down spends no iteration", async () => {
  using folder = scratch();
  const model = scripted((request) =>
    isReflection(request) ? Promise.reject(new ModelError("outage", "503")) : toy(request)
  );
  const run = await toyRun(folder.path, { model });
  await assert.rejects(run.step(), /reflector gave no reply.*503/);
  assert.equal(run.iterations, 0);
});

Deno.test("the front is exactly the score vectors that no other dominates", () => {
  const vectors = fc.array(fc.array(fc.constantFrom(0, 0.5, 1), { minLength: 3, maxLength: 3 }), { minLength: 1 });
  fc.assert(
    fc.property(vectors, (vectors) => {
      const calibrations = vectors.map((v, candidate) => ({
        candidate,
        outcomes: v.map((score, i) => ({ kind: "scored", example: `${i}`, score })),
      }));
      const beaten = (v: number[]) => vectors.some((w) => w.every((x, i) => x >= v[i]) && w.join() !== v.join());
      assert.deepEqual(
        paretoFront(calibrations as any).map((c) => c.candidate),
        [...vectors.keys()].filter((i) => !beaten(vectors[i])),
      );
    }),
    { seed: 1 },
  );
});

Deno.test("parents come from the front, in proportion to their scores", async () => {
  using folder = scratch();
  const data = { train: toyExamples(8), calibration: toyExamples(16).slice(8), test: toyExamples(24).slice(16) };
  const run = await toyRun(folder.path, {
    data,
    reflector: scripted(() => fence("topic0=nobody")),
    optimizer: paretoSearch({ strategy: "no-examples", iterations: 300 }),
  });
  for (const prompt of ["topic1=team1 topic2=team2 topic3=team3", "topic1=team1 topic2=team2"]) {
    await run.propose(prompt);
  }
  const parents = (await run.finish()).steps.filter(({ kind }) => kind === "search").map(({ parents: [id] }) => id);
  assert.deepEqual(new Set(parents), new Set([0, 1]));
  assert.ok(Math.abs(parents.filter((id) => id === 1).length - 225) < 25);
});

Deno.test("wrong settings list the right ones", () => {
  assert.throws(() => paretoSearch({ strategy: "failures" as never }), /Choose from failures-only, natural-mix/);
  assert.throws(() => paretoSearch({ children: 0 }), /children/);
});
