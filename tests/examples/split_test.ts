import assert from "node:assert/strict";
import * as fc from "fast-check";
import { type Example, readExamples, split, type Splits } from "reflectory";
import { checkSplits } from "../../lib/examples/split.ts";
import { toyExamples } from "../support/scripted.ts";

const sizes = (data: Splits) => Object.values(data).map((part) => part.length);

Deno.test("the sizes are 100/150/150, or thirds of a smaller set, or as given", () => {
  assert.deepEqual(sizes(split(toyExamples(1000))), [100, 150, 150]);
  assert.deepEqual(sizes(split(toyExamples(294))), [98, 98, 98]);
  assert.deepEqual(sizes(split(toyExamples(4))), [1, 1, 2]);
  assert.deepEqual(sizes(split(toyExamples(50), { sizes: [5, 7, 9] })), [5, 7, 9]);
  assert.throws(() => split(toyExamples(50), { sizes: [20, 20, 20] }), /needs 60 examples, and there are 50/);
  assert.throws(() => split(toyExamples(2)), /none is left/);
});

Deno.test("the seed decides the split, and 0 is a seed", () => {
  assert.deepEqual(split(toyExamples(), { seed: 0 }), split(toyExamples()));
  assert.notDeepEqual(split(toyExamples(), { seed: 1 }), split(toyExamples()));
});

Deno.test("no input or group is on two sides, and no example is lost", () => {
  const row = fc.record({ text: fc.nat(200), loud: fc.boolean(), group: fc.option(fc.nat(100), { freq: 2 }) });
  fc.assert(
    fc.property(fc.array(row, { minLength: 30, maxLength: 90 }), fc.nat(), (rows, seed) => {
      const examples = rows.map(({ text, loud, group }, i) => ({
        id: `${i}`,
        input: loud ? ` TEXT  ${text}` : `text ${text}`,
        group: group?.toString(),
      }));
      const parts = Object.values(split(examples, { seed })).map((part) => part.map(({ id }) => rows[Number(id)]));
      assert.equal(new Set(parts.flat()).size, rows.length);
      for (const { text, group } of rows) {
        assert.equal(
          parts.filter((part) => part.some((r) => r.text === text || (group !== null && r.group === group))).length,
          1,
        );
      }
    }),
    { seed: 1 },
  );
});

Deno.test("marked examples go where they say", () => {
  const marked = (names: Example["split"][]) =>
    toyExamples(60).map((e, i) => ({ ...e, split: names[i % names.length] }));
  const data = split(marked(["train", "train", "calibration", "test"]));
  assert.deepEqual(sizes(data), [30, 15, 15]);
  for (const [name, part] of Object.entries(data)) assert.ok(part.every((e) => e.split === name));
  const borrowed = split(marked(["train", "train", "test"]));
  assert.deepEqual(sizes(borrowed), [20, 20, 20]);
  assert.ok(borrowed.test.every((e) => e.split === "test"));
  assert.throws(() => split([...marked(["train"]), { ...marked(["test"])[0], id: "x" }]), /marked train and test/);
});

Deno.test("a user's own splits may number alike, but not overlap", () => {
  const part = (input: string) => [{ id: "0", input }];
  assert.deepEqual(sizes(checkSplits({ train: part("a"), calibration: part("b"), test: part("c") })), [1, 1, 1]);
  assert.throws(
    () => checkSplits({ train: part("a"), calibration: part("b"), test: part("A") }),
    /both train and test/,
  );
  assert.throws(
    () => checkSplits({ train: [...part("a"), ...part("b")], calibration: part("c"), test: part("d") }),
    /id 0/,
  );
});

Deno.test("the bundled tickets split as marked, and no fixed turn is among them", async () => {
  const base = `${import.meta.dirname}/../../data/examples/tickets`;
  const examples = await readExamples(`${base}.csv`, { input: "text", target: "team", split: "split" });
  const { turns, labels } = JSON.parse(Deno.readTextFileSync(`${base}.task.json`));
  assert.deepEqual(sizes(checkSplits(split(examples))), [100, 100, 100]);
  assert.deepEqual(new Set(examples.map((e) => e.target)), new Set(labels));
  assert.equal(new Set([...examples, ...turns].map((e) => e.input)).size, 305);
});
