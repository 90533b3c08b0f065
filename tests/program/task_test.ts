import assert from "node:assert/strict";
import { evaluate, exactMatch, labelSet } from "reflectory";
import { forward } from "../../lib/program/forward.ts";
import { request } from "../../lib/program/layout.ts";
import { compile } from "../../lib/program/task.ts";
import { workflow } from "../../lib/program/workflow.ts";
import { refusal, scripted, serve, toy, toyExamples, toyTask } from "../support/scripted.ts";

const sent = (layout: Parameters<typeof request>[0], input: Parameters<typeof request>[2]["input"]) =>
  request(layout, layout.prompt, { input, column: "text" }).messages.map(({ role, content }) => `${role}: ${content}`);

Deno.test("the prompt, the template and the turns make the messages", () => {
  assert.deepEqual(sent({ prompt: "P" }, { a: "1", b: "2" }), ["system: P", "user: a: 1\nb: 2"]);
  assert.deepEqual(sent({ prompt: "P" }, [{ role: "user", content: "Hi" }]), ["system: P", "user: Hi"]);
  assert.deepEqual(sent({ prompt: "Do {a}; \\boxed{a}" }, { a: "{b} $&", b: "2" }), ["user: Do {b} $&; \\boxed{a}"]);
  assert.deepEqual(sent({ prompt: "P", template: "{prompt}\n{input}" }, "x"), ["user: P\nx"]);
  assert.deepEqual(
    sent({ prompt: "P {other}", template: "T: {text}", turns: [{ input: "e", output: "o" }] }, "x"),
    ["system: P {other}", "user: T: e", "assistant: o", "user: T: x"],
  );
});

Deno.test("a task that cannot work is refused before any call", async () => {
  const model = scripted(toy),
    attempt = (change: object) => evaluate({ task: { ...toyTask, ...change }, examples: toyExamples(3), model });
  await assert.rejects(attempt({ template: "{body}" }), /has \{body\}, which example 0 lacks. It has \{input\}/);
  await assert.rejects(attempt({ template: "Hello" }), /must show the input/);
  await assert.rejects(attempt({ prompt: " " }), /must not be empty/);
  await assert.rejects(attempt({ temprature: 0 }), /temprature/);
  await assert.rejects(attempt({ metric: undefined }), /needs a metric/);
  assert.equal(model.requests.length, 0);
});

Deno.test("two nodes with the same prompt keep their traces apart", async () => {
  const task = workflow({
    metric: () => 1,
    nodes: {
      a: { prompt: "P" },
      b: { prompt: "P" },
      both: { needs: ["a", "b"], run: ({ outputs }) => JSON.stringify(outputs) },
    },
  });
  const trace = await forward(
    compile(task, toyExamples(1)).nodes,
    { a: "P", b: "P" },
    { input: "x" },
    (_, name) => Promise.resolve({ text: `from ${name}`, finish: "stop", usage: {} }),
  );
  assert.equal(trace.both.text, '{"a":"from a","b":"from b"}');
});

Deno.test("a user's function may return a truth, a number or a score", async () => {
  for (const [value, score] of [[true, 1], [0.25, 0.25], [{ score: 0.5, feedback: "f" }, 0.5]] as const) {
    assert.equal(
      (await evaluate({ task: { prompt: "p", metric: () => value }, examples: toyExamples(2), model: scripted(toy) }))
        .score,
      score,
    );
  }
});

Deno.test("a metric that throws or gives no score stops the work, and shows the example", async () => {
  const faults = [[() => NaN, /received NaN/], [() => 7, /from 0 to 1/], [() => JSON.parse("{"), /JSON/], [
    () => undefined,
    /received undefined/,
  ]] as const;
  for (const [metric, cause] of faults) {
    const error = await evaluate({
      task: { prompt: "p", metric: metric as never },
      examples: toyExamples(1),
      model: scripted(toy),
    }).catch((e) => e);
    assert.match(error.message, /example 0 \(input "item 0 on topic0", output "unknown"\)/);
    assert.match(error.message, cause);
  }
});

Deno.test("a reply that is cut off scores 0, says so, and counts as missed labels", async () => {
  const model = scripted(({ messages }) => ({
    text: `team${messages[1].content[5]}`,
    finish: messages[1].content[5] === "0" ? "length" : "stop",
  }));
  for (const [metric, score] of [[exactMatch(), 0.5], [labelSet(), 2 / 3]] as const) {
    const result = await evaluate({ task: { prompt: "p", metric }, examples: toyExamples(2), model });
    assert.equal(result.score, score);
    assert.match(JSON.stringify(result.outcomes[0]), /"score":0.*cut off/);
  }
});

Deno.test("a bad key stops the work at once, and so does a server that is down", async () => {
  for (const [status, message, most] of [[401, /OPENAI_API_KEY/, 16], [500, /seems to be down/, 100]] as const) {
    await using server = serve(() => refusal(status));
    await assert.rejects(
      evaluate({ task: toyTask, examples: toyExamples(300), model: server.model({ retries: 1 }) }),
      message,
    );
    assert.ok(server.requests.length <= most, `${server.requests.length} requests`);
  }
});
