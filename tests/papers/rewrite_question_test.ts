// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { openRun, paretoSearch, rewriteQuestion, rewriteThenAnswer, split } from "reflectory";
import { fateOf } from "../../lib/papers/answer-free/filter.ts";
import { leaks } from "../../lib/papers/answer-free/leaks.ts";
import { answerer, mills, quiz, staff, textOf } from "../support/rewriting.ts";
import { fence, isReflection, scratch, scripted } from "../support/scripted.ts";

Deno.test("a user's question is rewritten from passages, and comes back as it was if that goes wrong", async () => {
  const ask = (changes: any, options = {}, passages = ["Mill 4 is old.", "So is its wheel."]) =>
    rewriteQuestion("What does it grind?", passages, {
      model: scripted((request) => staff(request, changes)),
      ...options,
    });
  const brief = ({ question, fate }: any) => [question, fate],
    drifting = { Compare: () => ({ questionSimilarity: 2 }) };
  assert.deepEqual(brief(await ask({})), ["What does Mill 4 grind?", "kept"]);
  assert.deepEqual(brief(await ask(drifting)), ["What does it grind?", "dissimilar"]);
  assert.deepEqual(brief(await ask(drifting, { judge: false })), ["What does Mill 4 grind?", "kept"]);
  assert.deepEqual(brief(await ask({}, {}, [" "])), ["What does it grind?", "failed"]);
  const failed = await ask({ Rate: () => ({ clarity: 11 }) });
  assert.deepEqual(brief(failed), ["What does it grind?", "failed"]);
  assert.match(failed.failure!, /The judge failed.*clarity/s);
  await assert.rejects(ask({}, {}, "one passage" as any), /passages/);
});

Deno.test("an optimizer tunes rewrite-then-answer, whose answering node sees only the rewrite", async () => {
  using folder = scratch();
  const model = scripted((request) => {
    const [{ content: prompt }, { content: input } = { content: "" }] = request.messages;
    if (isReflection(request)) return fence("Name the mill.");
    if (!input.startsWith("background:")) return answerer(request);
    return prompt === "Name the mill." ? `What does ${input.match(/Mill \d+/)} grind?` : "What does it grind?";
  });
  const run = await openRun(folder.path, {
    task: rewriteThenAnswer(quiz),
    data: split(mills(30)),
    optimizer: paretoSearch({ iterations: 1 }),
    model,
  });
  const { seed, best } = await (await run.finish()).test();
  assert.deepEqual([seed, best, run.best.prompts], [0, 1, { rewrite: "Name the mill.", answer: quiz.prompt }]);
  const answered = model.requests.filter(({ messages }) => messages[0].content === quiz.prompt).map(textOf);
  assert.ok(
    answered.length > 0 &&
      answered.every((text) => /^Answer\.\nWhat does (it|Mill \d+) grind\?\n\nBe brief\.$/.test(text)),
  );
  assert.equal(
    (rewriteThenAnswer(quiz, { withContext: true }).nodes!.answer as any).template,
    "{context}\n\n{rewrite}\n\nBe brief.",
  );
});

Deno.test("the filter keeps to the paper's rule, and the authors' rule keeps all that it keeps", () => {
  const fate = (before: number, after: number, giveaway: any, questionSimilarity = 5) =>
    fateOf({ original: { giveaway: before }, rewrite: { giveaway: after }, questionSimilarity } as any, {
      similarity: 5,
      giveaway,
    });
  assert.deepEqual(
    [[3, 3], [3, 4], [1, 4], [6, 7], [6, 8], [3, 5]].map(([a, b]) => `${fate(a, b, "paper")} ${fate(a, b, "authors")}`),
    [
      ...[
        "kept kept",
        "givesAway kept",
        "givesAway kept",
        "givesAway kept",
        "givesAway givesAway",
        "givesAway givesAway",
      ],
    ],
  );
  const grade = fc.integer({ min: 1, max: 10 });
  fc.assert(
    fc.property(grade, grade, grade, (a, b, similarity) => {
      assert.equal(fate(a, b, "paper", similarity) === "kept", similarity >= 5 && b <= a);
      if (fate(a, b, "paper", similarity) === "kept") assert.equal(fate(a, b, "authors", similarity), "kept");
    }),
    { seed: 0 },
  );
});

Deno.test("a leak is a match of whole words, unless the answer is yes or no, or in the question", () => {
  assert.equal(leaks("It was built by ADA VENN's firm.", "Who?", ["Bo", "the Ada Venn"]), true);
  assert.equal(leaks("It is in Vennford.", "Who?", ["Venn"]), false);
  assert.equal(leaks("There is no mill.", "Is there one?", ["No."]), null);
  assert.equal(leaks("Orn is older.", "Which is older, Orn or Pell?", ["Orn"]), null);
});
