// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { CapReached, contrastTable, estimateRewriting, fateTable, judge, leakTable, loadRewriting } from "reflectory";
import { findingView } from "../../lib/papers/answer-free/views.ts";
import { tangoInterval } from "../../lib/statistics/intervals.ts";
import { near } from "../support/near.ts";
import { answerer, mills, quiz, staff, stageOf, tagged, textOf, toyRewriting } from "../support/rewriting.ts";
import { refusal, scratch, scripted, serve } from "../support/scripted.ts";

const BOTH = ["answer-blind", "answer-aware"];
const rows = (table: any): any[] => table.objects();
const reply = (body: any) => stageOf(body) ? staff(body) : answerer(body);
const numberOf = (request: any) => Number(textOf(request).match(/\((\d+)\)|Mill (\d+)/).slice(1).join(""));

Deno.test("a sentinel in the target reaches no blind rewriter and no answerer, in the requests that are sent", async () => {
  using folder = scratch();
  await using server = serve((body) => body.model === "grader" && !stageOf(body) ? "Grade: CORRECT" : reply(body));
  const examples = mills(4).map((example) => ({ ...example, target: ["SENTINEL", "SENTINEL too"] }));
  const options = {
    datasets: { mills: { task: { ...quiz, metric: judge() }, examples } },
    ...{ rewriter: server.model({ model: "rewriter" }), judge: server.model({ model: "grader" }) },
    models: [server.model({ model: "answerer" })],
  };
  const roles = (holds: boolean) =>
    new Set(
      server.requests.filter((body) => /sentinel/i.test(JSON.stringify(body)) === holds).map((body) =>
        stageOf(body) ?? body.model
      ),
    );
  await toyRewriting(folder.path, options);
  assert.deepEqual(roles(true), new Set(["grader"]));
  assert.deepEqual(roles(false), new Set(["Edit", "Rewrite", "Rate", "Compare", "answerer"]));
  await toyRewriting(folder.path, { ...options, modes: ["answer-aware"] });
  assert.deepEqual(roles(true), new Set(["grader", "Edit", "Rewrite", "Rate", "Compare"]));
  // The grader has the original question, and never the rewriter's own answer.
  for (const body of server.requests.filter((body) => body.model === "grader" && !stageOf(body))) {
    assert.match(tagged(body, "input"), /^What does it grind \(\d\)\?$/);
    assert.doesNotMatch(textOf(body), /rye/);
  }
});

Deno.test("each condition shows just its own texts, and the rewriter only the answer-free context", async () => {
  using folder = scratch();
  const model = scripted(answerer), rewriter = scripted((request) => staff(request));
  const { questions: [{ scores }] } = await toyRewriting(folder.path, {
    datasets: { mills: { task: quiz, examples: mills(2).slice(1) } },
    models: [model],
    rewriter,
  });
  assert.deepEqual(model.requests.map(({ messages }) => messages[1].content.replace(/\n\nBe brief\.[^]*/, "")), [
    "What does it grind (1)?",
    "Mill 1 is old. It grinds grain1.\n\nWhat does it grind (1)?",
    "Mill 1 is old.\n\nWhat does it grind (1)?",
    "What does Mill 1 grind?",
    "Mill 1 is old.\n\nWhat does Mill 1 grind?",
    "Mill 1 is old.\n\nWhat does it grind (1)?",
  ]);
  assert.ok(model.requests.every(({ messages }) => messages[0].content === quiz.prompt));
  assert.match(model.requests.at(-1).messages[1].content, /Be brief\.\n\nFirst rewrite[^]*"answer" alone[^]*\}$/);
  assert.deepEqual(Object.values(scores.scripted), [0, 1, 0, 1, 1, 0]);
  assert.doesNotMatch(textOf(rewriter.requests.find((request) => stageOf(request) === "Rewrite")), /grain/);
});

Deno.test("a rewrite is made once for all models, and a dropped question is in no condition", async () => {
  using folder = scratch();
  const changes = {
    Edit: (request: any) => numberOf(request) === 5 ? { passage: tagged(request, "passage") } : {},
    Rewrite: (request: any) =>
      numberOf(request) === 1
        ? "Sorry."
        : numberOf(request) === 6
        ? { question: "What does Mill 6 grind, GRAIN6?" }
        : {},
    Rate: (request: any) => tagged(request, "question").includes("Mill 2 ") ? { giveaway: 3 } : {},
    Compare: (request: any) =>
      numberOf(request) === 3 ? { questionSimilarity: 4 } : numberOf(request) === 4 ? { answerSimilarity: 4 } : {},
  };
  const rewriter = scripted((request) => staff(request, changes));
  const models = ["a", "b"].map((name) => ({ ...scripted(answerer), name }));
  const found = await toyRewriting(folder.path, { rewriter, models, modes: BOTH });
  assert.equal(rewriter.requests.filter((request) => stageOf(request) === "Rewrite").length, 2 * 12);
  assert.deepEqual(
    rows(fateTable(found)).map(({ kept, failed, dissimilar, givesAway }) => [kept, failed, dissimilar, givesAway]),
    [[9, 1, 1, 1], [8, 1, 2, 1]],
  );
  assert.ok(models[0].requests.every((request) => !/\([123]\)|Mill [123] /.test(textOf(request))));
  assert.deepEqual(rows(leakTable(found)).slice(0, 3).map(({ checked, leaked }) => [checked, leaked]), [[12, 12], [
    12,
    1,
  ], [11, 1]]);

  const contrasts = rows(contrastTable(found)),
    sizes = (table: any[]) => new Set(table.map(({ mode, n }) => `${mode} ${n}`));
  assert.equal(contrasts.length, 7 * 2 * 2);
  assert.deepEqual(sizes(contrasts), new Set(["answer-blind 9", "answer-aware 8"]));
  assert.deepEqual(sizes(rows(contrastTable(found, { common: true }))), new Set(["answer-blind 8", "answer-aware 8"]));
  // Under the answer-free context, only the one whose answer leaked is right.
  const { baseline, score, low, high } = contrasts.find(({ contrast }) => contrast === "rewrite vs original+afc");
  const interval = tangoInterval(8, 0, 9, 0.95);
  [100 / 9, 100, 100 * interval.low, 100 * interval.high].forEach((value, i) =>
    near([baseline, score, low, high][i], value)
  );
  near(contrasts.find(({ contrast }) => contrast === "single-call vs original+afc").gain, 100 / 9);
});

Deno.test("the alignment is the change in cosine similarity to the answer-free context", async () => {
  using folder = scratch();
  const vector = (text: string) => text.endsWith("old.") ? [2, 0] : text.includes("Mill") ? [4, 3] : [3, 4];
  const embedder = { name: "flat", identity: {}, embed: (texts: string[]) => Promise.resolve(texts.map(vector)) };
  near(rows(contrastTable(await toyRewriting(folder.path, { embedder })))[0].alignment, 0.8 - 0.6);
});

Deno.test("a cap pauses the experiment, a higher one pays for nothing twice, and a finished one sends nothing", async () => {
  using a = scratch(), b = scratch();
  await using server = serve(reply);
  const options = { rewriter: server.model(), models: [server.model()], modes: BOTH };
  const whole = await toyRewriting(a.path, options), calls = server.requests.length;
  for (const cap of [25, 130]) {
    await assert.rejects(toyRewriting(b.path, { ...options, budget: { calls: cap } }), CapReached);
    assert.equal(server.requests.length, calls + cap);
  }
  await assert.rejects(loadRewriting(b.path), /no finished rewriting experiment/);
  for (const _ of [1, 2]) assert.deepEqual((await toyRewriting(b.path, options)).questions, whole.questions);
  assert.deepEqual([server.requests.length, (await loadRewriting(b.path)).spent.calls], [2 * calls, calls]);
});

Deno.test("an outage is not a wrong answer, and a server without schemas is asked without them", async () => {
  using a = scratch(), b = scratch();
  let down = (body: any) => !stageOf(body) && textOf(body).includes("does Mill 7");
  await using server = serve((body) =>
    body.response_format && stageOf(body) ? refusal(400) : down(body) ? refusal(500) : reply(body)
  );
  const options = { rewriter: server.model({ retries: 0 }), models: [server.model({ retries: 0 })] };
  const sized = async () =>
    rows(contrastTable(await toyRewriting(a.path, options))).find(({ contrast }) => contrast === "rewrite vs original");
  const { n, score } = await sized();
  assert.deepEqual([n, score], [11, 100]);
  down = () => false;
  assert.equal((await sized()).n, 12);
  down = () => true;
  await assert.rejects(toyRewriting(b.path, options), /seems to be down/);
});

Deno.test("a saved copy has the same tables and no text, and a question shows its text as text", async () => {
  using folder = scratch();
  const examples = mills(3).map(({ input, ...rest }) => ({
    ...rest,
    input: { ...input, question: `<img src=x> ${input.question}` },
  }));
  const found = await toyRewriting(join(folder.path, "own"), { datasets: { mills: { task: quiz, examples } } });
  await found.save(join(folder.path, "copy"));
  assert.doesNotMatch(Deno.readTextFileSync(join(folder.path, "copy/rewriting.json")), /grind|grain|rye|Mill|guess/);
  const copy = await loadRewriting(join(folder.path, "copy"));
  for (const table of [contrastTable, fateTable, leakTable]) assert.deepEqual(rows(table(copy)), rows(table(found)));
  await assert.rejects(found.save(join(folder.path, "own")), /would replace/);
  const [own, bare] = [found, copy].map(({ questions }) => findingView(questions[0]).html.markup);
  assert.match(own, /&#60;img src=x&#62;.*What does Mill 0 grind/s);
  assert.doesNotMatch(own + bare, /<img/);
});

Deno.test("a bad experiment is refused by name, before anything is written", async () => {
  using folder = scratch();
  const place = join(folder.path, "new"),
    refused = (options: any, message: RegExp) => assert.rejects(toyRewriting(place, options), message);
  const dataset = (changes: any) => ({ datasets: { d: { task: quiz, examples: mills(), ...changes } } });
  await refused(
    dataset({ examples: [{ id: "x", input: "Only a question", target: "a" }] }),
    /dataset d\. Example x must have the input fields/,
  );
  await refused(dataset({ examples: [{ ...mills()[0], target: undefined }] }), /Example 0 has no target/);
  await refused(dataset({ task: { ...quiz, template: "{question}" } }), /\{question\}.*It has \{input\}/);
  await refused({ modes: ["blind"] }, /answer-blind/);
  await refused({ models: [scripted(answerer), scripted(answerer)] }, /different names/);
  await refused({ filter: { similarity: 50 } }, /similarity/);
  await refused({ budget: { call: 5 } }, /call/);
  assert.ok(!existsSync(place));
});

Deno.test("each stage has its own model, reasons first, and is told the method; an unchanged rewrite is counted", async () => {
  using folder = scratch();
  const same = {
    Rewrite: (request: any) =>
      numberOf(request) < 3 ? { question: `${tagged(request, "question").toUpperCase()}!` } : {},
  };
  const [remover, rewriter, judge] = ["a", "b", "c"].map((name) => ({
    ...scripted((request) => staff(request, same)),
    name,
  }));
  const model = scripted(answerer);
  const task = { ...quiz, prompt: "Answer the question. If a context comes with it, rely on that." };
  const options = { datasets: { mills: { task, examples: mills() } }, remover, rewriter, judge, models: [model] };
  const found = await toyRewriting(folder.path, options);
  const stages = [remover, rewriter, judge].map(({ requests }) => [...new Set(requests.map(stageOf))].sort().join());
  assert.deepEqual([stages, found.remover], [["Edit", "Rewrite", "Compare,Rate"], "a"]);
  for (const { requests: [{ format }] } of [remover, rewriter, judge]) {
    assert.equal(format.schema.required[0], "analysis");
  }
  assert.match(
    textOf(rewriter.requests[0]),
    /filling in the background.*stating its assumptions.*as long as that takes/,
  );
  assert.ok(model.requests.every((request) => !/rely on/.test(textOf(request))));
  assert.equal(rows(fateTable(found))[0].unchanged, 3);

  const { calls, dollars, warnings } = estimateRewriting({ ...options, budget: { calls: 100 } });
  assert.deepEqual([calls, dollars, warnings.length], [{ least: 60, most: 132 }, null, 1]);
  assert.equal(found.spent.calls, calls.most);
});

Deno.test("another experiment's folder is refused, and findings that would be lost are kept", async () => {
  using folder = scratch();
  const own = join(folder.path, "own"), copy = join(folder.path, "copy");
  const first = await toyRewriting(own);
  await first.save(copy);
  const others = mills().map(({ input, ...rest }) => ({
    ...rest,
    input: { ...input, question: `${input.question}?` },
  }));
  await assert.rejects(
    toyRewriting(own, { datasets: { mills: { task: quiz, examples: others } } }),
    /on other questions/,
  );
  await assert.rejects(
    toyRewriting(own, { rewriter: { ...scripted(staff), name: "b" } }),
    /whose rewriter is scripted/,
  );
  await assert.rejects(toyRewriting(copy), /holds a saved experiment/);
  assert.deepEqual((await loadRewriting(own)).questions, first.questions);

  const both = await toyRewriting(own, { modes: BOTH });
  assert.ok(!existsSync(join(own, "earlier-1")));
  await toyRewriting(own);
  assert.deepEqual((await loadRewriting(join(own, "earlier-1"))).questions, both.questions);
});
