// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { compare, defineModel, exactMatch, judge, ModelError, program } from "reflectory";
import { comparisonMarkdown, comparisonView } from "../../lib/display/comparison.ts";
import { tangoInterval } from "../../lib/statistics/intervals.ts";
import { askWith } from "../program/apps.ts";
import { replying, scratch, scripted, serve } from "../support/scripted.ts";
import { topicModel, topicRun, topicTask } from "../support/topics.ts";

const examples = Array.from({ length: 200 }, (_, i) => ({ id: `${i}`, input: `${i}`, target: "yes" }));
const task = { metric: exactMatch() };

/** A model that is wrong on the rows from the first number of its prompt up to the second. */
const byPrompt = (name: string, price?: object) =>
  defineModel({
    name,
    price: price as any,
    send({ messages: [system, user] }) {
      const [from, to] = system.content!.split(" ").map(Number), row = Number(user.content);
      return { text: row >= from && row < to ? "no" : "yes", usage: { input: 100, output: 10 } };
    },
  });

Deno.test("the finding follows the interval and the margin", async () => {
  const cases: [string, number | undefined, string, number, number][] = [
    ["0 10", undefined, "better", 30, 0],
    ["0 70", undefined, "worse", 0, 30],
    ["3 43", undefined, "not enough evidence", 3, 3],
    ["3 43", 0.05, "no worse", 3, 3],
    ["3 43", 0.01, "not enough evidence", 3, 3],
    ["0 48", 0.05, "worse", 0, 8],
    ["0 48", 0.1, "no worse", 0, 8],
  ];
  for (const [prompt, margin, finding, fixed, broken] of cases) {
    const result = await compare({
      task,
      examples,
      model: byPrompt("m"),
      a: { prompt: "0 40" },
      b: { prompt },
      margin,
    });
    const { low, high } = tangoInterval(fixed, broken, 200, 0.95);
    assert.partialDeepStrictEqual(result, { finding, low, high, n: 200 });
    assert.deepEqual(result.changed.map(({ b }) => b.score), [...Array(broken).fill(0), ...Array(fixed).fill(1)]);
  }
});

Deno.test("two models each have their cost, also from the cache, and one judge grades both", async () => {
  using folder = scratch();
  const big = byPrompt("big", { input: 10, output: 50 }), small = byPrompt("small", { input: 1, output: 2 });
  const options = {
    task: { ...task, prompt: "0 5" },
    examples,
    a: { model: big },
    b: { model: small },
    cache: `${folder.path}/c`,
  };
  for (const calls of [400, 0]) {
    const { a, b, spent, sentence } = await compare({ ...options, margin: 0.02 });
    assert.deepEqual([a, b].map((side) => side.dollarsPerThousand!.toFixed(6)), ["1.500000", "0.120000"]);
    assert.deepEqual([a.tokensPerThousand, spent.calls], [110_000, calls]);
    assert.match(sentence, /^No worse, by a margin of 2 points: small scores 97.5% and big 97.5%/);
  }
  const first = { ...replying("Grade: CORRECT"), name: "first" };
  const { notices } = await compare({
    task: { prompt: "0 5", metric: judge() },
    examples,
    a: { model: first },
    b: { model: small },
  });
  assert.match(notices.join(), /grades its own replies/);
  assert.equal(first.requests.filter(({ messages }) => /<reply>\n(yes|no)/.test(messages[0].content)).length, 200);
});

Deno.test("an outage gives no verdict, and a few lost rows cannot make a side worse", async () => {
  const losing = (rows: number) =>
    scripted(({ messages }) =>
      Number(messages[1].content) < rows ? Promise.reject(new ModelError("rejected", "Gone")) : "yes"
    );
  const run = (rows: number) =>
    compare({
      task: { ...task, prompt: "0 0" },
      examples,
      a: { model: byPrompt("m") },
      b: { model: losing(rows) },
      margin: 0.05,
    });
  assert.partialDeepStrictEqual(await run(30), { finding: "no verdict", unscored: 30, low: null });
  const few = await run(19);
  assert.deepEqual([few.finding, /19 examples could not be scored.*Gone/.test(few.notices[0])], [
    "not enough evidence",
    true,
  ]);
});

Deno.test("a run's best prompts are compared with their turns, and rows that they show are noticed", async () => {
  using folder = scratch();
  const run = await (await topicRun(folder.path, { task: { demonstrations: "turns" } })).finish();
  const options = { task: topicTask, model: topicModel(), b: { prompt: run.best.prompts } };
  assert.partialDeepStrictEqual(await compare({ ...options, examples: run.data.test }), {
    finding: "better",
    b: { score: 1 },
  });
  assert.match((await compare({ ...options, examples: run.data.train })).notices.join(), /B quotes \d+ examples/);
  const alike = ["bell", "lock"].map((id) => ({ id, input: `How long is the warranty on my ${id}?`, target: "red" }));
  const b = { prompt: "Such as: How long is the warranty on my pump?" };
  assert.deepEqual((await compare({ task: topicTask, model: scripted(() => "red"), examples: alike, b })).notices, []);
  await assert.rejects(compare({ ...options, examples, b: {} }), /two sides are the same/);
  await assert.rejects(compare({ ...options, examples, margin: 2 }), /such as 0.02/);
});

Deno.test("a program is moved to another model only if it uses the one that it is given", async () => {
  await using server = serve(({ model }) => model === "big" ? "yes" : "no");
  const taskOf = (own?: string) =>
    program({
      ...task,
      prompts: { p: "Answer." },
      run: (input, { prompts, fetch, model }) => askWith(server.url, fetch, prompts.p, input, own ?? model),
    });
  const [a, b] = [["big", 10], ["small", 1]].map(([model, input]) => ({
    model: server.model({ model, price: { input, output: 0 } }),
  }));
  const options = { examples: examples.slice(0, 20), a, b };
  const result = await compare({ ...options, task: taskOf() });
  assert.deepEqual([result.finding, result.b.models, result.b.dollarsPerThousand!.toFixed(4)], [
    "worse",
    ["small"],
    "0.0200",
  ]);
  await assert.rejects(compare({ ...options, task: taskOf("big") }), /called big, and never small/);
});

Deno.test("text from rows and models stays text in Markdown and HTML", async () => {
  const hostile = "<img src=x> a|b \\| `` @all\n# [l](http://x)";
  const rows = [0, 1].map((i) => ({ id: `|${i}`, input: `${hostile} ${i}`, target: "yes" }));
  const b = { model: { ...replying(hostile), identity: {}, name: "<b>|" } };
  const result = await compare({ task: { ...task, prompt: "0 0" }, examples: rows, a: { model: byPrompt("m") }, b });
  assert.doesNotMatch(comparisonView(result).html.markup, /<img src=x|<b>\|/);
  const lines = comparisonMarkdown(result).split("\n");
  for (const line of lines.filter((line) => line.startsWith("|"))) {
    assert.equal(line.replace(/\\./g, "").split("|").length, 7, line);
  }
  const outsideCode = lines.map((line) => line.replace(/(`+) .*? \1(?!`)/g, "").replace(/\\./g, "")).slice(1).join(
    "\n",
  );
  assert.doesNotMatch(outsideCode, /[<@[#`]/);
});
