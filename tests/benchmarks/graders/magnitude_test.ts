import assert from "node:assert/strict";
import { orderOfMagnitude, readQuantity } from "../../../lib/benchmarks/graders/magnitude.ts";
import type { Score } from "../../../lib/metrics/metric.ts";

const graded = (reply: string, target: unknown = 2000) =>
  orderOfMagnitude().score(reply, { id: "1", input: "?", target }) as Score;

Deno.test("a number is read in the forms that models write", () => {
  const forms = ["2,000,000", "2E+6 kg", "about 2 million", "2 × 10^6", "$2 \\times 10^{6}$", "CO2: 4000000/2", ".2e7"];
  for (const text of forms) assert.equal(readQuantity(text)?.value, 2e6, text);
  assert.equal(readQuantity("10^3")?.value, 1000);
  assert.deepEqual(readQuantity("−7 cm**3"), { value: -7, unit: "cm**3" });
});

Deno.test("each factor of ten costs a third, in either direction", () => {
  const replies = ["3 carts.\nAnswer: 2000", "20000", "200", "20", "2e9", "-2000", "0", "many", "1/0"];
  const scores = replies.map((reply) => Number(graded(reply).score.toFixed(3)));
  assert.deepEqual(scores, [1, 0.667, 0.667, 0.333, 0, 0, 0, 0, 0]);
  assert.equal(graded("20").feedback, "20 is too low by 2.00 powers of ten. The right answer is 2000.");
  assert.throws(() => graded("1", "lots"), /must be a positive number/);
});
