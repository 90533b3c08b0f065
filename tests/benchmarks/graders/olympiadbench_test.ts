import assert from "node:assert/strict";
import * as fc from "fast-check";
import { olympiadBench } from "../../../lib/benchmarks/graders/olympiadbench.ts";

const tex = String.raw;

const grade = async (reply: string, target: unknown) =>
  await olympiadBench().score(reply, { id: "1", input: "A problem.", target });

async function check(cases: [reply: string, answer: string, score: number, rest?: object][]): Promise<void> {
  for (const [reply, answer, score, rest] of cases) {
    assert.equal((await grade(reply, { answer, ...rest })).score, score, `${reply} against ${answer}`);
  }
}

Deno.test("OlympiadBench reads the final line's boxes, all of them", () =>
  check([
    ["\\boxed{3}\nSo the final answer is \\boxed{8}.\n\\boxed{4}", "8", 1],
    [tex`\boxed{8} and \boxed{3}`, "$3$,$8$", 1],
    [tex`\boxed{8}, yes, \boxed{8}`, "8", 0],
    ["Try $5$.\nWe get $8$ and $3$.", "3,8", 1],
    [tex`\boxed{8`, "8", 0],
    ["", "8", 0],
    [tex`\boxed{t \in \left[0, 7\right)}`, "[0,7)", 1],
    [tex`\boxed{70^{\circ}}`, "70", 1],
    [tex`\boxed{\$70}`, "70", 1],
    [tex`\boxed{17, 6}`, "$17,$6$", 1],
  ]));

Deno.test("OlympiadBench keeps its judge's oddities", () =>
  check([
    ["0.35", "35", 1],
    ["3500", "35", 1],
    ["350", "35", 0],
    ["7,000", "7000", 0],
    ["10^{-12}", "0", 1],
    ["(4, 5, 6)", "(4, 5)", 1],
    ["(5,6) \\cup (0,1)", "(0,1) \\cup (5,6)", 0],
    ["4^{600}", "2^{1200}", 0],
    ["2^ {1200}", "2^{1200}", 1],
    [tex`\log 5`, tex`\ln 5`, 1],
  ]));

Deno.test("OlympiadBench compares expressions, brackets and equations", () =>
  check([
    ["m = (k+1)^2", "k^2+2k+1", 1],
    ["k^2", "k^2+1", 0],
    [tex`1 \pm \sqrt{8}`, tex`1-2\sqrt2, 1+2\sqrt2`, 1],
    [tex`(0.5, \infty)`, tex`(\frac12, +\infty)`, 1],
    ["[0.5, 2)", "(0.5, 2)", 0],
    ["2y = 6 - 4x", "2x + y = 3", 1],
    ["2x + 2y = 2", "3x + 3y = 3", 0],
    ["9^{9^{9^9}}", "9", 0],
  ]));

Deno.test("OlympiadBench's tolerance is absolute, per item, and not for tuples", () =>
  check([
    ["7.35", "7.3", 0],
    ["7.35", "7.3", 1, { tolerance: "1e-1" }],
    ["7.45", "7.3", 0, { tolerance: "1e-1" }],
    ["2, 7.35", "7.3, 2", 1, { tolerance: "0.1," }],
    ["2.05, 7.3", "7.3, 2", 0, { tolerance: "0.1," }],
    ["(7.35, 2)", "(7.3, 2)", 1, { tolerance: "0.1", type: "Interval" }],
    ["(7.35, 2)", "(7.3, 2)", 0, { tolerance: "0.1", type: "Tuple" }],
  ]));

Deno.test("several answers pair off in any order, and none may be missing", () =>
  fc.assert(
    fc.asyncProperty(fc.uniqueArray(fc.integer({ min: 1, max: 99 }), { minLength: 2, maxLength: 6 }), (items) =>
      check([
        [items.toReversed().map((n) => tex`\frac{${2 * n}}{2}`).join(), items.join(), 1],
        [items.slice(1).join(), items.join(), 0],
      ])),
    { seed: 5, numRuns: 30 },
  ));

Deno.test("OlympiadBench's feedback gives what was read, and a bad target is refused", async () => {
  assert.match((await grade(tex`\boxed{2} \boxed{3}`, { answer: "3" })).feedback!, /read as "2,3".*is "3"/);
  await assert.rejects(grade("3", "3"), /must be \{ answer/);
  await assert.rejects(grade("3", { answer: "3", tolerance: "loose" }), /at tolerance/);
});
