import assert from "node:assert/strict";
import * as fc from "fast-check";
import { evaluate, exactMatch, judge, labelSet, type Metric, multipleChoice, squadForm, tokenF1 } from "reflectory";
import { readGrade } from "../../lib/metrics/judge.ts";
import { scripted } from "../support/scripted.ts";
import reference from "../fixtures/reference.json" with { type: "json" };

const grade = async (metric: Metric, output: string, target: unknown) =>
  await metric.score(output, { id: "1", input: "q", target });

async function check(metric: Metric, cases: [string, unknown, number][]) {
  for (const [output, target, score] of cases) assert.equal((await grade(metric, output, target)).score, score, output);
}

Deno.test("exact match forgives form, and nothing else", async () => {
  await check(exactMatch(), [
    [' **"Billing".**\n', "billing", 1],
    ["b", ["a", "b"], 1],
    ['```json\n{"b":2,"a":1}\n```', { a: 1, b: 2 }, 1],
    ["-5", "5", 0],
    [".5", "5", 0],
    ["C", "C++", 0],
    ["7", "007", 0],
    ["{", { a: 1 }, 0],
  ]);
  await check(exactMatch({ extract: (text) => text.split("\n").at(-1)! }), [["Well.\nyes", "yes", 1]]);
  assert.match((await grade(exactMatch(), "It is Sales", "Sales")).feedback!, /"Sales".*nothing else/);
  await assert.rejects(grade(exactMatch(), "a", undefined), /has no target/);
});

Deno.test("token F1 counts shared words as SQuAD does", async () => {
  for (const metric of [tokenF1(), tokenF1({ normalize: squadForm })]) {
    await check(metric, [["The X-ray!", "xray", 1], ["b b c", "b d", 0.4], ["c", ["x", "c d"], 2 / 3], ["", "x", 0]]);
  }
  await check(tokenF1({ normalize: squadForm }), [["the", "", 1]]);
  assert.match((await grade(tokenF1(), "red car", "blue car")).feedback!, /Missing words: "blue".*Extra words: "red"/);
  const text = fc.array(fc.constantFrom("x", "y", "z", "the")).map((words) => words.join(" "));
  await fc.assert(
    fc.asyncProperty(text, text, async (a, b) => {
      assert.equal((await grade(tokenF1(), a, b)).score, (await grade(tokenF1(), b, a)).score);
    }),
    { seed: 1 },
  );
});

Deno.test("multiple choice finds the option that was chosen, and gives nothing for a hedge", async () => {
  const right = [
    "B",
    "(b)",
    "B. Paris",
    "A good one. The answer is (B).",
    "Answer: A\nNo wait. **Answer: B**",
    "\\boxed{\\text{B}}",
    "I pick (B) here",
    "So:\n\nB",
  ];
  const wrong = ["A", "Answer: B or C", "(A) no (B) maybe", "Both are wrong", "Bob", "A) x\nB) y", ""];
  await check(multipleChoice(), [...right.map((r) => [r, "B", 1]), ...wrong.map((r) => [r, "B", 0])] as never);
  await check(multipleChoice(), [["The answer is A cat", "A", 0], ["The answer is A because", "A", 1], [
    "A cat sat.",
    "A",
    0,
  ]]);
  await assert.rejects(grade(multipleChoice(), "A", "Paris"), /one of the letters/);
});

Deno.test("micro-F1 pools counts, as scikit-learn does", async () => {
  const { gold, given, score } = reference.microF1, metric = labelSet();
  const scores = await Promise.all(gold.map((target, i) => grade(metric, given[i].join(", "), target)));
  assert.ok(Math.abs(metric.aggregate!(scores) - score) < 1e-12);
  await check(metric, [['["Joy", "fear"]', "fear; joy", 1], ["- joy\n- joy", ["joy"], 1]]);
  assert.match((await grade(metric, "joy, love", "joy, fear")).feedback!, /Missed: "fear".*not be there: "love"/);
});

Deno.test("a judge's grade is read by whole words", () => {
  const cases: [string, boolean?][] = [
    ["GRID: C"],
    ["Grade: I think so"],
    ["Upgrade: correct"],
    ["Grade: Correctness is unclear"],
    ["Grade: C. No need to downgrade: it is fine", true],
    ["Not correct.\n**Grade:** INCORRECT", false],
    ["Grade: incorrect. On reflection, Grade: CORRECT", true],
  ];
  for (const [reply, expected] of cases) assert.equal(readGrade(reply), expected, reply);
});

Deno.test("an unreadable grade is asked for again, and then the example is unscored", async () => {
  const grader = scripted(({ messages }) =>
    messages.length > 1 && messages[0].content.includes("slow") ? "Fine. Grade: CORRECT" : "GRID: C"
  );
  const examples = [{ id: "1", input: "slow" }, { id: "2", input: "hopeless" }];
  const result = await evaluate({
    task: { prompt: "p", metric: judge({ model: grader }) },
    examples,
    model: scripted(() => "a"),
  });
  assert.deepEqual([result.score, result.n, result.outcomes[1].kind, result.spent.calls], [1, 1, "unscored", 6]);
});

Deno.test("a metric that is an instance of a class keeps its own aggregate", async () => {
  class Worst {
    name = "worst";
    #most = 1;
    score(output: string) {
      return { score: output === "yes" ? this.#most : 0 };
    }
    aggregate(scores: readonly { score: number }[]) {
      return Math.min(this.#most, ...scores.map(({ score }) => score));
    }
  }
  const examples = ["yes", "yes", "no"].map((input, i) => ({ id: `${i}`, input }));
  const model = scripted((request) => request.messages[1].content);
  assert.equal((await evaluate({ task: { prompt: "Echo.", metric: new Worst() }, examples, model })).score, 0);
});
