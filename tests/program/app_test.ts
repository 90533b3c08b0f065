// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import * as reflectory from "reflectory";
import { CapReached, evaluate, exactMatch, exportRun, jointSearch, loadRun, program, split } from "reflectory";
import { pack } from "../../lib/explorer/pack.ts";
import { textOf } from "../../lib/explorer/browser/data.ts";
import { redacted } from "../../lib/study/redact.ts";
import { completion, fence, journalOf, refusal, scratch, scripted, serve } from "../support/scripted.ts";
import { TEAMS, topicExamples, topicReflector } from "../support/topics.ts";
import { appRun, askWith, examples, KEY, oneCall, topicServer } from "./apps.ts";

const optimizer = jointSearch({ iterations: 3 });
const swallowing = (ask: () => Promise<string>) => ask().catch(() => "Sorry");
const isAbout = (topic: number) => (body: any) => body.messages.at(-1).content.includes(`topic${topic}`);

Deno.test("a program is improved, counted and priced, and its result is a file of prompts", async () => {
  using folder = scratch();
  await using server = topicServer();
  const task = oneCall(server.url, undefined, { prices: { m: { input: 1, output: 2 } } });
  const reflector = { ...topicReflector(), price: { input: 0, output: 0 } };
  const run = await (await appRun(folder.path, task, { optimizer, reflector })).finish();
  assert.equal((await run.test()).finding, "gain");
  assert.equal(run.spent.calls, server.requests.length + reflector.requests.length);
  assert.equal(Math.round(run.spent.dollars * 1e6), 30 * server.requests.length);

  assert.deepEqual((await exportRun(run)).map((path) => path.split("/").at(-1)), ["prompts.json", "report.html"]);
  const { system } = JSON.parse(readFileSync(`${folder.path}/prompts.json`, "utf8"));
  const { input, target } = run.data.test[0];
  assert.deepEqual([await askWith(server.url, fetch, system, `${input}`), await run.predict(input)], [target, target]);
  assert.ok((await run.attribute({ calls: 400 })).numRows() > 0);
  assert.throws(() => run.messages("x"), /makes its own messages/);

  const packed = pack(await loadRun(folder.path));
  assert.match(
    textOf(packed, packed.evaluations[0].earlierOutputs.find(Boolean)!),
    /system: \[the prompt "system"\]\nuser: ticket/,
  );
  assert.doesNotMatch(JSON.stringify(redacted(run)), /ticket number \d+ is about/);
});

Deno.test("under caps and any timing, a program's run ends as an unbroken one, and pays for nothing twice", async () => {
  using folder = scratch();
  await using server = topicServer(() => sleep(5 * Math.random()));
  const twice = async (ask: () => Promise<string>) => {
    const chain = async () => (await ask(), await ask());
    return (await Promise.all([chain(), ask()]))[0];
  };
  const open = (name: string, budget = {}) =>
    appRun(`${folder.path}/${name}`, oneCall(server.url, twice), { optimizer, budget });
  await (await (await open("whole")).finish()).test();
  const paid = server.requests.splice(0).length;
  for (const calls of [30, 230, 300]) {
    const run = await (await open("capped", { calls })).finish();
    assert.ok(run.stopReason === "calls" && server.requests.length <= calls);
    // Three calls an example are kept for the test, though the program has one prompt.
    if (calls > 30) assert.ok(run.spent.calls <= calls - 120);
  }
  const run = await (await open("capped")).finish();
  assert.deepEqual(run.estimate().calls, { least: 60, most: 120 });
  await run.test();
  assert.deepEqual([journalOf(`${folder.path}/capped`), server.requests.length], [
    journalOf(`${folder.path}/whole`),
    paid,
  ]);
});

Deno.test("no key is stored, though the server quotes it and the program logs it", async () => {
  using folder = scratch();
  await using server = topicServer((body) =>
    isAbout(1)(body) ? refusal(400, { code: "content_filter", message: KEY }) : isAbout(2)(body) ? KEY : undefined
  );
  const task = oneCall(server.url, (ask, _, { log }) => (log({ KEY }), ask()));
  const run = await appRun(folder.path, task, { optimizer });
  await run.step();
  await exportRun(run);
  const stored = readdirSync(folder.path).map((name) => readFileSync(`${folder.path}/${name}`, "latin1")).join();
  assert.ok(stored.includes("[key]") && !stored.includes(KEY));
});

Deno.test("an outage that the program swallows leaves its example unscored, and a cap or a bad key stops the work", async () => {
  let trouble: (body: any) => unknown = (body) =>
    isAbout(3)(body) ? refusal(500, {}, { "retry-after-ms": "0" }) : undefined;
  await using server = topicServer((body) => trouble(body));
  const task = oneCall(server.url, swallowing), few = examples.slice(0, 16);
  const { n, outcomes } = await evaluate({ task, examples: few });
  assert.deepEqual([n, server.requests.length], [14, 14 + 2 * 7]); // The client makes no retries of its own.
  assert.match(Object(outcomes[3]).reason, /answered 500/);
  trouble = () => {};
  await assert.rejects(evaluate({ task, examples, budget: { calls: 10 } }), CapReached);
  await assert.rejects(evaluate({ task, examples, budget: { dollars: 1 } }), /needs the price of m/);
  trouble = () => refusal(401);
  await assert.rejects(evaluate({ task, examples }), /Check the key/);
});

Deno.test("a refusal that the program gets round is no failure, and one that it swallows is", async () => {
  await using server = topicServer(({ model }) =>
    model === "tiny" ? refusal(400, { code: "context_length_exceeded" }) : undefined
  );
  const task = (fallback: (ask: () => Promise<string>) => unknown) =>
    oneCall(
      server.url,
      (ask, input, { fetch }) =>
        askWith(server.url, fetch, "", input, "tiny").catch(({ code }) => code && fallback(ask)),
    );
  assert.equal((await evaluate({ task: task((ask) => ask()), examples })).n, 60);
  assert.equal((await evaluate({ task: task(() => "Sorry"), examples })).n, 0);
});

Deno.test("another request passes through untouched, and its outage counts too", async () => {
  const seen: unknown[] = [];
  await using server = topicServer();
  await using search = serve((body, { url, headers }) => {
    seen.push([url.split("/").at(-1), body, headers.get("x-own")]);
    return new Response("found", { status: body.query.includes("topic3") ? 503 : 201, headers: { "x-back": "yes" } });
  });
  const task = oneCall(server.url, async (ask, query, { fetch }) => {
    const request = new Request(`${search.url}/messages`, {
      method: "POST",
      body: JSON.stringify({ query }),
      headers: { "x-own": "1", "content-type": "application/json" },
    });
    const response = await fetch(request);
    if (response.ok) {
      assert.deepEqual([response.status, response.headers.get("x-back"), await response.text()], [201, "yes", "found"]);
    }
    return await ask();
  });
  const { n, spent, outcomes } = await evaluate({ task, examples: examples.slice(0, 8) });
  assert.deepEqual([n, spent.calls, seen.length], [7, 8, 8]);
  assert.ok(
    seen.some((one) => JSON.stringify(one) === JSON.stringify(["messages", { query: examples[0].input }, "1"])),
  );
  assert.match(Object(outcomes[3]).reason, /request to 127.0.0.1:\d+ was answered 503/);
});

Deno.test("a bug is shown with its example; an error that a reply caused scores 0, and is told", async () => {
  using folder = scratch();
  await using server = topicServer();
  const early = oneCall(server.url, (ask, input) => input.includes("number 7 ") ? (undefined as any).length : ask());
  await assert.rejects(
    evaluate({ task: early, examples }),
    /failed on example 7 \(input "ticket number 7.*TypeError[^]*app_test.ts/,
  );
  await assert.rejects(
    evaluate({ task: oneCall(server.url, async (ask) => void await ask()), examples }),
    /returned undefined/,
  );

  const parsing = (when: RegExp) =>
    oneCall(server.url, async (ask, input) => when.test(input) ? JSON.parse(await ask()) : ask());
  const run = await appRun(`${folder.path}/some`, parsing(/topic[12]/));
  const { evaluations: [{ n, outcomes }] } = await run.scoreSeed();
  assert.equal(n, 20);
  assert.ok(outcomes.some((one: any) => /The program threw SyntaxError/.test(one.feedback)));
  assert.equal(run.caveats.filter((notice) => /failed on example \d+ .*SyntaxError/.test(notice)).length, 1);
  await assert.rejects(
    (await appRun(`${folder.path}/all`, parsing(/./))).scoreSeed(),
    /every calibration example.*SyntaxError/,
  );
});

Deno.test("a loop that never ends meets a limit, even if it swallows every error", async () => {
  await using server = topicServer();
  const one = examples.slice(0, 1);
  const calling = oneCall(server.url, async (ask) => {
    while (true) await swallowing(ask);
  }, { maxCalls: 4 });
  const { outcomes: [looped] } = await evaluate({ task: calling, examples: one });
  assert.deepEqual([Object(looped).score, server.requests.length], [0, 4]);
  assert.match(Object(looped).feedback, /more than 4 calls/);

  const waiting = oneCall(server.url, async (_, __, { signal }) => {
    while (!signal.aborted) await sleep(1);
  }, { timeoutMs: 20 });
  assert.match(Object((await evaluate({ task: waiting, examples: one })).outcomes[0]).reason, /took over 0.02 s/);
});

/** A second prompt is used for one topic in eight, and a third never. */
function branching(url: string) {
  return program({
    prompts: {
      usual: "Rules: " + TEAMS.concat(TEAMS).map((team, i) => `topic${i}=${team}`).join(" "),
      rare: "Name the team for {ticket}.",
      idle: "Say hello.",
    },
    demonstrations: "none",
    metric: exactMatch(),
    run(input, { prompts, fetch, log }) {
      log("looked at %s", "the queue");
      return askWith(
        url,
        fetch,
        input.includes("topic5") ? prompts.rare.replace("{ticket}", "this") : prompts.usual,
        input,
      );
    },
  });
}

const { flare, gepa, paretoSearch, raceSearch, racing, defineOptimizer } = reflectory;
const own = () =>
  defineOptimizer(
    "own",
    async ({ best, observe, rewrite, offer }) =>
      offer(await rewrite(best, "Mend it.", { evidence: await observe(best, 3) })),
    { iterations: 2 },
  );
const searches = [jointSearch, raceSearch, paretoSearch, gepa, flare].map((make: any) => () => make({ iterations: 2 }));
for (const make of [...searches, () => racing(paretoSearch({ iterations: 2 })), own]) {
  Deno.test(`${make().name}: a rare prompt gets its evidence and is mended, and an unused one is reported`, async () => {
    using folder = scratch();
    await using server = topicServer();
    const reflector = scripted(({ messages: [{ content }] }) => {
      const [, prompt = ""] = content.match(/```\n([^]*?)\n```/) ?? [];
      const rule =
        /topic5 today\n(.*\n)?What the program did:[^]{0,9}log: looked at the queue\n\(call 2\)/.test(content)
          ? "topic5=green"
          : "Be good.";
      return `Diagnosis: none\n${fence(content.includes("one to three edits") ? `ADD: ${rule}` : `${prompt} ${rule}`)}`;
    });
    const data = split(topicExamples(8, 300), { stratify: true });
    const run = await (await appRun(folder.path, branching(server.url), { data, reflector, optimizer: make() }))
      .finish();
    assert.match(run.best.prompts.rare, /\{ticket\}[^]*topic5=green/);
    assert.equal(run.best.prompts.idle, "Say hello.");
    assert.match(run.caveats.join(), /No call for 100 calibration examples held "idle"\./);
    assert.match(
      reflector.requests.at(-1).messages[0].content,
      /text "rare" of a program, which sends it in the system message/,
    );
  });
}

Deno.test("the baselines work on a program, and GTBP says why it cannot", async () => {
  await using server = topicServer();
  const { bestPractices, bootstrapFewShot, fewShot, gtbp, syntheticRewrite, zeroShot } = reflectory;
  const reflector = scripted(({ format }) =>
    format.fenced
      ? fence("Name the team. topic0=red")
      : '{"findings":["Vague."],"input":"about topic0","target":"red","reason":"","sound":true}'
  );
  for (
    const optimizer of [fewShot(), bootstrapFewShot(), bestPractices(), syntheticRewrite({ examples: 2 }), zeroShot()]
  ) {
    using folder = scratch();
    const run = await (await appRun(folder.path, oneCall(server.url), { optimizer, reflector })).finish();
    assert.equal(run.best.prompt !== "Name the team.", optimizer.name !== "zero-shot", optimizer.name);
  }
  using folder = scratch();
  await assert.rejects(appRun(folder.path, oneCall(server.url), { optimizer: gtbp() }), /declares none.*workflow\(\)/);
});

Deno.test("a program that ignores its prompts is refused, and one that ignores its fetch is told so", async () => {
  using folder = scratch();
  await using server = serve(() => completion("red"));
  const deaf = oneCall(server.url, (_, input, { fetch }) => askWith(server.url, fetch, "Something else.", input));
  await assert.rejects(
    (await appRun(`${folder.path}/a`, deaf)).scoreSeed(),
    /None of the program's calls held "system"/,
  );
  const apart = await appRun(
    `${folder.path}/b`,
    oneCall(server.url, (_, input, { prompts }) => askWith(server.url, fetch, prompts.system, input)),
  );
  assert.match(
    (await apart.diagnose()).oddities.map(({ message }) => message).join(),
    /no call to a model through the `fetch`/,
  );
  assert.throws(() => program({ prompts: {}, metric: exactMatch(), run: () => "" }), /must name a prompt/);
  assert.throws(() => oneCall("", undefined, { maxCall: 1 }), /Did you mean 'maxCalls'/);
  await assert.rejects(
    appRun(`${folder.path}/b`, oneCall(server.url, undefined, { settings: 2 })),
    /task.app was not set, and is now 2/,
  );
});
