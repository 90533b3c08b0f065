import assert from "node:assert/strict";
import { chiSquareTail, normalQuantile, normalTails, tQuantile, tTails } from "../../lib/statistics/distributions.ts";
import reference from "../fixtures/reference.json" with { type: "json" };

/** Each case is some arguments and then SciPy's answer. It must hold to six significant digits, or within `floor`. */
function agrees(f: (...args: number[]) => number, cases: number[][], floor = 0) {
  assert.ok(cases.length > 0);
  for (const one of cases) {
    const args = one.slice(0, -1);
    const expected = one.at(-1)!;
    const actual = f(...args);
    const isClose = Math.abs(actual - expected) <= Math.max(floor, 5e-7 * Math.abs(expected));
    assert.ok(isClose, `${f.name}(${args}) is ${actual}, and SciPy has ${expected}`);
  }
}

Deno.test("quantiles match SciPy's, from 1 degree of freedom to a million", () => {
  agrees(normalQuantile, reference.normal);
  agrees(tQuantile, reference.t);
});

Deno.test("Student's tails match SciPy's however small they are, on both sides", () => {
  agrees(tTails, reference.tTails);
  agrees((t, freedom) => tTails(-t, freedom), reference.tTails);
});

Deno.test("normal and chi-square tails match SciPy's down to the rounding of 1", () => {
  agrees(normalTails, reference.normalTails, 2e-16);
  agrees((z) => normalTails(-z), reference.normalTails, 2e-16);
  agrees(chiSquareTail, reference.chiSquareTail, 2e-16);
});
