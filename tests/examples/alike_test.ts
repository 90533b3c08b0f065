import assert from "node:assert/strict";
import * as fc from "fast-check";
import { split } from "reflectory";
import { nearDuplicates, overlapOf } from "../../lib/examples/alike.ts";
import { clusters, SPLITS } from "../../lib/examples/example.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { families, familyOf } from "../support/families.ts";
import { toyExamples } from "../support/scripted.ts";

const examplesOf = (inputs: string[]) => inputs.map((input, i) => ({ id: `${i}`, input, target: "x" }));

Deno.test("a greeting, a slip or a resending makes a near-duplicate, and nothing else is joined to it", () => {
  const examples = families(100, 4);
  const groups = clusters(examples, nearDuplicates(examples));
  assert.deepEqual(groups.map((group) => [group.length, new Set(group.map(familyOf)).size]), Array(100).fill([4, 1]));
  const chinese = [
    "我的包裹三天前就应该到了，可是现在还没有收到",
    "你好，我的包裹三天前就应该到了，可是现在还没有收到",
    "请帮我重置账户的密码",
  ];
  assert.deepEqual(nearDuplicates(examplesOf(chinese)), [[0, 1]]);
});

Deno.test("rows that only share a template are not alike", () => {
  const random = seeded("templates"), pick = (name: string, n: number) => `${name}${Math.floor(n * random())}`;
  const boilerplate = Array.from({ length: 80 }, (_, i) => `clause${i}`).join(" ");
  const templates = [
    (i: number) => `payment ${i}`,
    (i: number) => `${boilerplate} My order ${1000 + i} has not come. ${boilerplate}`,
    (i: number) => `${pick("Opening", 5)} ticket ${i} about kw${i % 41}`,
    (i: number) => `What is ${i} plus ${pick("", 100)}?`,
    (i: number) => `Book a table in ${pick("city", 40)} on ${pick("day", 7)} under the name guest${i}, please.`,
  ];
  for (const n of [30, 400]) {
    for (const fill of templates) {
      assert.deepEqual(nearDuplicates(examplesOf(Array.from({ length: n }, (_, i) => fill(i)))), [], fill(0));
    }
    assert.deepEqual(nearDuplicates(toyExamples(n)), []);
  }
});

Deno.test("with nearDuplicates a split uses the same examples, and no family is on two sides", () => {
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 2, max: 4 }), (seed, size) => {
      const examples = families(50, size, seed), options = { sizes: [25, 25, 30], seed } as const;
      const [plain, kept] = [split(examples, options), split(examples, { ...options, nearDuplicates: true })];
      const [before, after] = [plain, kept].map((data) =>
        SPLITS.flatMap((name) => data[name].map(({ id }) => id)).sort()
      );
      assert.deepEqual(after, before);
      assert.ok(overlapOf(plain).leaked.size > 0);
      assert.equal(overlapOf(kept).leaked.size, 0);
    }),
    { seed: 1, numRuns: 20 },
  );
});

Deno.test("examples that name their split stay there, and a set with no near-duplicate splits as ever", () => {
  const marked = families(9, 3).map((example, i) => ({ ...example, split: SPLITS[i % 3] }));
  for (const examples of [marked, toyExamples()]) {
    assert.deepEqual(split(examples, { nearDuplicates: true }), split(examples));
  }
});
