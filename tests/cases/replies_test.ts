import assert from "node:assert/strict";
import {
  evaluate,
  exactMatch,
  judge,
  labelSet,
  mathEquivalence,
  type Metric,
  multipleChoice,
  squadForm,
  tokenF1,
} from "reflectory";
import { replying } from "../support/scripted.ts";

const scoreOf = async (metric: Metric, reply: string, target: unknown) =>
  (await metric.score(reply, { id: "1", input: "", target })).score;

async function check(metric: Metric, cases: [reply: string, target: unknown, score: number][]) {
  for (const [reply, target, score] of cases) {
    assert.equal(await scoreOf(metric, reply, target), score, `${reply} for ${target}`);
  }
}

const REASONED = [
  "<thought>hm</thought>billing",
  "<|channel|>analysis<|message|>hm<|end|><|start|>assistant<|channel|>final<|message|>billing",
  "<|channel|>final<|message|>billing<|return|>",
  "<thinking>\nshipping?\n</thinking>\n\nbilling",
  "<reasoning>a</reasoning><think>b</think>billing",
  "hm</thought>billing",
  "analysisIt is about money.assistantfinalbilling",
  "[THINK]hm[/THINK]billing",
  "◁think▷hm◁/think▷billing",
  "<seed:think>hm</seed:think>billing",
  "<|begin_of_thought|>hm<|end_of_thought|><|begin_of_solution|>billing<|end_of_solution|>",
];

Deno.test("marked reasoning is no part of a reply, under any metric and from any model", async () => {
  const examples = [{ id: "1", input: "x", target: "billing" }], own = (output: string) => output === "billing";
  for (const reply of REASONED) {
    for (const metric of [exactMatch(), tokenF1(), labelSet()]) await check(metric, [[reply, "billing", 1]]);
    assert.equal(
      (await evaluate({ task: { prompt: "Route.", metric: own }, examples, model: replying(reply) })).score,
      1,
      reply,
    );
  }
  await check(exactMatch(), [["<thought>billing", "billing", 0], ["Use a <thought> tag", "use a <thought> tag", 1]]);
});

Deno.test("a tag that the task asks for reaches the user's metric, and a built-in one still reads past it", async () => {
  const reply = "<reasoning>It is about money.</reasoning>billing", asking = "Explain in <reasoning> tags first.";
  const examples = [{ id: "1", input: "x", target: "billing" }], model = replying(reply);
  for (const layout of [{ prompt: asking }, { prompt: "Route.", template: `{input} ${asking}` }]) {
    for (const metric of [(output: string) => output === reply, exactMatch()]) {
      assert.equal((await evaluate({ task: { ...layout, metric }, examples, model })).score, 1);
    }
  }
});

Deno.test("exact match forgives Unicode's marks and a number's spelling, and keeps every symbol", async () => {
  await check(exactMatch(), [
    ["正面。", "正面", 1],
    ["「正面」", "正面", 1],
    ["« oui »", "oui", 1],
    ["हाँ।", "हाँ", 1],
    ["ＡＢＣ", "abc", 1],
    ["_billing_", "billing", 1],
    ["```\nbilling\n```", "billing", 1],
    ["```text\nbilling\n```", "billing", 1],
    ['**"billing."**', "billing", 1],
    ["bil\u200Bling", "billing", 1],
    ["l’été", "l'été", 1],
    ["1,000", "1000", 1],
    ["−5", "-5", 1],
    ["1", "1.0", 1],
    ["0", "0.0", 1],
    [".50", "0.5", 1],
    ["٤٢", "42", 1],
    ["100", 100, 1],
    ["10", "1.0", 0],
    ["10", "100", 0],
    ["5", "-5", 0],
    ["7", "007", 0],
    ["1,00", "100", 0],
    ["12345678901234567891", "12345678901234567890", 0],
    ["A", "A*", 0],
    ["A*", "A", 0],
    ["**A***", "A*", 1],
    ["27", '27"', 0],
    ["init", "__init__", 0],
    ["`__init__`", "__init__", 1],
    ["x2", "x²", 0],
  ]);
});

Deno.test("a target that spells JSON is compared as JSON", async () => {
  await check(exactMatch(), [
    ['```json\n{"urgent":false,"team":"a"}\n```', '{"team": "a", "urgent": false}', 1],
    ['{"team":"a","urgent":true}', '{"team": "a", "urgent": false}', 0],
    ["billing", '["billing", "payments"]', 1],
    ["[1,2]", "[1, 2]", 1],
    ["1", "[1, 2]", 0],
    ['["a","b"]', ["a", "b"], 1],
  ]);
});

Deno.test("token F1 tells numbers and symbols apart, and reads scripts without spaces", async () => {
  await check(tokenF1(), [
    ["北京市", "北京", 0.8],
    ["10", "1.0", 0],
    ["5", "-5", 0],
    ["C#", "C++", 0],
    ["the", "A", 0],
    ["1,000 km", "1000 km", 1],
    ["« Paris »！", "paris", 1],
    ["the U.S.", "US", 1],
    ["1990–1995", "1990-1995", 1],
    ["東京タワー", "大阪", 0],
  ]);
  await check(tokenF1({ normalize: squadForm }), [["10", "1.0", 1], ["5", "-5", 1], ["C#", "C++", 1], [
    "北京市",
    "北京",
    0,
  ]]);
});

Deno.test("labels are parted by any script's commas", async () => {
  const both = ["延误", "损坏"];
  await check(labelSet(), [
    ["延误，损坏", both, 1],
    ["延误、损坏。", both, 1],
    ["延误；损坏", "损坏，延误", 1],
    ['"joy, fear"', "fear|joy", 1],
    ["**joy**, **fear**", "fear|joy", 1],
    ['["a, b", "c"]', ["c", "a, b"], 1],
    ["A", "A*", 0],
  ]);
});

Deno.test("a choice is found in JSON, in LaTeX and after another language's word for it", async () => {
  const replies = [
    '{"answer": "B"}',
    '```json\n{"why": "A is wrong", "answer": "B"}\n```',
    "The answer is \\(B\\).",
    "答案：B",
    "选B",
    "<answer>B</answer>",
    "{'answer': 'B'}",
    "答案是B。",
    "Réponse : B",
    "（Ｂ）",
    "`B`",
    "$\\mathbf{B}$",
  ];
  await check(
    multipleChoice(),
    replies.flatMap((reply): [string, string, number][] => [[reply, "B", 1], [reply, "A", 0]]),
  );
});

Deno.test("math reads a typographic minus, the value that is stated, and a worked target", async () => {
  const worked = "Sam ends with 2+3=<<2+3=5>>5 pens.\n#### 5";
  await check(mathEquivalence(), [
    ["So the temperature falls to −5.", "5", 0],
    ["So the temperature falls to −5.", "-5", 1],
    ["-5", "−5", 1],
    ["The answer is 72 clips over 2 months.", "72", 1],
    ["The answer is 72 clips over 2 months.", "2", 0],
    ["The answer is $72 for all 3 days.", "72", 1],
    ["The answer is 3 apples plus 4 pears = 7.", "7", 1],
    ["答案：72", "72", 1],
    ["所以一共有72个。", "72", 1],
    ['{"answer": "72"}', "72", 1],
    ["5", worked, 1],
    ["3", worked, 0],
    ["1200", "So.\n#### 1,200", 1],
  ]);
});

Deno.test("a judge's grade is read through invisible and wide characters", async () => {
  const examples = [{ id: "1", input: "x" }];
  for (
    const [grade, score] of [["Grade:\u200B CORRECT", 1], ["Grade: IN\u200BCORRECT", 0], ["Grade：CORRECT", 1]] as const
  ) {
    const task = { prompt: "Answer.", metric: judge() };
    assert.equal((await evaluate({ task, examples, model: replying("a"), reflector: replying(grade) })).score, score);
  }
});
