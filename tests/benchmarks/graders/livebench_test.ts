import assert from "node:assert/strict";
import * as fc from "fast-check";
import { liveBenchMath } from "../../../lib/benchmarks/graders/livebench.ts";

const tex = String.raw;
const QUESTION = tex`How many legs have 3 ants? $\textbf{(A)}~12\qquad\textbf{(B) }18\qquad\textbf{(C)}~24$ Guess.`;

const grade = async (subtask: string, answer: string, reply: string) =>
  await liveBenchMath().score(reply, { id: "1", input: QUESTION, target: { answer, subtask } });

async function check(subtask: string, answer: string, cases: [reply: string, score: number][]): Promise<void> {
  for (const [reply, score] of cases) assert.equal((await grade(subtask, answer, reply)).score, score, reply);
}

Deno.test("multiple choice takes any one sign of the right option", () =>
  check("amc_12", "B", [
    ["<solution>bb</solution> is what I say", 1],
    ["BBBB, or perhaps CCCCC", 1],
    ["BBB, I think", 0],
    [tex`So \boxed{\text{b}} it is.`, 1],
    ["They have 18 legs.", 1],
    ["They have 18 legs, as anybody who counts can see.", 0],
    ["Six each.\n**B**", 1],
    ["Six each.\nI choose (B), not (A).", 1],
    ["Six each.\nNot (A) but (B).", 0],
    ["<think>BBBBB</think>CCCCC", 0],
  ]));

Deno.test("AIME looks for the three digits in the last 50 characters", () =>
  check("aime_i", "036", [
    ["It is 036.", 1],
    ["It is 36.", 0],
    ["It is 1036.", 1],
    [`036${"🙂".repeat(47)}`, 1],
    [`036${".".repeat(48)}`, 0],
  ]));

Deno.test("a proof's list is scored by edit distance", () =>
  check("imo", "3,1,4,2", [
    ["Answer: 1,2\n**ANSWER:** 3, 1, 4, 2.", 1],
    ["Answer:\n<expression 3>, <expression 1>, <expression 4>, <expression 2>\nDone.", 1],
    ["Answer: 3, none, 4, 2", 0.75],
    ["Answer: 1, 4, 2", 0.75],
    ["Answer: 3, 1, 4, 2, 5, 6, 7, 8", 0.5],
    ["\\boxed{3,1,2,4}\nDone.", 0.5],
    ["I get\nfirst 3, then 1, so, 4th, 2", 1],
    ["Well, 3, 1\nor 9, 2\nDone", 0.5],
    ["3, 1, 4 and on, 2\nDone", 0.75],
    ["", 0],
  ]));

Deno.test("each wrong item of a proof's list costs its share", () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.boolean(), { minLength: 1, maxLength: 30 }), async (kept) => {
      const reply = `Answer: ${kept.map((keep, i) => keep ? i : 99)}`;
      const { score } = await grade("usamo", kept.map((_, i) => i).join(), reply);
      assert.ok(Math.abs(score - kept.filter(Boolean).length / kept.length) < 1e-12);
    }),
    { seed: 4 },
  ));

Deno.test("AMPS_Hard compares the last box or formula, to within 0.001", async () => {
  await check("amps_hard_integral", tex`\frac{1}{3} \log \left(x^3\right)`, [
    [tex`\boxed{F(x) = \ln x + C}`, 1],
    [tex`First $x$, then $$\dfrac{2 \cdot [\ln x]}{2}$$`, 1],
    [tex`\boxed{\ln x + 0.0005}`, 1],
    [tex`\boxed{\ln x + 0.002}`, 0],
    [tex`\boxed{-\ln x}`, 0],
    [tex`$$\ln x$$ $$= \fr`, 0],
    [tex`It is \frac{1}{3} \log (x^3).`, 1],
    [tex`It is \ln x.`, 0],
  ]);
  await check("amps_hard_geometric_mean", tex`5\ 2^{1/3} \sqrt[3]{-1}`, [
    [tex`\boxed{\sqrt[3]{-250}}`, 1],
    [tex`\boxed{-\sqrt[3]{250}}`, 0],
    [tex`\boxed{9^{9^{9^9}}}`, 0],
  ]);
  await check("amps_hard_gcd", "1200", [[tex`\boxed{1,200}`, 1], [tex`$\boxed 5$ or \boxed{1200}`, 0]]);
});

Deno.test("LiveBench's feedback gives what was read and what is right", async () => {
  assert.match((await grade("smc", "B", "CCCCC")).feedback!, /read as "C".*is "B"/);
  assert.match((await grade("smc", "B", "No idea.")).feedback!, /No option.*is "B"/);
  assert.match((await grade("aime", "036", "So 36")).feedback!, /"So 36".*"036"/);
  assert.match((await grade("imo", "1,2", "Answer: 1, x")).feedback!, /"1,\?".*"1,2", 1 edit away/);
  assert.match((await grade("amps_hard_gcd", "4", "$2$")).feedback!, /read as "2".*is "4"/);
});

Deno.test("a LiveBench target that cannot be graded is refused", async () => {
  await assert.rejects(grade("chess", "B", "B"), /received "chess"/);
  await assert.rejects(grade("imo", "one", "1"), /received "one"/);
  assert.throws(() => liveBenchMath().score("B", { id: "1", input: "", target: "B" }), /\{ answer, subtask \}/);
});
