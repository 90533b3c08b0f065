// Not quick: it reads a whole benchmark.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { copyTable, exactMatch, loadBenchmark, loadStudy, openStudy, repeatTable, zeroShot } from "reflectory";
import { findData, findPapers } from "../support/data.ts";
import { replying, scratch } from "../support/scripted.ts";

const rows = (table: any, ...columns: string[]) => table.objects().map((row: any) => columns.map((name) => row[name]));

const data = {
  train: [
    { id: "a", input: "Hello, the courier left my new bike out in the rain all night.", target: "Shipping" },
    { id: "b", input: "Brakes squeal badly", target: "Book a visit to the nearest workshop today" },
    { id: "c", input: "Help me", target: "Sales" },
  ],
  calibration: [{ id: "d", input: "我的电池充不进电，请问应该怎么办", target: "Repairs" }],
  test: [{ id: "e", input: "Where can I find last year's invoice?", target: "Software" }],
};

Deno.test("copies are found whatever their case, punctuation and script, each with its source", () => {
  const prompt = `Help me sort these. "THE COURIER left my new bike... out" is Shipping.
- brakes squeal badly: book a visit to the nearest workshop
- 我的电池充不进电，请问应该怎么办
- Left my new bike out, or where can I find last year's invoice`;
  assert.deepEqual(
    rows(copyTable(prompt, { examples: data }), "sentence", "text", "example", "split", "part", "whole"),
    [
      [2, "THE COURIER left my new bike... out", "a", "train", "input", false],
      [3, "brakes squeal badly", "b", "train", "input", true],
      [3, "book a visit to the nearest workshop", "b", "train", "target", false],
      [4, "我的电池充不进电，请问应该怎么办", "d", "calibration", "input", true],
      [5, "where can I find last year's invoice", "e", "test", "input", true],
    ],
  );
  assert.ok(copyTable("Nothing of theirs.", { examples: data }).columnNames().includes("source"));
  assert.throws(() => copyTable("A prompt."), /needs examples/);
});

Deno.test("a span is found if and only if it has six words of a longer example", () => {
  const words = Array.from({ length: 14 }, (_, i) => `w${i}`), examples = [{ id: "long", input: words.join(" ") }];
  fc.assert(
    fc.property(fc.nat(13), fc.integer({ min: 1, max: 14 }), fc.constantFrom(" ", ", ", "\n"), (from, length, gap) => {
      const taken = words.slice(from, from + length), text = taken.join(gap).toUpperCase();
      const found = rows(copyTable(`Mind ${text} always.`, { examples }), "text", "words");
      assert.deepEqual(found, taken.length >= 6 ? [[text, taken.length]] : []);
    }),
    { seed: 0 },
  );
});

Deno.test("a saved study still says what was copied and from where, without the words", async () => {
  using folder = scratch();
  const task = { prompt: "If the courier left my new bike out, say Shipping.", metric: exactMatch() };
  const options = { tasks: { tickets: { task, data } }, optimizers: [zeroShot()], model: replying("Sales") };
  const study = await (await openStudy(`${folder.path}/whole`, options)).finish();
  await study.save(`${folder.path}/saved`);
  const both = [study, await loadStudy(`${folder.path}/saved`)].map(({ runs: [{ run }] }) => copyTable(run));
  assert.deepEqual(both.map((table) => rows(table, "text", "words", "example", "inSeed")), [
    [["the courier left my new bike out", 7, "a", true]],
    [["[7 words of example a]", 7, "a", true]],
  ]);
});

Deno.test("a sentence said again is found, and rules that only share a form are not", () => {
  const prompt = `Check every step of the sum before you answer.
- If it is about a refund, answer Sales.
- If it is about a battery, answer Shipping.
- If it is about a theft, answer Billing.
Output:
Before you answer, always check every step of the sum.
Output:
If it is about a theft, answer Billing.`;
  assert.deepEqual(rows(repeatTable(prompt), "sentence", "repeats"), [[6, 1], [8, 4]]);
  assert.deepEqual(rows(repeatTable(prompt, { similarity: 1 }), "sentence", "similarity"), [[8, 1]]);
  assert.throws(() => repeatTable(prompt, { similarity: 70 }), /'similarity' must be/);
});

const papers = findPapers();
const from = findData();
const ignore = !papers || !from;

Deno.test("FLARE's printed prompts copy comments, and GTBP's repeat themselves", { ignore }, async () => {
  const [flare, gtbp] = ["flare.txt", "gtbp.txt"].map((name) => Deno.readTextFileSync(join(papers!, name)));
  const { examples } = await loadBenchmark("goemotions", { from });
  const copies = [...flare.matchAll(/^Optimized Prompt:$([^]*?)^\(Full optimized/gm)]
    .map(([, prompt]) => copyTable(prompt, { examples }).filter((d: any) => d.whole).array("split") as string[]);
  const counts = copies.map((splits) =>
    ["train", "calibration", "test"].map((name) => splits.filter((split) => split === name).length)
  );
  assert.deepEqual(counts, [[3, 9, 0], [3, 0, 0], [2, 3, 0]]);
  const listings = gtbp.split(/^Listing\s\d:.*/m).slice(1);
  assert.deepEqual(listings.map((prompt) => repeatTable(prompt).numRows()), [0, 0, 0, 0, 0, 13, 6, 24]);
});
