import assert from "node:assert/strict";

export function near(actual: unknown, expected: number, within = 0) {
  const close = typeof actual === "number" && Math.abs(actual - expected) <= within + 1e-9;
  assert.ok(close, `${actual} is not within ${within} of ${expected}`);
}
