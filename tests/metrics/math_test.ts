// Not quick: it works out many formulas.
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { mathEquivalence, type MathEquivalenceOptions } from "../../lib/metrics/math.ts";

const tex = String.raw;

const grade = async (reply: string, target: unknown, options?: MathEquivalenceOptions) =>
  await mathEquivalence(options).score(reply, { id: "1", input: "A problem.", target });
const same = async (a: string, b: string) => (await grade(tex`\boxed{${a}}`, b)).score === 1;

/** Checks lines of the form `a ¦ b`, both ways round, and reports all that fail. */
async function check(equal: boolean, table: string): Promise<void> {
  const wrong: string[] = [];
  for (const line of table.trim().split("\n")) {
    const [a, b] = line.split("¦").map((side) => side.trim());
    if (await same(a, b) !== equal || await same(b, a) !== equal) wrong.push(line.trim());
  }
  assert.deepEqual(wrong, []);
}

Deno.test("numbers are equal however they are written", () =>
  check(
    true,
    tex`
    \dfrac{6}{8} ¦ 0.75
    2\frac13 ¦ 7/3
    2 1/3 ¦ \frac73
    2\left(\frac13\right) ¦ \frac23
    0.1\overline{6} ¦ \frac16
    1,234,567 ¦ 1234567
    12{,}500 ¦ 1.25 \times 10^4
    042 ¦ 42
    \sqrt{3+2\sqrt2} ¦ 1+\sqrt{2}
    sqrt(8) ¦ 2√2
    \sqrt[3]{-27} ¦ −3
    \sin\pi ¦ 0
    \cos 60^\circ ¦ 0.5
    \sin^{-1}(1) ¦ pi/2
    \lfloor \log_3 243 \rfloor ¦ 5
    \log 1000 ¦ 3
    e^{i\pi} ¦ -1
    \frac{1}{1+i} ¦ 0.5-0.5i
    \sqrt{i} ¦ \frac{1+i}{\sqrt2}
    |3+4i| ¦ 5
    \binom{10}{3} ¦ 5!
    7!! ¦ 105
    \sum_{i=1}^{100} i ¦ 5050
    \frac{2000!}{1999!} ¦ 2000
    4^{1500} ¦ 2^{3000}
    +\infty ¦ \infty`,
  ));

Deno.test("numbers that are merely close differ", () =>
  check(
    false,
    tex`
    10^{-12} ¦ 0
    2^{-99} ¦ 2^{-98}
    e^{-1000} ¦ 0
    \sqrt{2}\cdot 10^{-500} ¦ \sqrt{3}\cdot 10^{-500}
    10^{-30}i ¦ 0
    \sin(10^{-90}) ¦ 0
    \pi ¦ 3.14159265358979323846
    \frac13 ¦ 0.333333333
    2^{3000}+1 ¦ 2^{3000}
    \frac{1}{0} ¦ \frac{2}{0}
    \infty ¦ -\infty
    \infty ¦ \infty - \infty`,
  ));

Deno.test("formulas, equations and inequalities are equal when rearranged", () =>
  check(
    true,
    tex`
    (x+2)^2 ¦ x^2+4x+4
    xy ¦ yx
    ah ¦ h \cdot a
    D(D-2) + A^T ¦ A^{T} + D^2 - 2D
    N(N+1) ¦ N^2+N
    2\sin t\cos t ¦ \sin 2t
    \sqrt{ab} ¦ \sqrt{a}\sqrt{b}
    \lceil n/2 \rceil ¦ \lfloor (n+1)/2 \rfloor
    \binom{n}{2} ¦ \frac{n(n-1)}{2}
    \sum_{k=1}^{n} k^3 ¦ \frac{n^2(n+1)^2}{4}
    a_{1} + v_0^2 ¦ v^2_0 + a_1
    x = 7 ¦ 7
    g(t) = t/2 ¦ 0.5t
    y = 3x - 1 ¦ 6x - 2y = 2
    x \leq 4 ¦ 8 \ge 2x
    -1 < x \le 4 ¦ (-1, 4]
    x > 2 ¦ x \in (2, \infty)`,
  ));

Deno.test("formulas that agree only in places differ", () =>
  check(
    false,
    tex`
    \sqrt{x^2} ¦ x
    |x-20| ¦ 20-x
    \lfloor x \rfloor ¦ x
    \lfloor n/2 \rfloor ¦ \lceil n/2 \rceil
    x+1 ¦ y+1
    a_1 ¦ a_2
    x = 7 ¦ y = 7
    x + y = 7 ¦ 7
    x < 4 ¦ x \le 4
    x < 4 ¦ -x < -4
    x < 4 ¦ 4`,
  ));

Deno.test("order matters in tuples, intervals and matrices, and not in lists, sets or unions", async () => {
  await check(
    true,
    tex`
    4, \frac12 ¦ 0.5 \text{ or } 4
    \{2, 9\} ¦ 9, 2
    2 \pm \sqrt7 ¦ 2-\sqrt7, 2+\sqrt7
    \left(1, \tfrac12\right), (0, 3) ¦ (0,3), (1,0.5)
    (1,250) ¦ (1, 250)
    [0,1) \cup \{5, 6\} ¦ \{6, 5\} \cup [0, 1)
    \emptyset ¦ \{\}
    \begin{pmatrix} 1/2 & 0 \\ 3 & 1 \end{pmatrix} ¦ \begin{bmatrix}0.5&0\\3&1\end{bmatrix}`,
  );
  await check(
    false,
    tex`
    (1, 2) ¦ (2, 1)
    (1, 2) ¦ (1, 2]
    (1, 2) ¦ (1, 2, 3)
    1, 2 ¦ 1
    2 3 ¦ 23
    1, 1, 2 ¦ 1, 2, 2
    \emptyset ¦ 0
    \begin{pmatrix} 1 \\ 2 \end{pmatrix} ¦ \begin{pmatrix} 1 & 2 \end{pmatrix}`,
  );
});

Deno.test("a unit may be left out, but not changed", async () => {
  await check(
    true,
    tex`
    40\% ¦ 40
    40% ¦ 0.4
    45^{\circ} ¦ 45
    45° ¦ \frac{\pi}{4}
    \$1,250.50 ¦ 1250.5
    9 \text{ cm}^2 ¦ 9
    9 \text{ feet} ¦ 9\,\mathrm{ft}
    17 apples ¦ 17
    101_2 ¦ 101`,
  );
  await check(
    false,
    tex`
    9 \text{ cm} ¦ 9 \text{ m}
    40\% ¦ 0.4\%
    3 \text{ million} ¦ 3
    3 xy ¦ 3
    101_2 ¦ 101_3`,
  );
});

Deno.test("words are text, not products of letters", async () => {
  await check(
    true,
    tex`
    \text{East} ¦ east
    \textbf{(D)} ¦ D`,
  );
  await check(
    false,
    tex`
    east ¦ seat
    \text{east} ¦ \text{seat}
    no ¦ on
    east ¦ (seat)
    BCD ¦ DCB
    ax-by ¦ axby
    north-east ¦ thorn-seat
    2 \text{ east} ¦ 2 \text{ seat}
    x = east ¦ x = seat
    (east, 1) ¦ (seat, 1)`,
  );
});

Deno.test("the answer is the last box, else the stated answer, else the last formula or number", async () => {
  for (
    const [reply, target] of [
      [tex`First \boxed{3}, but on reflection $\boxed{\frac{1}{4}}$. That took 2 tries.`, "0.25"],
      [tex`So $\boxed 8$.`, "8"],
      ["Of 12 eggs, 5 break.\n**Final answer:** 7\nChecked 2 times.", "7"],
      [tex`The answer is $\frac{\pi}{3}$. It took 4 steps.`, "pi/3"],
      ["The answer is 6 because 2 times 3 is that, not 5.", "6"],
      ["The answer is 2 and 5.", "5, 2"],
      ["Answer:\n\\[\nx^2 - 1\n\\]", "(x-1)(x+1)"],
      ["The answer is west.", tex`\text{west}`],
      ["3 + 4 = 7\n#### 1,200", "1200"],
      [tex`With 3 sides, the area comes to \(2\sqrt{3}\).`, tex`\sqrt{12}`],
      ["She had $20 and is left with $4.50 today.", "4.5"],
      ["It falls from 3 to -2.", "-2"],
      ["2x + 6", "2(x+3)"],
      ["5", tex`Add them to get $\boxed{5}$.`],
    ]
  ) assert.equal((await grade(reply, target)).score, 1, reply);
  for (const reply of [tex`\boxed{7} or rather \boxed{8}`, "The answer is 7 or 8.", "7 is not it, but 8 is", ""]) {
    assert.equal((await grade(reply, "7")).score, 0, reply);
  }
});

Deno.test("feedback gives what was read and what is right", async () => {
  assert.equal(
    (await grade(tex`\boxed{\frac13}`, [tex`\frac12`, 2])).feedback,
    tex`The answer was read as "\frac13". The right answer is "\frac12" or "2".`,
  );
  assert.match((await grade("", "4")).feedback!, /^No answer was found.*"4"/);
  assert.match((await grade(tex`\boxed{\sum_{k=1}^{10^{9}} k}`, "4")).feedback!, /too large to work out/);
});

Deno.test("targets, tolerance and extraction can be chosen", async () => {
  assert.equal((await grade("2.0", ["1", 2])).score, 1);
  assert.equal((await grade("0.333", "1/3", { tolerance: 0.01 })).score, 1);
  assert.equal((await grade("0.3", "1/3", { tolerance: 0.01 })).score, 0);
  assert.equal((await grade("10^{-12}", "0", { tolerance: 0.01 })).score, 0);
  assert.equal((await grade("4|5", "4", { extract: (reply) => reply.split("|")[0] })).score, 1);
  assert.notDeepEqual(mathEquivalence({ tolerance: 0.01 }).settings, mathEquivalence().settings);
  assert.throws(() => mathEquivalence({ tolerance: -1 }), /received -1/);
  await assert.rejects(grade("4", undefined), /no target/);
  await assert.rejects(grade("4", " "), /empty target/);
});

Deno.test("an answer too large to work out is wrong, unless it is the target's own formula", async () => {
  const huge = [
    "9^{9^{9^9}}",
    "3^{100000000}",
    "1e999999999",
    "(10^{9})!",
    "((9!)!)!",
    tex`\binom{10^{12}}{10^{11}}`,
    tex`\sum_{j=1}^{10^{9}}\sum_{k=1}^{10^{9}} jk`,
    tex`\prod_{k=1}^{10^{9}} \sin k`,
    tex`\sin(10^{9000})`,
    "e^{e^{e^{100}}}",
    "(x+1)^{99999999}",
    "|".repeat(200) + "1",
    "(".repeat(900) + "1" + ")".repeat(900),
    "1+".repeat(50_000) + "1",
  ];
  const scores = await Promise.all(huge.map((answer) => same(answer, "7")));
  assert.deepEqual(scores, huge.map(() => false));
  assert.ok(await same("9^{9^{9^9}}", "9 ^ {9^{9^{9}}}"));
  assert.ok(!await same("9^{9^{9^9}}", "9^{9^{9^8}}"));
});

Deno.test("fractions are equal exactly when their cross products are", () => {
  const part = fc.bigInt({ min: 1n, max: 10n ** 40n });
  return fc.assert(
    fc.asyncProperty(part, part, part, fc.constantFrom(0n, 1n), async (p, q, k, off) => {
      assert.equal(await same(tex`\frac{${p * k + off}}{${q * k}}`, `${p}/${q}`), off === 0n);
    }),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("a product equals its expansion, and nothing one away from it", () => {
  const n = fc.integer({ min: 1, max: 99 });
  return fc.assert(
    fc.asyncProperty(n, n, n, fc.constantFrom(0, 1), async (a, b, r, off) => {
      const expanded = tex`x^2 + ${a + b}\sqrt{${r}} x + ${a * b * r + off}`;
      assert.equal(await same(tex`(x+${a}\sqrt{${r}})(x+\sqrt{${b * b * r}})`, expanded), off === 0);
    }),
    { seed: 2, numRuns: 20 },
  );
});

Deno.test("any run of LaTeX gets a score", () => {
  const tokens =
    tex`( ) [ ] { } | ^ _ ! , = < - . 0 9 x i \frac \sqrt \sin \ln \sum \pm \cup \{ \} \text \infty \\ & $`;
  const run = fc.array(fc.constantFrom(...tokens.split(" ")), { maxLength: 30 }).map((parts) => parts.join(" "));
  return fc.assert(
    fc.asyncProperty(run, async (reply) => assert.equal((await grade(reply, "123.25")).score, 0)),
    { seed: 3, numRuns: 200 },
  );
});
