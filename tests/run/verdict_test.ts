// Not quick: it simulates thousands of verdicts.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { labelSet, paretoSearch, split } from "reflectory";
import { verdict } from "../../lib/run/verdict.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { fence, isReflection, scratch, serve, toyExamples, toyRun } from "../support/scripted.ts";

const outcomes = (scores: any[]) =>
  scores.map((s) =>
    s === null ? { kind: "unscored" } : { kind: "scored", trace: {}, ...typeof s === "number" ? { score: s } : s }
  );
const times = <T>(n: number, make: (i: number) => T) => Array.from({ length: n }, (_, i) => make(i));

function judged(seed: any[], best: any[], more: any = {}) {
  const given = { examples: toyExamples(seed.length), seed: [outcomes(seed)], best: [outcomes(best)] };
  return verdict({ ...given, metric: {}, candidate: 1, look: 1, calibrationGain: 0.5, random: seeded(0), ...more });
}

Deno.test("the verdict's figures, on a table worked by hand", () => {
  const cells = [
    ...times(40, () => [1, 1]),
    ...times(10, () => [1, 0]),
    ...times(30, () => [0, 1]),
    ...times(20, () => [0, 0]),
  ];
  const [seed, best] = [cells.map(([a]) => a), cells.map(([, b]) => b)], v = judged(seed, best);
  assert.deepEqual([v.seed, v.best, v.adverse, v.beneficial, v.method, v.finding], [
    0.5,
    0.7,
    0.2,
    0.6,
    "Tango",
    "gain",
  ]);
  assert.ok(Math.abs(v.calibrationGap! - 0.3) < 1e-12);
  assert.match(judged(best, seed).sentence, /^The new prompt is worse/);
  assert.match(judged([1, 0, 0], [0, 1, 1]).sentence, /no evidence of a gain/);
  assert.equal(judged([0, 0], [0, 1]).adverse, null);
});

Deno.test("over 10% unscored gives no verdict, and a sample that does not vary still has an interval", () => {
  const holes = (n: number) => judged(times(20, (i) => i < n ? null : 0), times(20, () => 1));
  assert.deepEqual([holes(2).finding, holes(3).finding, holes(3).low, holes(20).gain], [
    "gain",
    "no verdict",
    null,
    null,
  ]);
  assert.equal(judged([0.2, 0.3, 0.4], [0.3, 0.4, 0.5]).finding, "no evidence");
  assert.equal(judged(times(40, () => 0.2), times(40, () => 0.7)).finding, "gain");
});

Deno.test("groups and passes do not count as more examples, and an aggregate is recomputed", async () => {
  const [seed, best] = [times(40, () => 0), times(40, (i) => Number(i < 10))], single = judged(seed, best);
  const grouped = judged(seed, best, {
    examples: toyExamples(40).map((e, i) => ({ ...e, group: `${Math.floor(i / 10)}` })),
  });
  const repeated = judged(seed, best, { seed: times(3, () => outcomes(seed)), best: times(3, () => outcomes(best)) });
  assert.deepEqual([single.finding, grouped.finding, repeated.method, repeated.gain], [
    "gain",
    "no evidence",
    "bootstrap",
    0.25,
  ]);
  assert.ok(repeated.high! - repeated.low! > single.high! - single.low!);
  const metric = labelSet(),
    score = (output: string, target: string) => metric.score(output, { id: "", input: "", target });
  const pooled = judged([await score("", "a,b,c"), await score("x", "x")], [
    await score("a,b,c", "a,b,c"),
    await score("", "x"),
  ], { metric });
  assert.deepEqual([pooled.seed, pooled.best], [2 / 5, 6 / 7]);
});

// Each floor is 95% less three standard errors of the simulation.
Deno.test("the interval covers the true gain at 10, 30 and 150 examples", () => {
  const random = seeded("coverage");
  const worlds = {
    binary: { gain: 0.1, draws: 4000, pair: (u = random()) => u < 0.2 ? [0, 1] : u < 0.3 ? [1, 0] : [1, 1] },
    rare: { gain: 0.04, draws: 4000, pair: (u = random()) => u < 0.05 ? [0, 1] : u < 0.06 ? [1, 0] : [0, 0] },
    sparse: {
      gain: 0.08,
      draws: 1000,
      pair: (u = random()) => u < 0.2 ? [0.1, 0.9] : u < 0.3 ? [0.9, 0.1] : [0.5, 0.5],
    },
    graded: { gain: 0.1, draws: 1000, pair: () => [0.8 * random(), random()] },
  };
  for (const [name, { gain, draws, pair }] of Object.entries(worlds)) {
    for (const n of [10, 30, 150]) {
      const covered = times(draws, (i) => {
        const pairs = times(n, () => pair()),
          v = judged(pairs.map(([a]) => a), pairs.map(([, b]) => b), { random: seeded(i) });
        return v.low! <= gain && gain <= v.high!;
      }).filter(Boolean).length / draws;
      console.log(`coverage, ${name}, n = ${n}: ${(100 * covered).toFixed(1)}% of ${draws}`);
      assert.ok(covered >= 0.95 - 3 * Math.sqrt(0.95 * 0.05 / draws));
    }
  }
});

/** Whole runs against a server on which every rewrite is right `lift` more often than the seed, which gets half. */
async function claims(lift: number, runs: number, test: number) {
  await using server = serve((body) => {
    const [{ content: prompt }, { content: input = "" } = {}] = body.messages, luck = seeded(prompt, input, seed)();
    if (isReflection(body)) return fence(`Rewrite ${luck}`);
    return luck < (prompt.startsWith("Rewrite") ? 0.5 + lift : 0.5) ? `team${input.at(-1)}` : "wrong";
  });
  let claimed = 0, changed = 0, seed = 0;
  for (; seed < runs; seed++) {
    using folder = scratch();
    const optimizer = paretoSearch({ iterations: 4, batch: 5, children: 1 }),
      data = split(toyExamples(200), { sizes: [10, 15, test], seed });
    const run = await (await toyRun(folder.path, { model: server.model(), optimizer, data, seed })).finish();
    claimed += Number((await run.test()).finding === "gain");
    changed += Number(run.best.id !== 0);
  }
  console.log(
    `with a true gain of ${lift}, ${changed} of ${runs} runs chose a new prompt, and ${claimed} claimed a gain`,
  );
  return { claimed, changed };
}

Deno.test("where no prompt is truly better, at most 5% of runs claim a gain", async () => {
  const { claimed, changed } = await claims(0, 200, 30);
  assert.ok(changed > 100 && claimed <= 10);
});

Deno.test("a planted gain is found", async () => {
  assert.ok((await claims(0.3, 20, 150)).claimed >= 18);
});

Deno.test("no evidence says what could be detected, and that gain and that many examples are found as often as said", () => {
  const random = seeded("power");
  const drawn = (n: number, gain: number, broken: number) => {
    const pairs = times(n, (_, u = random()) => u < broken ? [1, 0] : u < 2 * broken + gain ? [0, 1] : [1, 1]);
    return judged(pairs.map(([a]) => a), pairs.map(([, b]) => b));
  };
  const powerOf = (n: number, gain: number, broken: number) =>
    times(200, () => drawn(n, gain, broken)).filter(({ finding }) => finding === "gain").length / 200;
  for (const [n, fixed, broken] of [[100, 14, 9], [150, 2, 0], [40, 8, 4]]) {
    const found = judged(times(n, (i) => Number(i >= fixed)), times(n, (i) => Number(i < n - broken)));
    assert.match(found.sentence, /would find a gain of about [\d.]+ points four times in five.*about [\d,]+ examples/);
    const sought = Math.max(0.03, found.gain!), changed = (fixed + broken) / n;
    const powers = [
      powerOf(n, found.detectable!, Math.max(0, changed - found.detectable!) / 2),
      powerOf(found.examplesNeeded!, sought, Math.max(0, changed - sought) / 2),
    ];
    assert.ok(powers.every((power) => power > 0.7 && power < 0.98), `${n}: ${powers}`);
  }
});
