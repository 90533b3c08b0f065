import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mean } from "simple-statistics";
import { bootstrapInterval, cautiousInterval, tangoInterval, wilsonLow } from "../../lib/statistics/intervals.ts";
import { sample, seeded, weightedChoice } from "../../lib/statistics/random.ts";
import { near } from "../support/near.ts";
import reference from "../fixtures/reference.json" with { type: "json" };

Deno.test("Tango's interval matches one found numerically with SciPy", () => {
  for (const [fixed, broken, n, level, low, high] of reference.tango) {
    const interval = tangoInterval(fixed, broken, n, level);
    near(interval.low, low, 1e-6);
    near(interval.high, high, 1e-6);
  }
});

Deno.test("Tango's interval holds the estimate, stays in range, and mirrors when the sides swap", () => {
  fc.assert(
    fc.property(fc.nat(40), fc.nat(40), fc.nat(40), (fixed, broken, same) => {
      const n = fixed + broken + same;
      fc.pre(n > 0);
      const { low, high } = tangoInterval(fixed, broken, n, 0.95), gain = (fixed - broken) / n;
      assert.ok(-1 <= low && low <= gain && gain <= high && high <= 1 && low < high);
      near(tangoInterval(broken, fixed, n, 0.95).low, -high, 1e-9);
    }),
    { seed: 1 },
  );
});

Deno.test("the bootstrap agrees with SciPy's on a large sample, and gives nothing for a constant one", () => {
  const { values, interval: [low, high] } = reference.bootstrap, average = (xs: readonly number[]) => mean([...xs]);
  const interval = bootstrapInterval(values, average, 0.95, seeded(0))!;
  near(interval.low, low, 0.003);
  near(interval.high, high, 0.003);
  assert.equal(bootstrapInterval([0.3, 0.3, 0.3], average, 0.95, seeded(0)), undefined);
});

Deno.test("a stream depends on its labels alone, and weights are obeyed", () => {
  const items = [...Array(400).keys()], random = seeded("weights");
  assert.deepEqual(sample(items, 400, seeded(0, "a")), sample(items, 400, seeded(0, "a")));
  assert.notDeepEqual(sample(items, 400, seeded(0, "a")), sample(items, 400, seeded(0, "b")));
  const share = (weights: number[]) =>
    mean(Array.from({ length: 5000 }, () => weightedChoice([0, 1], (i) => weights[i], random)));
  near(share([0.2, 0.6]), 0.75, 0.02);
  near(share([0, 0]), 0.5, 0.02);
  assert.equal(share([0, 0.1]), 1);
});

Deno.test("Wilson's lower end is SciPy's binomtest(k, n).proportion_ci(method='wilsoncc').low", () => {
  for (const [k, n, low] of [[0, 20, 0.0], [1, 5, 0.01053], [15, 148, 0.059778], [29, 29, 0.854384]]) {
    near(wilsonLow(k / n, n), low, 1e-6);
  }
});

Deno.test("the cautious interval holds the plain one, mirrors a loss, and leaves out zero when its p says so", () => {
  const changes = fc.array(fc.integer({ min: -100, max: 100 }), { minLength: 2, maxLength: 60 });
  fc.assert(
    fc.property(changes, fc.integer({ min: 0, max: 60 }), (drawn, shift) => {
      const units = drawn.map((change) => Math.min(100, change / 3 + shift) / 100);
      const of = (some: number[], make = cautiousInterval) => make(some, (one) => mean([...one]), 0.95, seeded(0));
      const { low, high, p } = of(units)!, plain = of(units, bootstrapInterval) ?? { low: units[0], high: units[0] };
      assert.ok(low <= Math.max(-1, plain.low) && high >= Math.min(1, plain.high));
      near(of(units.map((change) => -change))!.high, -low, 1e-3);
      if (Math.abs(p - 0.05) > 0.002) assert.equal(low > 0 || high < 0, p < 0.05);
    }),
    { seed: 1, numRuns: 40 },
  );
});
