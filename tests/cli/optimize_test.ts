// Not quick: it starts many processes.
import assert from "node:assert/strict";
import { exactMatch, labelSet, tokenF1 } from "reflectory";
import { labelsIn } from "../../lib/cli/task.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { escape } from "../../lib/text/html.ts";
import { finished, ROOT, start } from "../support/cli.ts";
import {
  completion,
  isReflection,
  journalOf,
  refusal,
  scratch,
  serve,
  toy,
  toyExamples,
  toyTask,
} from "../support/scripted.ts";

function job(folder: string, url: string) {
  Deno.writeTextFileSync(
    `${folder}/items.csv`,
    "Text;Team\n" + toyExamples().map((e) => `${e.input};${e.target}\n`).join(""),
  );
  const flags = [
    `${folder}/items.csv`,
    "--input",
    "text",
    "--target",
    "team",
    "--prompt",
    toyTask.prompt,
    "--base-url",
    url,
    "--model",
    "m",
  ];
  return (out: string, ...more: string[]) =>
    start("optimize", [...flags, "--iterations", "4", "--json", "--out", `${folder}/${out}`, ...more], {
      OPENAI_API_KEY: "sk-very-secret",
    });
}

Deno.test("the command prints one object, writes its files without the key, and resumes with no calls", async () => {
  using folder = scratch();
  await using server = serve((body) => toy(body));
  const optimize = job(folder.path, server.url), first = await finished(optimize("a")), result = JSON.parse(first.out);
  assert.deepEqual(Object.keys(result), ["prompt", "stopReason", "iterations", "calls", "test", "notices"]);
  assert.deepEqual(Object.keys(result.test).slice(0, 8), [
    "n",
    "unscored",
    "seed",
    "best",
    "gain",
    "low",
    "high",
    "finding",
  ]);
  assert.deepEqual([first.code, result.stopReason, result.iterations, result.calls], [
    0,
    "iterations",
    4,
    server.requests.length,
  ]);
  assert.ok(result.test.low > 0);
  assert.equal(Deno.readTextFileSync(`${folder.path}/a/prompt.txt`), result.prompt);
  assert.match(Deno.readTextFileSync(`${folder.path}/a/report.html`), /The gain is real/);
  for (const { name } of Deno.readDirSync(`${folder.path}/a`)) {
    assert.ok(!Deno.readTextFileSync(`${folder.path}/a/${name}`).includes("secret"));
  }
  assert.deepEqual([(await finished(optimize("a"))).out, server.requests.length], [first.out, result.calls]);
});

Deno.test("a run that is killed, or refused one call in ten, ends the same as an unbroken one", async () => {
  using folder = scratch();
  let trouble = (): Response | void => {};
  await using server = serve((body) => trouble() ?? toy(body));
  const optimize = job(folder.path, server.url), { calls } = JSON.parse((await finished(optimize("whole"))).out);

  server.requests.length = 0;
  const moments = [10, 45, 53, 80, 150, calls - 10];
  for (const moment of moments) {
    const child = optimize("killed");
    trouble = () => {
      if (server.requests.length < moment) return;
      trouble = () => {};
      child.kill("SIGKILL");
    };
    assert.equal((await finished(child)).code, 137);
  }
  const promptIn = (name: string) => Deno.readTextFileSync(`${folder.path}/${name}/prompt.txt`);
  assert.equal(promptIn("killed"), promptIn("whole"), "the last kill came in the test, and left the prompt");
  assert.equal((await finished(optimize("killed"))).code, 0);
  assert.equal(journalOf(`${folder.path}/killed`), journalOf(`${folder.path}/whole`));
  assert.ok(server.requests.length <= calls + 16 * moments.length, "only the calls in flight are paid again");

  const random = seeded("faults");
  trouble = () => random() < 0.1 ? refusal(random() < 0.5 ? 429 : 500) : undefined;
  assert.ok(JSON.parse((await finished(optimize("flaky"))).out).calls > calls);
  assert.equal(journalOf(`${folder.path}/flaky`), journalOf(`${folder.path}/whole`));
});

Deno.test("--max-calls covers the test, warns first, and says why it stopped", async () => {
  using folder = scratch();
  await using server = serve((body) => toy(body));
  const { code, out, err } = await finished(
      job(folder.path, server.url)("a", "--max-calls", "186", "--optimizer", "failures-only"),
    ),
    result = JSON.parse(out);
  assert.deepEqual([code, result.stopReason, result.iterations, result.test.n], [0, "calls", 1, 30]);
  assert.ok(server.requests.length <= 186);
  assert.match(err, /Warning: The cap of 186 calls[^]*The search stopped after 1 of 4/);
});

Deno.test("wrong usage exits with 2 and a failure with 1, each with its cause", async () => {
  using folder = scratch();
  await using server = serve(() => refusal(401));
  const optimize = job(folder.path, server.url);
  const cases: [string[], number, RegExp][] = [
    [["--wat"], 2, /--wat/],
    [["--seed", "x"], 2, /--seed must be a whole number/],
    [["--split", "1/2"], 2, /three sizes/],
    [["--optimizer", "best"], 2, /no-examples\+val/],
    [["--metric", "vibes"], 2, /exact, f1/],
    [["--target", "label"], 1, /Its columns are "Text", "Team"/],
    [[], 1, /OPENAI_API_KEY/],
  ];
  for (const [flags, code, message] of cases) {
    const result = await finished(optimize("a", ...flags));
    assert.deepEqual([result.code, result.out], [code, ""]);
    assert.match(result.err, message);
  }
});

Deno.test("task examples reads a file relative to where it was called", async () => {
  const args = ["task", "-q", "examples", "tickets.csv", "--input", "text", "--target", "team"],
    cwd = `${ROOT}/data/examples`;
  const { out } = await finished(
    new Deno.Command(Deno.execPath(), { args, cwd, env: { INIT_CWD: cwd }, stdout: "piped", stderr: "piped" }).spawn(),
  );
  const examples = out.trim().split("\n").map((line) => JSON.parse(line));
  assert.deepEqual([examples.length, Object.keys(examples[0])], [300, ["id", "input", "target"]]);
});

Deno.test("Ctrl-C stops the command, and says that it can be resumed", async () => {
  using folder = scratch();
  const answer = Promise.withResolvers<string>();
  await using server = serve(() => {
    if (server.requests.length === 1) child.kill("SIGINT");
    return answer.promise;
  });
  const child = job(folder.path, server.url)("a"), { code, err } = await finished(child);
  answer.resolve("");
  assert.deepEqual([code, /Interrupted. The same command/.test(err)], [1, true]);
});

Deno.test("a file's labels are found only where its targets repeat", () => {
  const examples = (targets: string[]) => targets.map((target, i) => ({ id: `${i}`, input: "", target }));
  assert.deepEqual(labelsIn(examples(["b", "A", "b", "A"]), exactMatch()), {
    labels: ["A", "b"],
    severalLabels: false,
  });
  assert.deepEqual(labelsIn(examples(["b; a", "a", "b"]), labelSet()), { labels: ["a", "b"], severalLabels: true });
  assert.deepEqual([
    labelsIn(examples(["a", "b", "c", "a"]), exactMatch()),
    labelsIn(examples(["a", "b", "a", "b"]), tokenF1()),
  ], [
    {},
    {},
  ]);
});

Deno.test("the joint search with turns says that messages.json is the result, and a wrong place is wrong usage", async () => {
  using folder = scratch();
  await using server = serve(({ messages }) => {
    const [topic] = messages.at(-1).content.match(/topic(\d)/) ?? [];
    const shown = messages.slice(1, -1).findIndex(({ content }: { content: string }) => content.endsWith(topic));
    return shown < 0 ? "unknown" : messages[shown + 2].content;
  });
  const optimize = job(folder.path, server.url);
  const { code, out, err } = await finished(optimize("a", "--optimizer", "joint", "--demonstrations", "turns"));
  assert.deepEqual([code, JSON.parse(out).prompt, JSON.parse(out).test.best], [0, toyTask.prompt, 1]);
  assert.match(err, /scored with \d+ example turns after it. The result is messages.json/);
  const wrong = await finished(optimize("b", "--demonstrations", "turn"));
  assert.match(wrong.err, /--demonstrations must be one of inline, turns, none: received turn/);
  assert.equal(wrong.code, 2);
});

Deno.test("a search that gets no usable rewrite exits with 1, and the remedy that it names works", async () => {
  using folder = scratch();
  await using server = serve((body) =>
    isReflection(body) && body.max_tokens < 5000 ? completion("```\nName", { finish_reason: "length" }) : toy(body)
  );
  const optimize = job(folder.path, server.url),
    failed = await finished(optimize("a", "--reflector-max-tokens", "2048"));
  assert.deepEqual([failed.code, failed.out], [1, ""]);
  assert.match(failed.err, /no usable rewrite[^]*cut off[^]*--reflector-max-tokens/);
  assert.equal((await finished(optimize("b", "--reflector-max-tokens", "8000"))).code, 0);
});

Deno.test("the terminal, the JSON and the report carry the same finding and notices", async () => {
  using folder = scratch();
  await using server = serve((body) => toy(body));
  const { out, err } = await finished(job(folder.path, server.url)("a", "--max-calls", "110"));
  const { test: { finding, sentence }, notices } = JSON.parse(out);
  assert.match(`${finding}: ${sentence} ${notices}`, /^unchanged: No other prompt was tried.*cap of 110 calls/);
  const report = Deno.readTextFileSync(`${folder.path}/a/report.html`);
  for (const said of [sentence, ...notices]) assert.ok(err.includes(said) && report.includes(escape(said)), said);
});
