// Not quick: it makes hundreds of whole runs. `deno task bench claims` makes enough to measure the rates.
import assert from "node:assert/strict";
import { claimRate, CONDITIONS } from "../support/conditions.ts";

// At a true 5%, more than 4 claims in 30 has a chance of under 2%.
for (const name of Object.keys(CONDITIONS)) {
  Deno.test(`seldom a false claim: ${name}`, async () => {
    assert.ok(await claimRate(name, 0, 30) <= 4 / 30);
  });
}

Deno.test("a large gain is found under all but the hardest of those conditions", async () => {
  for (const name of Object.keys(CONDITIONS).filter((name) => !/groups|at random|5%$/.test(name))) {
    assert.ok(await claimRate(name, 0.3, 3) > 0, name);
  }
});
