// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { z } from "zod";
import { bestPractices, bootstrapFewShot, fewShot, layered, syntheticRewrite } from "reflectory";
import { ModelError } from "../../lib/models/model.ts";
import { shapeOf } from "../../lib/optimizers/synthetic/shape.ts";
import { fence, journalOf, parentOf, scratch, scripted, toy, toyRun, toyTask } from "../support/scripted.ts";

const textOf = (request: any): string => request.messages[0].content;

async function rewriteRun(optimizer: any, script: (request: any, draw: string) => any, options = {}, fails = false) {
  using folder = scratch();
  const reflector = scripted(script),
    run = await toyRun(folder.path, { optimizer, reflector, ...options }),
    { calls } = run.estimate();
  await (fails ? assert.rejects(run.finish(), /no usable rewrite/) : run.finish());
  await run.test();
  assert.ok(calls.least <= run.spent.calls && run.spent.calls <= calls.most);
  return { run, step: run.steps[1], asked: reflector.requests.map(textOf), requests: reflector.requests };
}

/** Finds seven clashes, and a bad example once they are repaired. */
function reviewer(request: any) {
  const text = textOf(request),
    findings = (list: string[]) => "```json\n" + JSON.stringify({ findings: list }) + "\n```";
  if (text.includes("A review of it found")) {
    return fence(text.includes("bad example") ? "Twice repaired." : "Repaired.");
  }
  if (text.includes("two demands")) return findings([1, 2, 3, 4, 5, 6, 7].map((i) => `clash ${i}`));
  return findings(text.includes("worked examples") && text.includes("Repaired.") ? ["bad example"] : []);
}

Deno.test("best practices repair what the checks find, from no data, and stand even if they score worse", async () => {
  const { run, step, asked } = await rewriteRun(bestPractices(), reviewer);
  assert.deepEqual(step.reflections.map(({ purpose }) => purpose), [
    "review",
    "review",
    "rewrite",
    "review",
    "rewrite",
  ]);
  assert.ok(asked[2].includes("- clash 5") && !asked[2].includes("clash 6") && !asked.join().includes("item "));
  assert.deepEqual([run.best.prompt, run.best.score! < run.candidates[0].score!], ["Twice repaired.", true]);
});

Deno.test("with no finding, or none that can be read, the prompt stays and the step says why", async () => {
  const cases: [any, RegExp][] = [
    ['{"findings": [" "]}', /left it alone/],
    ["All is well.", /3 of the reflector's replies/],
    ['{"findings": 3}', /3 of the reflector's replies/],
    [{ text: '{"findings": ["a"]}', finish: "length" }, /3 of the reflector's replies/],
  ];
  for (const [reply, note] of cases) {
    const { run, step, asked } = await rewriteRun(
      bestPractices({ maxTokens: 100 }),
      () => reply,
      {},
      reply !== cases[0][0],
    );
    assert.deepEqual([run.candidates.length, asked.length, step.evaluations], [1, 3, []]);
    assert.match(step.note!, note);
  }
});

const PADDING = " word".repeat(300);
const REWRITES = [
  "topic1=team1",
  `topic5=team5 topic6=team6 topic7=team7${PADDING}`,
  "topic5=team5 topic6=team6",
  "topic1=team1",
];

/** Invents examples on topics 5 to 7. The first is wrong until it is told so, and the second is always wrong. */
function inventor(request: any, draw: string) {
  const text = textOf(request), index = Number(draw.match(/synthetic\/(?:rewrite\/)?(\d+)/)![1]), topic = 5 + index % 3;
  if (text.includes("Rewrite the instruction")) return fence(REWRITES[index]);
  if (text.includes("This one was invented")) {
    return JSON.stringify({ reason: "Mind the team.", sound: !/invented:\n.*team0/.test(text) });
  }
  const wrong = index === 1 || index === 0 && !text.includes("Mind the team.");
  return JSON.stringify({ input: `made ${index} on topic${topic}`, target: `team${wrong ? 0 : topic}` });
}

Deno.test("synthetic examples are checked and tried again, and choose among blind rewrites, less a cost for length", async () => {
  const { run, step, asked, requests } = await rewriteRun(syntheticRewrite({ examples: 6, rewrites: 4 }), inventor);
  assert.deepEqual(step.measures, { "synthetic examples": 5, "synthetic seed score": 0, "synthetic score": 3 / 5 });
  assert.deepEqual([run.best.prompt, run.candidates.length, step.evaluations.length], [REWRITES[2], 4, 1]);
  assert.equal(step.reflections.filter(({ purpose }) => purpose === "example").length, 2 + 3 + 4);
  assert.ok(asked.filter((text) => text.includes("Rewrite the instruction")).every((text) => !text.includes("item ")));
  const seen = asked.flatMap((text) => text.match(/item \d+ on topic\d/g) ?? []);
  assert.ok(seen.length > 0 && seen.every((input) => run.data.train.some((example) => example.input === input)));
  assert.ok(requests.find(({ format }) => format.schema).format.schema.properties.target.enum.includes("team5"));

  const free = await rewriteRun(syntheticRewrite({ examples: 6, rewrites: 4, penalty: 0 }), inventor);
  assert.equal(free.run.best.prompt, REWRITES[1]);
});

Deno.test("an invented example that is a copy, is empty or would break the metric is never scored", async () => {
  const metric = (output: string, { input, target }: any) => {
    if (input.includes("poison")) throw new Error("Unreadable.");
    return output === target;
  };
  const script = (request: any, draw: string) => {
    if (!request.format.schema) return fence("New.");
    const input = [textOf(request).match(/item \d+ on topic\d/)![0], " ", "poison"][Number(draw.at(-1))];
    return JSON.stringify({ input, target: "team5" });
  };
  const { run, step } = await rewriteRun(syntheticRewrite({ examples: 1, rewrites: 1 }), script, {
    task: { ...toyTask, metric },
  });
  assert.deepEqual(step.reflections.map(({ failure }) => failure), [
    undefined,
    "It repeats a real example.",
    "It has no input.",
    "Unreadable.",
  ]);
  assert.deepEqual([run.best.prompt, /No synthetic example/.test(step.note!)], ["New.", true]);
});

Deno.test("an example fits the shape that is made from it, which JSON Schema can state", () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.string(),
      fc.integer(),
      fc.boolean(),
      fc.constant(null),
      fc.array(fc.constantFrom("a", "b")),
      fc.dictionary(fc.constantFrom("x", "y"), tie("value")),
    ),
  }));
  fc.assert(
    fc.property(fc.array(value, { minLength: 1 }), (peers) => {
      assert.ok(z.fromJSONSchema(z.toJSONSchema(shapeOf(peers[0], peers))).safeParse(peers[0]).success);
    }),
    { seed: 1 },
  );
  assert.ok(!shapeOf(["a"], [["a"], ["a", "b"], ["b"]]).safeParse(["c"]).success);
});

Deno.test("both rewrites cover every node of a workflow", async () => {
  const script = (request: any, draw: string) =>
    !request.format.schema
      ? fence(`${parentOf(request)} New.`)
      : draw.includes("practices")
      ? reviewer(request)
      : inventor(request, draw);
  for (const optimizer of [bestPractices(), syntheticRewrite({ examples: 1, rewrites: 1 })]) {
    const { run } = await rewriteRun(optimizer, script, { task: layered(toyTask, { hidden: 1 }) });
    assert.deepEqual(Object.values(run.best.prompts).map((prompt) => prompt.endsWith("New.")), [true, true]);
  }
});

Deno.test("a baseline that is cut short spends no iteration, and resumes to the same journal", async () => {
  const cases: [any, any][] = [[fewShot(), toy], [bootstrapFewShot(), toy], [bestPractices(), reviewer], [
    syntheticRewrite({ examples: 3, rewrites: 2 }),
    inventor,
  ]];
  for (const [optimizer, script] of cases) {
    using a = scratch(), b = scratch();
    const options = { optimizer, reflector: scripted(script) };
    await (await toyRun(a.path, options)).finish();
    const capped = await (await toyRun(b.path, { ...options, budget: { calls: 60 + 30 + 10 } })).finish();
    assert.deepEqual([capped.stopReason, capped.iterations], ["calls", 0]);
    await (await toyRun(b.path, options)).finish();
    assert.equal(journalOf(b.path), journalOf(a.path));
  }
  for (const optimizer of [bestPractices(), syntheticRewrite()]) {
    await assert.rejects(
      rewriteRun(optimizer, () => Promise.reject(new ModelError("outage", "No answer."))),
      /gave no reply/,
    );
  }
});
