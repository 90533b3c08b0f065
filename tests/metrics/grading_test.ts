// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { defineModel, judge, openRun, split, zeroShot } from "reflectory";
import { readGrades } from "../../lib/metrics/grading.ts";
import { kappaOf } from "../../lib/run/agreement.ts";
import { finished, start } from "../support/cli.ts";
import { replying, scratch, scripted, serve, toyExamples } from "../support/scripted.ts";

Deno.test("grades are read by name, and one that is missing, unsure or off the scale is none", () => {
  const names = ["tone", "facts (all)"];
  const cases: [string, number | undefined, number[] | undefined][] = [
    ["Fine.\ntone: 5\nfacts (all): 2", 5, [1, 0.25]],
    ["tone: 1 at first.\n- **Tone**: 4/5\n2. Facts (all): 3 out of 5.", 5, [0.75, 0.5]],
    ["tone: 5, facts (all): 1", 5, [1, 0]],
    ["tone: CORRECT\nfacts (all): incorrect", undefined, [1, 0]],
    ["tone: 5", 5, undefined],
    ["undertone: 5\nfacts (all): 2", 5, undefined],
    ["tone: 6\nfacts (all): 2", 5, undefined],
    ["tone: 0\nfacts (all): 2", 5, undefined],
    ["tone: 4/10\nfacts (all): 2", 5, undefined],
    ["tone: 3 or 4\nfacts (all): 2", 5, undefined],
    ["tone: CORRECT or INCORRECT\nfacts (all): correct", undefined, undefined],
  ];
  for (const [reply, scale, grades] of cases) {
    const read = readGrades(reply, { names, scale });
    assert.deepEqual(read && Object.values(read), grades, reply);
  }
});

Deno.test("several criteria are graded in one call, and the score is their mean", async () => {
  const model = replying("Curt.\ntone: 2\nfacts: 5"), example = { id: "1", input: "Hi" };
  const metric = judge({ model, scale: 5, criteria: { tone: "It is kind.", facts: "It is true." } });
  assert.partialDeepStrictEqual(await metric.score("No.", example), { score: 0.625, counts: { tone: 0.25, facts: 1 } });
  assert.match(
    model.requests[0].messages[0].content,
    /- tone: It is kind.\n- facts: It is true[^]*from 1, the worst, to 5/,
  );
  await assert.rejects(async () => await judge({ model, scale: 3 }).score("No.", example), /no readable grade/);
  assert.throws(() => judge({ scale: 1 }), /scale/);
  assert.throws(() => judge({ criteria: { "a:b": "x" } }), /criteria/);
});

Deno.test("kappa is scikit-learn's, plain for two grades and with quadratic weights for more", () => {
  const pairs = (table: number[][]) =>
    table.flatMap((row, i) =>
      row.flatMap((count, j) => Array(count).fill({ known: i / (table.length - 1), given: j / (table.length - 1) }))
    );
  assert.equal(kappaOf(pairs([[20, 5], [10, 15]]))!.toFixed(6), "0.400000");
  assert.equal(kappaOf(pairs([[9, 3, 1], [2, 7, 4], [0, 5, 11]]))!.toFixed(6), "0.674419");
  assert.equal(kappaOf(pairs([[0, 0], [0, 9]])), null);
});

/** It passes any reply of over 20 characters. */
const byLength = (request: any) =>
  `Grade: ${request.messages[0].content.match(/<reply>\n(.*)/)[1].length > 20 ? "CORRECT" : "INCORRECT"}`;
const LONG = "A long and wandering reply that says nothing at all.";

Deno.test("a judge's agreement, its grading of itself and a gain by length all go with the verdict", async () => {
  using folder = scratch();
  const model = scripted((request) =>
    /<reply>/.test(request.messages[0].content)
      ? byLength(request)
      : /more/.test(request.messages[0].content)
      ? LONG
      : "No"
  );
  const options = {
    task: { prompt: "Answer.", metric: judge() },
    data: split(toyExamples()),
    model,
    optimizer: zeroShot(),
  };
  const run = await openRun(`${folder.path}/a`, options);
  const known = [[LONG, "pass"], [LONG, 0], [LONG, false], ["No", "fail"]] as const;
  const replies = toyExamples(40).map((row, i) => ({ ...row, output: known[i % 4][0], grade: known[i % 4][1] }));
  const { same, kappa, disagreements, low, high } = await run.agreement(replies);
  assert.deepEqual([same, kappa!.toFixed(6), disagreements.length, run.spent.calls], [0.5, "0.200000", 20, 40]);
  assert.ok(low! < 0.2 && high! > 0.2);
  await assert.rejects(run.agreement([{ ...replies[0], grade: 4 }]), /grade 4.*'scale'/);
  assert.ok((await run.diagnose({ examples: 0 })).oddities.some(({ kind }) => kind === "own judge"));
  await run.propose("Say more.");
  assert.match(
    (await run.test()).notices!.join("\n"),
    /grades its own[^]*52 characters against 2[^]*20 higher, and 0 lower.*weak/,
  );

  const reflector = defineModel({ name: "another", send: () => "Grade: CORRECT" });
  const apart = await openRun(`${folder.path}/b`, { ...options, reflector });
  await apart.propose("Say more.");
  assert.doesNotMatch((await apart.test()).notices!.join(), /grades its own|longer/);
});

Deno.test("the command measures its judge on the rows that have a grade, before the search", async () => {
  using folder = scratch();
  await using server = serve((body) =>
    /<reply>/.test(body.messages[0].content)
      ? `tone: ${/<reply>\ngood/.test(body.messages[0].content) ? 5 : 1}`
      : "good"
  );
  const rows = toyExamples(30).map(({ input }, i) =>
    `${input},${i % 2 ? "good" : "bad"},${i < 6 ? "" : i % 2 ? 5 : 1}`
  );
  writeFileSync(`${folder.path}/rows.csv`, ["text,reply,stars", ...rows].join("\n"));
  const file = [
    `${folder.path}/rows.csv`,
    "--input",
    "text",
    "--prompt",
    "Answer.",
    "--base-url",
    server.url,
    "--out",
    `${folder.path}/run`,
  ];
  const judging = [
    "--criterion",
    "tone=It is kind.",
    "--scale",
    "5",
    "--known-output",
    "reply",
    "--known-grade",
    "stars",
  ];
  const { code, err } = await finished(
    start("optimize", [...file, ...judging, "--optimizer", "zero-shot", "--note", "Be kind."]),
  );
  assert.equal(code, 0, err);
  assert.match(
    err,
    /known grade to 100.0% of 1\d replies. Its kappa is 1.00[^]*grades its own[^]*The seed prompt scores/,
  );
  assert.equal((await finished(start("optimize", [...file, "--criterion", "tone"]))).code, 2);
});
