// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { embeddings, evaluate, expectedCalls, flare, labelSet, openRun, readExamples } from "reflectory";
import { retrievalWorkflow, split, toolCall } from "reflectory";
import { completion, fence, isReflection, scratch, scripted, serve } from "../support/scripted.ts";

const numbers = Array.from({ length: 60 }, (_, i) => i);
const sentIn = (step: any): string => step.reflections[0].messages[0].content;

async function fromFile(folder: string, name: string, lines: string[], columns: any) {
  Deno.writeTextFileSync(`${folder}/${name}`, lines.join("\n"));
  return await readExamples(`${folder}/${name}`, columns);
}

Deno.test("several labels in a spreadsheet's cell are learnt by micro-F1", async () => {
  using folder = scratch();
  const lines = ["text,tags", ...numbers.map((i) => `note ${i} is late and wet,delay; damage`)];
  const data = split(await fromFile(folder.path, "notes.csv", lines, { input: "text", target: "tags" }));
  const model = scripted((request) =>
    isReflection(request) ? fence("delay, damage") : request.messages[0].content.replace("Tag it.", "delay, theft")
  );
  const task = { prompt: "Tag it.", metric: labelSet() };
  const run = await (await openRun(`${folder.path}/run`, { task, data, optimizer: flare(), model })).finish();
  assert.match(sentIn(run.steps[1]), /WRONG \(50%\)[^]*Missed: "damage". Should not be there: "theft"/);
  const { seed, best } = await run.test();
  assert.deepEqual([seed, best], [0.5, 1]);
});

Deno.test("tool calls go through the API, and the reflector is told of broken JSON, a wrong tool and a wrong argument", async () => {
  using folder = scratch();
  const parameters = { type: "object", properties: { frame: { type: "string" } }, required: ["frame"] };
  const tools: any[] = ["find", "hold"].map((name) => ({ type: "function", function: { name, parameters } }));
  const call = (name: string, given: string) => ({ id: name, type: "function", function: { name, arguments: given } });
  const lines = numbers.map((i) =>
    JSON.stringify({
      messages: [
        { role: "user", content: `Hold bike ${i}` },
        ...["find", "hold"].flatMap((name) => [
          { role: "assistant", tool_calls: [call(name, `{"frame":"B-${i}"}`)] },
          { role: "tool", tool_call_id: name, content: "Done." },
        ]),
      ],
    })
  );
  const lessons = [["json", /Broken JSON/], ["order", /Wrong tool/], ["prefix", /Wrong argument: frame/]] as const;
  await using server = serve((body) => {
    const [{ content: prompt }, ...turns] = body.messages;
    if (isReflection(body)) {
      return fence(
        lessons.slice(0, lessons.findIndex(([, fault]) => fault.test(prompt)) + 1).map(([word]) => word).join(),
      );
    }
    assert.deepEqual(body.tools, tools);
    const name = prompt.includes("order") && turns.at(-1).role === "tool" ? "hold" : "find";
    const given = `{"frame":"${prompt.includes("prefix") ? "B-" : ""}${turns[0].content.match(/\d+/)}"}`;
    const tool_calls = [call(name, prompt.includes("json") ? given : given.slice(0, -1))];
    return completion(null, { finish_reason: "tool_calls", message: { tool_calls } });
  });
  const data = split(expectedCalls(await fromFile(folder.path, "chats.jsonl", lines, { input: "messages" })));
  const task = { prompt: "Help.", tools, metric: toolCall({ tools }) };
  const run = await openRun(`${folder.path}/run`, { task, data, optimizer: flare(), model: server.model() });
  await run.finish();
  // In sixths: the first and the second call's tool, arguments and schema.
  assert.deepEqual(run.candidates.map(({ score }) => Number((6 * score!).toFixed(6))), [1, 3, 4, 6]);
  assert.equal((await run.test()).best, 1);
});

const corpus = numbers.map((i) => `Frame f${i} weighs w${i}`);
const questions = ["question,answer,evidence", ...numbers.map((i) => `How heavy is bike ${i}?,w${i},Frame f${i}`)];
const columns = { input: "question", target: ["answer", "evidence"] };

/** It finds the passage only once told to search by frame, and is brief only once told so. */
function reader(request: any) {
  const [{ content: prompt }, asked] = request.messages;
  if (isReflection(request)) return fence(prompt.includes('This is the step "query"') ? "By frame." : "Be brief.");
  const found = asked.content.match(/^context: .*(w\d+)/)?.[1] ?? "unknown";
  if (asked.content.startsWith("context:")) return prompt === "Be brief." ? found : `It is ${found}`;
  return prompt === "By frame." ? `f${asked.content.match(/\d+/)}` : "heavy";
}

Deno.test("under retrieval, the query's prompt moves the retrieval part, and the answer's prompt the rest", async () => {
  using folder = scratch();
  const data = split(await fromFile(folder.path, "questions.csv", questions, columns));
  const open = (options: any) =>
    openRun(`${folder.path}/run`, {
      task: retrievalWorkflow(options),
      data,
      optimizer: flare(),
      model: scripted(reader),
    });
  const run = await (await open({ corpus, count: 1 })).finish();
  const parts = run.steps.map((
    { evaluations: [{ score, outcomes: [first] }] }: any,
  ) => [first.counts, +score.toFixed(6)]);
  assert.deepEqual(parts, [
    [{ retrieval: 0, generation: 0 }, 0],
    [{ retrieval: 1, generation: 0.5 }, 0.65],
    [{ retrieval: 1, generation: 1 }, 1],
  ]);
  assert.match(sentIn(run.steps[1]), /Reply: heavy\nFeedback: .*Retrieval missed "Frame f\d+"/);
  assert.match(sentIn(run.steps[2]), /context: Frame f\d+ weighs[^]*attempt 1 for the step "query" scored 65%/);
  assert.equal(await run.predict("How heavy is bike 7?"), "w7");
  await assert.rejects(open({ corpus, count: 2 }), /count was 1, and is now 2/);
  await assert.rejects(open({ corpus: corpus.slice(1), count: 1 }), /corpus was/);
});

Deno.test("the workflow searches by embeddings too, and refuses an index of another corpus", async () => {
  const embed = (texts: readonly string[]) =>
    Promise.resolve(texts.map((text) => numbers.map((i) => Number(text.match(/\d+/)![0] === `${i}`))));
  const pending = embeddings(corpus, { model: { name: "one-hot", identity: {}, embed } }), index = await pending;
  const examples = [{ id: "1", input: "How heavy is bike 7?", target: { answer: "w7", evidence: ["Frame f7"] } }];
  const model = scripted((request) => request.messages[1].content.startsWith("context:") ? "w7" : "number 7");
  const scores = [index, undefined].map((index) =>
    evaluate({ task: retrievalWorkflow({ corpus, index }), examples, model })
  );
  assert.deepEqual((await Promise.all(scores)).map(({ score }) => score), [1, 0.7]);
  assert.throws(
    () => retrievalWorkflow({ corpus: corpus.slice(1), index }),
    /index has 60 passages, and the corpus 59/,
  );
  assert.throws(() => retrievalWorkflow({ corpus, index: pending as any }), /await embeddings/);
  assert.throws(() => retrievalWorkflow({ corpus: [{ text: "x" }] as any }), /a list of passages/);
});
