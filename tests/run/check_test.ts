// Not quick: it makes some hundreds of checks, to count their errors.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { check, defineModel, exactMatch, fields, judge, macroF1, openRun, split, workflow, zeroShot } from "reflectory";
import { mathEquivalence, multipleChoice, tokenF1, toolCall } from "reflectory";
import { recalledMetric } from "../../lib/run/recall.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { asJson } from "../../lib/text/json.ts";
import { appRun, oneCall, topicServer } from "../program/apps.ts";
import { finished, ROOT, start } from "../support/cli.ts";
import { completion, journalOf, refusal, scratch } from "../support/scripted.ts";
import { topicExamples, topicRun } from "../support/topics.ts";

/** Each row has its own chance of a right answer, 80% on average, and each answer is drawn afresh. */
function noisy(day: string, loss = 0) {
  return defineModel({
    name: "noisy",
    concurrency: 200,
    send({ messages }) {
      const row = messages[1].content!, chance = seeded("row", row)() < 0.5 ? 0.95 : 0.65;
      return seeded(day, row)() < chance * (1 - loss / 0.8) ? "yes" : "no";
    },
  });
}

Deno.test("a check errs no more often than docs/reference/shipping.md says, and finds the losses that it says", async () => {
  const rows = Array.from({ length: 152 }, (_, i) => ({ id: `${i}`, input: `${i}`, target: "yes" }));
  const data = { train: rows.slice(0, 1), calibration: rows.slice(1, 2), test: rows.slice(2) };
  const losses = [0, 0.05, 0.1, 0.2], alarms = losses.map(() => 0), runs = 200;
  for (let i = 0; i < runs; i++) {
    using folder = scratch();
    const task = { prompt: "Answer.", metric: exactMatch() };
    await (await openRun(folder.path, { task, data, model: noisy(`${i}`), optimizer: zeroShot() })).test();
    for (const [k, loss] of losses.entries()) {
      alarms[k] += Number((await check(folder.path, { model: noisy(`${i} later`, loss) })).finding === "worse");
    }
  }
  assert.ok(alarms[0] <= 0.025 * runs + 2 * Math.sqrt(0.025 * runs) && alarms[3] >= 0.9 * runs, `${alarms}`);
  const stated = readFileSync(`${ROOT}/docs/reference/shipping.md`, "utf8").match(/^\| "Worse" .*/m)![0].match(
    /[\d.]+(?=%)/g,
  );
  assert.deepEqual(stated, alarms.map((count) => (100 * count / runs).toFixed(1)));
});

Deno.test("the command passes an unchanged model, fails a regression with 3, and takes an outage for neither", async () => {
  using folder = scratch();
  let trouble = (_: unknown): unknown => undefined;
  await using server = topicServer((body) => trouble(body));
  const run = await (await topicRun(folder.path, { model: server.model() })).finish();
  await assert.rejects(check(folder.path), /has not been tested/);
  await run.test();
  const journal = journalOf(folder.path);
  const checked = async (...args: string[]) => {
    server.requests.length = 0;
    const result = await finished(start("check", [folder.path, ...args]));
    return { ...result, summary: readFileSync(`${folder.path}/check.md`, "utf8") };
  };

  const same = await checked("--margin", "10", "--json");
  assert.deepEqual([same.code, JSON.parse(same.out).finding, server.requests.length], [0, "no worse", 60]);
  assert.match(same.summary, /^### Reflectory: no worse/);

  writeFileSync(`${folder.path}/edited.txt`, "Name the team.\n");
  const edited = await checked("--prompt-file", `${folder.path}/edited.txt`);
  assert.deepEqual([edited.code, /60 for the worse[^]*ticket number/.test(edited.summary)], [3, true]);

  trouble = (body) => Object(body).model === "other" ? "red" : undefined;
  assert.equal((await checked("--model", "other")).code, 3);

  for (const outage of [() => refusal(401), () => refusal(400, { code: "content_filter" })]) {
    trouble = outage;
    assert.deepEqual(await checked().then(({ code, summary }) => [code, /no verdict/.test(summary)]), [1, true]);
  }
  assert.equal((await finished(start("check", []))).code, 2);
  assert.equal(journalOf(folder.path), journal);
});

Deno.test("a change of the served model is named, and a program is checked with its own task", async () => {
  using folder = scratch();
  let name = "m-march";
  await using server = topicServer(() => completion("red", {}, { model: name }));
  const task = oneCall(server.url);
  await (await appRun(folder.path, task, { optimizer: zeroShot() })).test();
  name = "m-june";
  await assert.rejects(check(folder.path), /Give its 'task'/);
  await assert.rejects(check(folder.path, { task, metric: tokenF1() }), /metric is not the one/);
  assert.match((await check(folder.path, { task })).notices.join(), /as "m-march" then, and as "m-june" today/);
  assert.equal(server.requests.length, 40);
});

Deno.test("a workflow and its judge are made again from the folder, and a secret setting is asked for", async () => {
  using folder = scratch();
  await using server = topicServer(({ model }) => model === "judge" ? "Grade: 3" : "red");
  const task = workflow({
    nodes: { a: { prompt: "Think." }, b: { prompt: "Answer.", needs: ["a"] } },
    metric: judge({ scale: 5 }),
  });
  const options = {
    task,
    data: split(topicExamples(8, 30)),
    optimizer: zeroShot(),
    reflector: server.model({ model: "judge" }),
  };
  await (await openRun(`${folder.path}/a`, { ...options, model: server.model() })).test();
  assert.partialDeepStrictEqual(await check(`${folder.path}/a`), { b: { score: 0.5 }, spent: { calls: 30 } });
  await (await openRun(`${folder.path}/b`, { ...options, model: server.model({ extraBody: { user: "someone" } }) }))
    .test();
  await assert.rejects(check(`${folder.path}/b`), /--extra-body again/);
  assert.equal((await finished(start("check", [`${folder.path}/b`, "--extra-body", '{"user":"someone"}']))).code, 0);
});

Deno.test("each of our metrics is made again with its settings, unless it was given a function", () => {
  const tools = [{ type: "function" as const, function: { name: "f" } }];
  const recall = ({ name, settings }: { name: string; settings?: unknown }) =>
    recalledMetric(asJson({ metric: { name, settings }, task: { tools } }) as never);
  const metrics = [
    fields({ model: { weight: 2 } }),
    macroF1({ several: true }),
    multipleChoice({ letters: "AB" }),
    mathEquivalence({ tolerance: 0.1 }),
    toolCall({ tools, freeText: ["note"] }),
    judge({ rubric: "Brief.", criteria: { tone: "Kind." } }),
  ];
  for (const metric of metrics) assert.deepEqual(recall(metric).settings, metric.settings);
  assert.throws(() => recall(exactMatch({ extract: (text) => text })), /code that is not stored/);
});
