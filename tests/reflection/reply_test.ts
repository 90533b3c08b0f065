import assert from "node:assert/strict";
import * as fc from "fast-check";
import { withoutReasoning } from "../../lib/models/reasoning.ts";
import { copiedSpans } from "../../lib/reflection/copies.ts";
import { balanced, failures, fit } from "../../lib/reflection/evidence.ts";
import { readRewrite } from "../../lib/reflection/reply.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { fence } from "../support/scripted.ts";

const read = (text: string) => readRewrite({ text: withoutReasoning(text), finish: "stop" });

Deno.test("the prompt is found in a reply, with reasoning and tags gone and inner fences kept", () => {
  const inner = 'Answer like this:\n```json\n{"a": 1}\n```\nNothing else.';
  const cases = [
    ["```plaintext\nBe brief.\n```", "Be brief."],
    [`Sure!\n${fence(inner)}\nHope that helps.`, inner],
    ["````\n" + inner + "\n````", inner],
    [`<think>${fence("draft")}</think>${fence("final")}`, "final"],
    [`Hm. ${fence("draft")}\n</think>\n${fence("final")}`, "final"],
    [fence("Never print </think> in an answer."), "Never print </think> in an answer."],
    [`Here it is, in a \`\`\` block:\n${fence("Be brief.")}\nI used \`\`\` as asked.`, "Be brief."],
    ["```Be brief.```", "Be brief."],
    ["```\nBe brief.```", "Be brief."],
    ["```text\r\nBe brief.\r\n```\r\n", "Be brief."],
    [`${"I studied the cases. ".repeat(20)}\nHere is the new instruction:\n${fence("Be brief.")}`, "Be brief."],
  ];
  for (const [reply, prompt] of cases) assert.deepEqual(read(reply), { prompt }, reply);
});

Deno.test("any fenced prompt comes back byte for byte", () => {
  const prompt = fc.array(fc.constantFrom("```", "```js", "\n", "word", " ", "`", "{x}")).map((parts) =>
    `Start ${parts.join("")} end.`
  );
  fc.assert(fc.property(prompt, (prompt) => assert.equal(read(`Sure:\n${fence(prompt)}\nDone.`).prompt, prompt)), {
    seed: 1,
  });
});

Deno.test("a reply with no usable block gives its cause", () => {
  assert.match(read("<think>so the").failure!, /empty/);
  assert.match(read("```\n```").failure!, /empty/);
  assert.match(read("Be brief.").failure!, /no fenced block/);
  assert.match(read("```\nBe brief.").failure!, /no fenced block/);
  assert.match(
    read(`${"Read the ticket with care. ".repeat(8)}Answer like so:\n${fence("Billing")}\nNo more.`).failure!,
    /only an example/,
  );
});

const batchOf = (scores: number[]) =>
  scores.map((score, i) => ({ example: { id: `${i}`, input: "x".repeat(1000) }, output: "o", feedback: "f", score }));

Deno.test("failures are cycled up to the size, and a part score is a failure", () => {
  const ids = (scores: number[]) => failures(batchOf(scores), 3, seeded(0)).map(({ example }) => example.id).join("");
  assert.equal(ids([1, 1]), "");
  assert.equal(ids([1, 0.9]), "111");
  assert.match(ids([0, 1, 0]), /^(020|202)$/);
  assert.equal(new Set(ids([0, 0, 0, 0])).size, 3);
});

Deno.test("a balanced group is 2:1 or 1:2 by a fair coin, and filled from the other kind without repeats", () => {
  const failed = (scores: number[], seed: number) => {
    const group = balanced(batchOf(scores), 3, seeded(seed));
    assert.equal(new Set(group).size, Math.min(3, scores.length));
    return group.filter(({ score }) => score === 0).length;
  };
  const counts = Array.from({ length: 1000 }, (_, seed) => failed([0, 0, 0, 1, 1, 1, 1, 1], seed));
  assert.deepEqual(new Set(counts), new Set([1, 2]));
  assert.ok(Math.abs(counts.filter((n) => n === 2).length - 500) < 50);
  for (let seed = 0; seed < 10; seed++) {
    assert.deepEqual([[0, 0, 0, 0], [1, 1, 1], [0, 1, 1, 1], [0, 0, 0, 1], [0, 1]].map((s) => failed(s, seed)), [
      3,
      0,
      1,
      2,
      1,
    ]);
  }
});

Deno.test("evidence is shortened first, and then successes go before failures", () => {
  const within = (size: number) =>
    fit(batchOf([1, 0, 1, 0]), (cases) => cases.reduce((sum, c) => sum + c.input.length, 0) <= size);
  assert.equal(within(4000).cut, undefined);
  assert.match(within(3000).cut!, /^Texts were shortened to \d+ characters.$/);
  assert.deepEqual(within(900).cases.map(({ id }) => id), ["1", "3"]);
  assert.match(within(0).cut!, /Left out: example 2, 0, 3/);
});

Deno.test("a copied span is found with its source, unless the parent had it", () => {
  const examples = [{ id: "a", input: "Hello, my parcel has not come in three weeks!" }, {
    id: "b",
    input: "So very sad",
  }, { id: "c", input: "my parcel is lost for good now" }];
  const prompt = 'If "My parcel has not come in THREE weeks", say Shipping. "so very sad": grief.';
  assert.deepEqual(copiedSpans(prompt, examples), [{ example: "a", text: "My parcel has not come in THREE weeks" }, {
    example: "b",
    text: "so very sad",
  }]);
  assert.deepEqual(copiedSpans(prompt, examples, prompt), []);
});
