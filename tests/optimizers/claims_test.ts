import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyEdits, claimsOf } from "../../lib/optimizers/gtbp/claims.ts";
import { allowance } from "../../lib/optimizers/gtbp/schedule.ts";

const small = fc.integer({ min: 1, max: 12 }),
  schedules = fc.record({ edits: small, addEvery: small, decayEvery: small });

Deno.test("the paper's schedule ends its 15 iterations at a budget of 7 and 13 claims, and reaches 1 at 37", () => {
  const at = (t: number) => allowance({ edits: 10, addEvery: 4, decayEvery: 4 }, t);
  const run = Array.from({ length: 15 }, (_, i) => at(i + 1));
  assert.deepEqual(run.map(({ budget }) => budget), [10, 10, 10, 10, 9, 9, 9, 9, 8, 8, 8, 8, 7, 7, 7]);
  assert.equal(10 + run.filter(({ add }) => add).length, 13);
  assert.deepEqual([at(36).budget, at(37).budget], [2, 1]);
  assert.deepEqual(at(40), { budget: 1, add: true, revisions: 0 });
});

Deno.test("any schedule agrees with counting down, one iteration at a time", () => {
  fc.assert(
    fc.property(schedules, (schedule) => {
      let budget = schedule.edits, toAdd = schedule.addEvery, toDecay = schedule.decayEvery;
      for (let t = 1; t <= 160; t++) {
        const add = --toAdd === 0;
        assert.deepEqual(allowance(schedule, t), { budget, add, revisions: add ? budget - 1 : budget });
        if (add) toAdd = schedule.addEvery;
        if (--toDecay === 0) [budget, toDecay] = [budget > 1 ? budget - 1 : 1, schedule.decayEvery];
      }
    }),
    { seed: 1 },
  );
});

Deno.test("whatever is asked for, edits stay within the allowance, and delete or move nothing", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("", "a\nb", "claim 1", "{x}", "Use {q}.", "w ".repeat(40)));
  const claim = fc.oneof(fc.integer({ min: -1, max: 8 }), fc.double());
  const edits = fc.record({
    revisions: fc.array(fc.record({ claim, text }), { maxLength: 20, size: "max" }),
    addition: fc.option(text),
  });
  fc.assert(
    fc.property(schedules, fc.integer({ min: 1, max: 60 }), edits, (schedule, t, asked) => {
      const before = ["claim 1", "", "claim 2", "See {q}.", "claim 4", "claim 5"], allowed = allowance(schedule, t);
      const { prompt, made } = applyEdits(
        { prompt: before.join("\n"), placeholders: ["q"], maxWords: 30 },
        asked,
        allowed,
      );
      const lines = prompt.split("\n"), revised = before.filter((line, i) => line !== lines[i]).length;
      const added = lines.length - before.length;
      assert.ok(added === 0 || added === 1 && allowed.add);
      assert.ok(revised <= allowed.revisions && made === revised + added && made <= allowed.budget);
      assert.equal(new Set(claimsOf(prompt)).size, 5 + added);
      assert.ok(lines[1] === "" && prompt.includes("{q}") && !prompt.includes("{x}"));
      assert.ok(prompt.split(/\s+/).length <= 30);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("each edit that is refused has its reason, and one that changes nothing is free", () => {
  const revisions = [[1, "A"], [9, "X"], [2, "A"], [3, "No field"], [2, "2. New\n  B"], [2, "Again"], [
    1,
    "Late",
  ]] as const;
  const edits = { revisions: revisions.map(([claim, text]) => ({ claim, text })), addition: "More" };
  const brief = { prompt: "A\nB\nRead {q}", placeholders: ["q"] };
  assert.deepEqual(applyEdits(brief, edits, { budget: 1, add: false, revisions: 1 }), {
    prompt: "A\nNew B\nRead {q}",
    made: 1,
    refused: [
      "Claim 9: There is no such claim.",
      "Claim 2: It repeats a claim.",
      "Claim 3: It drops the placeholder {q}.",
      "Claim 2: It was revised already.",
      "Claim 1: The edit budget is spent.",
      "The new claim: None is due in this iteration.",
    ],
  });
  assert.equal(applyEdits(brief, edits, { budget: 1, add: true, revisions: 0 }).prompt, "A\nB\nRead {q}\nMore");
});
