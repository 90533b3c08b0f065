// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { flare, labelSet, openRun, paretoSearch, split } from "reflectory";
import { ModelError } from "../../lib/models/model.ts";
import { readDiagnosed } from "../../lib/optimizers/flare/reply.ts";
import { emptyProposal } from "../../lib/optimizers/step.ts";
import { fence, isReflection, journalOf, scratch, scripted, toy, toyExamples, toyRun } from "../support/scripted.ts";

const rows = (name: string, n: number) =>
  Array.from({ length: n }, (_, i) => ({ id: `${name}${i}`, input: `${name} ${i}`, target: "yes" }));
const data = { train: rows("reference", 4), calibration: rows("validation", 10), test: rows("secret", 3) };

/** A prompt that begins with the number k gets the first k examples right. */
const ladder = ({ messages: [prompt, input] }: any) =>
  Number(input.content.split(" ")[1]) < parseInt(prompt.content) ? "yes" : "no";

/** A run whose reflector gives these replies in turn. A number k stands for a new prompt that scores k of 10. */
async function climb(replies: any[], options: any = {}, more: any = {}) {
  using folder = scratch();
  const model = scripted(more.answer ?? ladder);
  const reflector = scripted((_, draw) => {
    const i = Number(draw.split("/").at(-1)), reply = replies[i - 1];
    return typeof reply === "number" ? `Diagnosis: cause ${i}\n${fence(`${reply} from iteration ${i}`)}` : reply;
  }, more.reflector);
  const task = { prompt: "2 seed", metric: (output: string) => output === "yes", ...more.task };
  const optimizer = flare({ iterations: replies.length, ...options });
  const run = await openRun(folder.path, { task, data: more.data ?? data, optimizer, model, reflector });
  await (more.fails ? assert.rejects(run.finish(), more.fails) : run.finish());
  return { run, model, reflector, sent: reflector.requests.map(({ messages }) => messages[0].content as string) };
}

const bestIn = (sent: string) => sent.match(/so far scores (.*)% in validation:\n```\n(.*)/)!.slice(1);
const recentIn = (sent: string) => [...sent.matchAll(/attempt \d+ scored (.*)%:\n```\n(.*)/g)].map((m) => m.slice(1));
const marksIn = (sent: string) => [...sent.matchAll(/^Validation \d+: (.*)/gm)].map((match) => match[1]);

Deno.test("lines 3 and 7: 40 iterations of one request, at temperature 1 and 16,000 tokens", async () => {
  const { run, reflector } = await climb(Array(41).fill(1), { iterations: undefined });
  assert.equal(run.stopReason, "iterations");
  assert.deepEqual(reflector.requests.map((r) => [r.temperature, r.maxTokens]), Array(40).fill([1, 16_000]));
});

Deno.test("lines 5, 6 and 8: the first request has the seed, its score, every example, the objective and no history", async () => {
  const { sent: [sent] } = await climb([3], { objective: "Agree more." }, { task: { description: "Agree." } });
  assert.deepEqual([bestIn(sent), recentIn(sent)], [["20", "2 seed"], []]);
  assert.match(sent, /Task: Agree\.\nObjective: Agree more\./);
  for (const { input } of data.train) assert.ok(sent.includes(`Input: ${input}\nExpected: yes`));
  data.calibration.forEach(({ input }, i) =>
    assert.ok(
      sent.includes(`${i < 2 ? "CORRECT" : "WRONG"}\nInput: ${input}\nExpected: yes\nReply: ${i < 2 ? "yes" : "no"}`),
    )
  );
});

Deno.test("line 9: each candidate answers the validation set once, with no demonstrations, and nothing sees the test set", async () => {
  const { model, sent } = await climb([5, 3, 7]);
  assert.equal(model.requests.length, (3 + 1) * 10);
  assert.ok(model.requests.every(({ messages }) => messages.length === 2 && /^validation/.test(messages[1].content)));
  assert.ok(sent.every((text) => !text.includes("secret")));
});

Deno.test("lines 8 and 11 to 16 agree with the algorithm written out, on any run of scores", async () => {
  const scores = fc.array(fc.integer({ min: 0, max: 9 }), { minLength: 1, maxLength: 7 });
  await fc.assert(
    fc.asyncProperty(scores, fc.option(fc.nat(4), { nil: undefined }), async (scores, history) => {
      const { run, sent } = await climb(scores, { history });
      let best = ["20", "2 seed"];
      const window: string[][] = [];
      scores.forEach((score, i) => {
        assert.deepEqual([bestIn(sent[i]), recentIn(sent[i])], [best, window]);
        assert.equal(marksIn(sent[i]).filter((mark) => mark === "CORRECT").length, Number(best[0]) / 10);
        const child = [`${10 * score}`, `${score} from iteration ${i + 1}`], better = 10 * score > Number(best[0]);
        if (window.push(child) > (history ?? 3)) window.shift();
        if (better) best = child;
        assert.deepEqual(run.steps[i + 1].accepted, better ? [i + 1] : []);
      });
      assert.equal(run.best.prompt, best[1]);
    }),
    { seed: 7, numRuns: 25, examples: [[[5, 5, 1, 4, 6, 0], undefined], [[2, 1], undefined]] },
  );
});

Deno.test("the history shows what `summarize` makes of each prompt", async () => {
  const { sent } = await climb([1, 1], { summarize: (prompt: string) => prompt.slice(0, 6) });
  assert.deepEqual([bestIn(sent[1]), recentIn(sent[1])], [["20", "2 seed"], [["10", "1 from"]]]);
});

Deno.test("a perfect score ends the search, even the seed's", async () => {
  const reached = await climb([4, 10, 10]), given = await climb([3], {}, { task: { prompt: "10 seed" } });
  assert.deepEqual([reached.run.stopReason, reached.run.iterations, reached.run.best.id], ["done", 2, 2]);
  assert.deepEqual([given.run.stopReason, given.sent.length], ["done", 0]);
});

Deno.test("a graded score is wrong below the threshold, and is shown", async () => {
  const task = { metric: (output: string) => output === "yes" ? 0.8 : 0.25 };
  const marks = async (threshold?: number) => marksIn((await climb([1], { threshold }, { task })).sent[0]).slice(1, 3);
  assert.deepEqual(await marks(), ["WRONG (80%)", "WRONG (25%)"]);
  assert.deepEqual(await marks(0.8), ["CORRECT (80%)", "WRONG (25%)"]);
});

Deno.test("selection is by pooled micro-F1, where the mean of each example's F1 would choose the other", async () => {
  const calibration = [{ id: "a", input: "many", target: "a,b,c,d,e,f" }, { id: "b", input: "one", target: "a" }];
  const answer = ({ messages: [prompt, input] }: any) =>
    prompt.content === "2 seed" ? "a" : input.content === "many" ? "a,b,c,d,e,f" : "z";
  const { run, sent } = await climb([1], {}, { answer, task: { metric: labelSet() }, data: { ...data, calibration } });
  // The seed's mean is (2/7 + 1) / 2 = 0.64, and the child's 0.5.
  assert.deepEqual([run.candidates.map(({ score }) => score), run.best.id], [[4 / 9, 12 / 14], 1]);
  assert.match(sent[0], /Objective: Raise micro-F1/);
});

Deno.test("a refresh shows new predictions, at twice the calls, and leaves the best score alone", async () => {
  const answer = (request: any, draw: string) => draw.includes("refresh") ? "yes" : ladder(request);
  const { run, model, sent } = await climb([1, 3], { refresh: true }, { answer });
  assert.deepEqual([marksIn(sent[1]), bestIn(sent[1])[0]], [Array(10).fill("CORRECT"), "20"]);
  assert.deepEqual([model.requests.length, run.best.id], [50, 2]);
});

Deno.test("an unusable reply spends its iteration, keeps its diagnosis, and is neither scored nor remembered", async () => {
  const cutOff = { text: "Diagnosis: slow\n```\n9 half", finish: "length" };
  const replies = [1, "Diagnosis: no idea", cutOff, fence("9 has far too many words"), 5];
  const { run, model, sent } = await climb(replies, { maxWords: 4, maxTokens: 100 });
  assert.deepEqual(run.steps.slice(2, 5).map(({ reflections: [r] }) => [r.diagnosis, r.failure]), [
    ["no idea", "The reply had no fenced block."],
    ["slow", "The reply was cut off by the token limit."],
    [undefined, "It has 6 words, and the cap is 4."],
  ]);
  assert.deepEqual([run.proposals, model.requests.length], [{ asked: 5, parsed: 2, accepted: 1 }, 30]);
  assert.deepEqual(recentIn(sent[4]), [["10", "1 from iteration 1"]]);
});

Deno.test("a prompt that comes again keeps its score, and joins the history", async () => {
  const { run, model, sent } = await climb([fence("2 seed"), 1]);
  assert.deepEqual([run.steps[1].accepted, model.requests.length, recentIn(sent[1])], [[], 20, [["20", "2 seed"]]]);
});

Deno.test("a rewrite must keep the placeholders", async () => {
  const { run, sent } = await climb([3], {}, {
    task: { prompt: "Agree with {input}" },
    answer: () => "no",
    fails: /drops/,
  });
  assert.match(sent[0], /Keep \{input\}/);
  assert.equal(run.steps[1].reflections[0].failure, "It drops the placeholder {input}.");
});

Deno.test("words copied from a reference or a validation example are flagged", async () => {
  const [first, second] = ["the kettle sings at dawn", "nobody waters the fern"];
  const add = (id: string, input: string) => ({ id, input, target: "yes" });
  const own = { ...data, train: [add("r", first)], calibration: [add("v", second), ...data.calibration] };
  const { run } = await climb([fence(`3 Say yes to "${second}" and to "${first}".`)], {}, { data: own });
  assert.deepEqual(run.steps[1].reflections[0].copies, [{ example: "r", text: first }, { example: "v", text: second }]);
});

Deno.test("a small context loses correct examples first, never a reference, and the step says so", async () => {
  const { run, sent: [sent] } = await climb([3], { maxTokens: 10 }, { reflector: { contextTokens: 400 } });
  assert.deepEqual(new Set(marksIn(sent)), new Set(["WRONG"]));
  assert.equal(sent.match(/^Reference/gm)!.length, 4);
  assert.match(run.steps[1].reflections[0].cut!, /Left out: example validation1, validation0/);
});

Deno.test("a reflector that is down, or too small for the references, stops the run and spends no iteration", async () => {
  for (const [kind, message] of [["outage", /Run again to resume/], ["overflow", /cannot hold FLARE's 30 training/]]) {
    using folder = scratch();
    const reflector = scripted(() => Promise.reject(new ModelError(kind as any, "refused")));
    const run = await toyRun(folder.path, { optimizer: flare(), reflector });
    await assert.rejects(run.step(), message as RegExp);
    assert.equal(run.iterations, 0);
  }
});

Deno.test("an unscored example is not shown as wrong, and a rewrite with few scores is not kept", async () => {
  const answer = (request: any) => {
    const [prompt, input] = request.messages.map(({ content }: any) => content);
    if (input === "validation 9" || (prompt.startsWith("9") && input > "validation 3")) {
      throw new ModelError("rejected", "filtered");
    }
    return ladder(request);
  };
  const { run, sent } = await climb([9, 1], {}, { answer });
  assert.deepEqual([marksIn(sent[0]).length, run.best.id], [9, 0]);
  assert.match(sent[1], /attempt 1 could not be scored/);
});

/** As a reflector, it adds the topic of the first wrong example to the prompt. */
function learner(request: any, draw: string) {
  const [{ content }] = request.messages;
  if (!isReflection(request) || !content.includes("Diagnosis:")) return toy(request, draw);
  const topic = content.match(/WRONG\nInput: .*topic(\d)/)[1];
  return `Diagnosis: topic${topic} is unknown.\n${fence(`${bestIn(content)[1]} topic${topic}=team${topic}`)}`;
}

Deno.test("it solves the toy task within its estimate, and a test curve is drawn afterwards", async () => {
  using folder = scratch();
  const model = scripted(learner), data = split(toyExamples(150));
  const run = await toyRun(folder.path, { optimizer: flare({ iterations: 7 }), model, data });
  const { calls } = run.estimate();
  await run.finish();
  assert.deepEqual([(await run.test()).best, model.requests.length], [1, calls.most]);
  await run.testCurve();
  const curve = run.tests.map(({ verdict }) => verdict).filter(({ candidate }) => candidate > 0);
  assert.deepEqual(curve.toSorted((a, b) => a.best! - b.best!).map(({ candidate }) => candidate), [
    1,
    2,
    3,
    4,
    5,
    6,
    7,
  ]);
});

Deno.test("reopening and forking go on as an unbroken run does; another optimizer's fork starts with no history", async () => {
  using folder = scratch();
  const at = (name: string) => `${folder.path}/${name}`, model = scripted(learner);
  const finished = async (name: string, iterations: number) =>
    (await toyRun(at(name), { optimizer: flare({ iterations }), model })).finish();
  const whole = await finished("whole", 6);
  await finished("parts", 3);
  await finished("parts", 6);
  assert.equal(journalOf(at("parts")), journalOf(at("whole")));
  const fork = await (await whole.fork(at("fork"), { at: 2 })).finish();
  assert.equal(JSON.stringify(fork.steps), JSON.stringify(whole.steps));
  await assert.rejects(toyRun(at("whole"), { optimizer: flare({ history: 2 }), model }), /history was 3, and is now 2/);

  const pareto = await (await toyRun(at("pareto"), { optimizer: paretoSearch({ iterations: 2 }), model })).finish();
  const step = await (await pareto.fork(at("switched"), { optimizer: flare() })).step();
  const sent = step.reflections[0].messages[0].content!;
  assert.deepEqual([bestIn(sent)[1], recentIn(sent)], [pareto.best.prompt, []]);
});

Deno.test("a fork from an optimizer that never scored its choice scores it, and goes on from the better prompt", async () => {
  for (const [prompt, parent] of [["7 guess", 1], ["1 guess", 0]] as const) {
    using folder = scratch();
    const guess = ({ history }: any) => {
      const step = emptyProposal(1, [0]);
      history.admit(step, { main: prompt }, [0]);
      return Promise.resolve(step);
    };
    const task = { prompt: "2 seed", metric: (output: string) => output === "yes" };
    const optimizer = { ...flare({ iterations: 1 }), name: "guess", step: guess };
    const run = await (await openRun(`${folder.path}/a`, { task, data, optimizer, model: scripted(ladder) })).finish();
    const fork = await run.fork(`${folder.path}/b`, { optimizer: flare(), reflector: scripted(() => fence("5 next")) });
    const { parents, chosen } = await fork.step();
    assert.deepEqual([parents, chosen], [[parent], parent || 2]);
  }
});

Deno.test("a reply's diagnosis and prompt come apart, however long the diagnosis", () => {
  const long = "The rules miss sarcasm. ".repeat(30).trim(), prompt = "Use ```json``` fences:\n```json\n{}\n```\nGo.";
  for (const opening of ["Diagnosis: ", "**Diagnosis:** ", "## Diagnosis\n", "**Diagnosis**: ", ""]) {
    const text = `${opening}${long}\n\n\`\`\`\`text\n${prompt}\n\`\`\`\``;
    assert.deepEqual(readDiagnosed({ text, finish: "stop" }), { diagnosis: long, prompt });
  }
});

Deno.test("wrong settings are refused by name", () => {
  for (const options of [{ history: -1 }, { threshold: 2 }, { summarize: "short" }, { window: 3 }] as any[]) {
    assert.throws(() => flare(options), new RegExp(Object.keys(options)[0]));
  }
});
