import assert from "node:assert/strict";
import { CONSTRAINTS, constraintsMet } from "../../../lib/benchmarks/graders/ifbench.ts";
import { sentences, syllables, tokens } from "../../../lib/benchmarks/graders/ifbench/english.ts";
import type { Score } from "../../../lib/metrics/metric.ts";
import { CASES } from "./ifbench_cases.ts";

async function grade(reply: string, target: unknown, loose = false): Promise<Score> {
  return await constraintsMet({ loose }).score(reply, { id: "e1", input: "", target });
}

async function meets(id: string, reply: string, args = {}, loose = false): Promise<boolean> {
  return (await grade(reply, [{ id, args }], loose)).score === 1;
}

Deno.test("each of the 58 types has a case", () => {
  assert.equal(Object.keys(CONSTRAINTS).length, 58);
  assert.deepEqual(Object.keys(CASES).sort(), Object.keys(CONSTRAINTS).sort());
});

for (const [id, [args, good, bad, fault]] of Object.entries(CASES)) {
  Deno.test(`${id} passes one reply, and says what is wrong with another`, async () => {
    assert.deepEqual(await grade(good, [{ id, args }]), { score: 1, feedback: "Constraints met: 1 of 1." });
    const { score, feedback } = await grade(bad, [{ id, args }]);
    assert.equal(score, 0);
    assert.ok(feedback!.includes(id) && feedback!.includes(fault), feedback);
  });
}

Deno.test("the score is the share met, and feedback names only the failures", async () => {
  const target = [{ id: "count:numbers", args: { N: 1, sep: null } }, { id: "format:no_whitespace", args: {} }];
  const { score, feedback } = await grade("Gate 4", target);
  assert.equal(score, 0.5);
  assert.match(feedback!, /1 of 2.\nFailed format:no_whitespace/);
  assert.ok(!feedback!.includes("count:numbers"));
});

Deno.test("loose grading may drop the first line, the last line and asterisks", async () => {
  const replies = ["Here it is:\n b)", "b) \nAny more?", "Here it is:\nb)\nAny more?", "**b)**", "Here it is:\n*b)*"];
  for (const reply of replies) {
    assert.equal(await meets("format:options", reply, { options: "a), b), c)" }), false, reply);
    assert.equal(await meets("format:options", reply, { options: "a), b), c)" }, true), true, reply);
  }
  assert.equal(await meets("format:no_whitespace", "a b\nc d\ne f", {}, true), false);
  assert.notDeepEqual(constraintsMet().settings, constraintsMet({ loose: true }).settings);
});

Deno.test("loose constraints may each pass on another variant", async () => {
  const target = [{ id: "format:no_whitespace", args: {} }, { id: "count:numbers", args: { N: 2 } }];
  assert.equal((await grade("1 or 2\n3", target)).score, 0);
  assert.equal((await grade("1 or 2\n3", target, true)).score, 1);
});

Deno.test("a blank reply or variant meets nothing", async () => {
  assert.equal(await meets("format:sub-bullets", " \n"), false);
  assert.equal(await meets("format:no_whitespace", "a b", {}, true), false);
});

Deno.test("the official grader's oddities are kept", async () => {
  assert.equal(await meets("format:sub-bullets", "No bullets."), true);
  assert.equal(await meets("ratio:sentence_type", "Neither kind!"), true);
  assert.equal(await meets("format:thesis", "<em></em>"), true);
  assert.equal(await meets("format:line_indent", "one\n\n\n two"), false);
  assert.equal(await meets("format:no_bullets_bullets", "Pack.\n\nUp. Go.\n* tent\n* map"), false);
  assert.equal(await meets("format:no_bullets_bullets", "Pack up. Go.\n* tent\n\n* map"), false);
  assert.equal(await meets("format:title_case", "Don't Go"), false);
  assert.equal(await meets("format:options", "B)", { options: "a), b), c)" }), false);
});

Deno.test("a bad target is an error that names the example", async () => {
  await assert.rejects(grade("", [{ id: "toString", args: {} }]), /e1 as "toString" is not an IFBench constraint type/);
  await assert.rejects(grade("Hi", [{ id: "count:numbers", args: { N: null } }]), /e1 as 'N' must be a number.*null/);
  await assert.rejects(grade("Hi", [{ id: "format:list", args: { sep: "" } }]), /'sep' must be text/);
  for (const target of ["yes", []]) await assert.rejects(grade("Hi", target), /e1 as its target must list/);
});

Deno.test("sentences, tokens and syllables", () => {
  assert.deepEqual(sentences('Mr. J. Ito paid 2.50... and left. "Why?!" No idea\nat all.\n1. Ask'), [
    "Mr. J. Ito paid 2.50... and left.",
    '"Why?!"',
    "No idea\nat all.",
    "1.",
    "Ask",
  ]);
  assert.equal(
    tokens("Dr. Ito's well-read (1,200 books), isn't he?").join("|"),
    "Dr.|Ito|'s|well-read|(|1,200|books|)|,|is|n't|he|?",
  );
  assert.deepEqual(["the", "stone", "table", "banana", "r2d2"].map(syllables), [1, 1, 2, 3, 0]);
});

Deno.test("odd replies are graded, however long", async () => {
  const target = Object.entries(CASES).map(([id, [args]]) => ({ id, args }));
  const short = ["?", "*", '"', "🐝", "\ud800", "...", "Question"];
  const long = [" ", ".", '"', "(", "7"].map((unit) => `x${unit.repeat(50_000)}x`);
  for (const reply of [...short, ...long]) {
    const { score, feedback } = await grade(reply, target);
    assert.ok(score > 0 && score < 1 && feedback!.length < 20_000, reply.slice(0, 9));
  }
});
