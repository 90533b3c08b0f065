import assert from "node:assert/strict";
import * as fc from "fast-check";
import { rankMatch, wasserstein } from "../../lib/metrics/distribution.ts";
import type { Metric, Score } from "../../lib/metrics/metric.ts";

const graded = (reply: string, target: unknown, metric: Metric = wasserstein()) =>
  metric.score(reply, { id: "1", input: "?", target }) as Score;
const near = (a: number | undefined, b: number) => assert.ok(Math.abs(a! - b) < 1e-12, `${a} is not ${b}`);
const shares = [0.2, 0.3, 0.5];

Deno.test("the distance follows the ordinals, and leaves out a negative one", () => {
  for (const [ordinal, distance] of [[undefined, 0.4], [[1, 2, 1.5], 0.2], [[1, 2, -1], 4 / 15]] as const) {
    const { score, display } = graded("[0.6, 0.3, 0.1]", { shares, ordinal });
    near(display, distance);
    near(score, 1 - distance);
  }
  const unscaled = graded("[0.6, 0.3, 0.1]", shares, wasserstein({ scaled: false }));
  near(unscaled.display, 0.8);
  near(unscaled.score, 0.6);
});

Deno.test("the last list counts, in fractions or percentages, and feedback names the worst option", () => {
  assert.equal(graded("Not [1, 0, 0] but\n[20%, 30 %, 50%] [as asked]", shares).feedback, "Right.");
  assert.match(graded("[.3, .5, .2]", shares).feedback!, /\[0\.20, 0\.30, 0\.50\]\. Option 3 .* too little/);
});

Deno.test("a reply with no usable list is as far off as can be", () => {
  for (const reply of ["", "Mostly C", "[0.5, 0.5]", "[0, 0, 0]", "[1, -1, 1]", "[1, , 1]", "[1e999, 1, 1]"]) {
    const { score, display, feedback } = graded(reply, shares);
    assert.deepEqual([score, display], [0, 1], reply);
    assert.match(feedback!, /a list of 3 shares/);
  }
  assert.match(graded("[0, 0, 1]", { shares, ordinal: [1, 2, -1] }).feedback!, /no share to any option on the scale/);
});

Deno.test("the distance is symmetric, at most 1, and obeys the triangle inequality", () => {
  const list = fc.array(fc.nat(9), { minLength: 4, maxLength: 4 }).filter((counts) => counts.some(Boolean));
  const distance = (p: number[], q: number[]) => graded(`[${p}]`, { shares: q, ordinal: [3, 1, 1, 7] }).display!;
  const property = fc.property(list, list, list, (p, q, r) => {
    near(distance(p, p), 0);
    near(distance(p, q), distance(q, p));
    assert.ok(distance(p, q) <= Math.min(1, distance(p, r) + distance(r, q) + 1e-12));
  });
  fc.assert(property, { seed: 1 });
});

Deno.test("ranks match only if the whole order does, ties included", () => {
  const cases = [["[1, 2, 97]", shares, 1], ["[2, 1, 97]", shares, 0], ["[1, 1, 8]", shares, 0]] as const;
  for (const [reply, target, match] of [...cases, ["[1, 1, 8]", [3, 3, 4], 1], ["?", shares, 0]] as const) {
    assert.equal(graded(reply, target, rankMatch()).score, match, reply);
    assert.equal(graded(reply, target).counts!.rankMatch, match, reply);
  }
});

Deno.test("a target that gives no distance is an error, and not a score", () => {
  assert.throws(() => graded("[1, 1]", "half"), /example 1 must be a list of shares/);
  assert.throws(() => graded("[1, 1]", { shares, ordinal: [1, 2] }), /an ordinal a share/);
  assert.throws(() => graded("[1, 1]", [0, 0]), /a share above 0/);
  assert.throws(() => graded("[1, 1, 1]", { shares, ordinal: [1, 1, 1] }), /has no scale/);
});
