import assert from "node:assert/strict";
import { z } from "zod";
import { checkOptions, NEAREST, nearest } from "../../lib/text/options.ts";

const NAMES = ["model", "baseURL", "maxTokens", "contextTokens", "iterations", "seed", "budget"];

Deno.test("the nearest name is found through slips, case and parts, and a far one is not offered", () => {
  const meant = {
    modle: "model",
    baseUrl: "baseURL",
    base_url: "baseURL",
    max_tokens: "maxTokens",
    maxIterations: "iterations",
    context: "contextTokens",
    sede: "seed",
    budgett: "budget",
    verbose: undefined,
    n: undefined,
  };
  assert.deepEqual(Object.fromEntries(Object.keys(meant).map((name) => [name, nearest(name, NAMES)])), meant);
});

Deno.test("an unknown option is refused by name, with the nearest or else with all", () => {
  const check = (options: object) => checkOptions("f()", options, ["seed", "budget"]);
  check({ seed: 1, other: undefined });
  assert.throws(() => check({ sed: 1 }), { message: "f() has no option 'sed'. Did you mean 'seed'?" });
  assert.throws(() => check({ loud: 1 }), { message: "f() has no option 'loud'. Choose from seed, budget." });
  assert.throws(() => check("seed" as never), { message: 'f() takes its options as an object: received "seed"' });
});

Deno.test("a strict schema names the nearest option too, at any depth", () => {
  const schema = z.strictObject({ price: z.strictObject({ input: z.number().optional() }) });
  const { error } = schema.safeParse({ price: { inputs: 1 } }, NEAREST);
  assert.equal(error?.issues[0].message, "There is no option 'inputs'. Did you mean 'input'?");
});
