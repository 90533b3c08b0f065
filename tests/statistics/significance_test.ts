import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mean, sum } from "simple-statistics";
import { bootstrapInterval, tangoInterval } from "../../lib/statistics/intervals.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { ranks } from "../../lib/statistics/ranks.ts";
import { benjaminiHochberg, friedman, holm, mcNemar } from "../../lib/statistics/significance.ts";
import { welch } from "../../lib/statistics/welch.ts";
import { near } from "../support/near.ts";
import reference from "../fixtures/reference.json" with { type: "json" };

Deno.test("p-values and their adjustments match SciPy's", () => {
  const { ps, ...adjusted } = reference.adjusted;
  holm(ps).forEach((p, i) => near(p, adjusted.holm[i]));
  benjaminiHochberg(ps).forEach((p, i) => near(p, adjusted.bh[i]));
  for (const [fixed, broken, p] of reference.mcNemar) near(mcNemar(fixed, broken) / p, 1, 1e-6);
  assert.deepEqual([mcNemar(0, 0), mcNemar(4, 5)], [1, 1]);
  const summary = ([mean, sd, n]: number[]) => ({ mean, sd, n });
  for (const [a, b, p] of reference.welch as [number[], number[], number][]) {
    near(welch(summary(a), summary(b))! / p, 1, 1e-6);
  }
  for (const [rows, first, p] of reference.friedman as [number[][], number[], number][]) {
    assert.deepEqual(ranks(rows[0]), first);
    near(friedman(rows), p);
  }
  assert.equal(friedman([[1, 1], [2, 2]]), null);
});

Deno.test("ranks add up, follow the order, and tie what differs only by floating point", () => {
  fc.assert(
    fc.property(fc.array(fc.nat(6), { minLength: 1 }), (tenths) => {
      const ranked = ranks(tenths.map((k, i) => (k + i) / 10 - i / 10)), n = tenths.length;
      assert.equal(sum(ranked), n * (n + 1) / 2);
      tenths.forEach((k, i) => assert.equal(Math.sign(k - tenths[0]), Math.sign(ranked[i] - ranked[0])));
    }),
    { seed: 0 },
  );
});

Deno.test("an interval leaves out zero just when its p-value is under 0.05", () => {
  fc.assert(
    fc.property(fc.nat(15), fc.nat(15), fc.integer({ min: 2, max: 20 }), (fixed, broken, same) => {
      const units = [...Array(fixed).fill(1), ...Array(broken).fill(-0.5), ...Array(same).fill(0)];
      const intervals = [
        tangoInterval(fixed, broken, units.length, 0.95),
        bootstrapInterval(units, mean, 0.95, seeded(0)),
      ];
      for (const { low, high, p } of intervals.filter((interval) => interval !== undefined)) {
        if (Math.abs(p - 0.05) > 0.002) assert.equal(low > 0 || high < 0, p < 0.05); // Resamples come in steps.
      }
    }),
    { seed: 0, numRuns: 60 },
  );
});
