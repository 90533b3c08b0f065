import assert from "node:assert/strict";
import * as fc from "fast-check";
import { bm25 } from "../../lib/retrieval/bm25.ts";

const order = (hits: { index: number }[]) => hits.map(({ index }) => index);

Deno.test("a score is the one worked out by hand", () => {
  // One text of three has the word, twice in 4 words against a mean of 2.
  const [{ index, score }, ...rest] = bm25(["oats", "Rye, dark rye bread", "wheat"]).search("RYE?", 3);
  assert.deepEqual([index, rest], [1, []]);
  assert.ok(Math.abs(score - Math.log(1 + 2.5 / 1.5) * 2 * 2.2 / (2 + 1.2 * (0.25 + 0.75 * 2))) < 1e-12);
});

Deno.test("ranking a few texts uses the whole corpus to tell which words are rare", () => {
  const two = ["mill", "río"];
  assert.deepEqual(order(bm25([...two, "mill", "mill"]).rank("mill río", [0, 1])), [1, 0]);
  assert.deepEqual(order(bm25([...two, "río", "río"]).rank("mill río", [0, 1])), [0, 1]);
});

Deno.test("length counts against a text only as far as b says", () => {
  const texts = ["rye and many other words", "rye"];
  assert.deepEqual(order(bm25(texts).search("rye", 2)), [1, 0]);
  assert.deepEqual(order(bm25(texts, { b: 0 }).search("rye", 2)), [0, 1]);
});

Deno.test("a search is the head of the full ranking, less the texts that share no word", () => {
  const text = fc.array(fc.constantFrom("a", "b", "c", "d", "?"), { maxLength: 6 }).map((words) => words.join(" "));
  const property = fc.property(fc.array(text), text, fc.integer({ min: 1, max: 6 }), (texts, query, count) => {
    const index = bm25(texts), all = index.rank(query, [...texts.keys()]);
    assert.deepEqual(index.search(query, count), all.filter(({ score }) => score > 0).slice(0, count));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

Deno.test("bad settings are refused by name", () => {
  assert.throws(() => bm25([], { k1: -1 }), /'k1'.*received -1/);
  assert.throws(() => bm25([], { b: NaN }), /'b'.*received NaN/);
  assert.throws(() => bm25(["a"]).search("a", 0), /'count'.*received 0/);
  assert.throws(() => bm25(["a"]).rank("a", [1]), /none at 1/);
});
