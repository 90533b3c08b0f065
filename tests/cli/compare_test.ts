import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { topicServer } from "../program/apps.ts";
import { finished, ROOT, start } from "../support/cli.ts";
import { refusal, scratch } from "../support/scripted.ts";
import { topicExamples } from "../support/topics.ts";

const [SOME, MORE] = ["topic0=red", "topic0=red topic1=green topic2=blue topic3=grey"];

Deno.test("compare gives its finding of --prompt on --model, and its exit code", async () => {
  using folder = scratch();
  await using server = topicServer(({ model }) =>
    model === "down" ? refusal(400, { code: "content_filter" }) : undefined
  );
  writeFileSync(`${folder.path}/rows.json`, JSON.stringify(topicExamples(8, 80)));
  const file = [`${folder.path}/rows.json`, "--input", "input", "--target", "target", "--base-url", server.url];
  const run = (...args: string[]) => finished(start("compare", [...file, ...args]));

  const worse = await run("--prompt", SOME, "--against", MORE, "--summary", `${folder.path}/s.md`);
  assert.deepEqual([worse.code, /^Worse: yours scores 12.5% and the other 50.0%/.test(worse.out)], [3, true]);
  assert.match(readFileSync(`${folder.path}/s.md`, "utf8"), /30 for the worse/);

  const prices = ["--price", "1/0", "--against-price", "10/0"];
  const moved = await run(
    "--prompt",
    SOME,
    "--model",
    "small",
    "--against-model",
    "big",
    "--margin",
    "5",
    "--json",
    ...prices,
  );
  const { finding, a, b } = JSON.parse(moved.out);
  assert.deepEqual([moved.code, finding, a.name, Math.round(a.dollarsPerThousand / b.dollarsPerThousand)], [
    0,
    "no worse",
    "big",
    10,
  ]);

  assert.equal((await run("--prompt", SOME, "--against-model", "down")).code, 1);
  for (const args of [["--prompt", SOME], ["--prompt", SOME, "--against", MORE, "--iterations", "2"]]) {
    assert.equal((await run(...args)).code, 2);
  }
});

Deno.test("one config serves to optimize a program, to compare its prompts and to check it", async () => {
  using folder = scratch();
  await using server = topicServer();
  const config = `${folder.path}/config.ts`, out = `${folder.path}/run`;
  writeFileSync(
    config,
    `import { examples, oneCall } from "${new URL(`file://${ROOT}/tests/program/apps.ts`)}";
    import { topicReflector } from "${new URL(`file://${ROOT}/tests/support/topics.ts`)}";
    export default { task: oneCall("${server.url}"), examples, reflector: topicReflector() };`,
  );
  writeFileSync(`${folder.path}/old.json`, '{ "system": "Name the team." }');
  const run = (name: string, ...args: string[]) => finished(start(name, [...args, "--config", config]));
  assert.match((await run("optimize", "--dry-run")).out, /makes its own requests/);
  const { out: json, err } = await run("optimize", "--iterations", "1", "--out", out, "--json");
  assert.deepEqual(JSON.parse(json || `"${err}"`).prompts, JSON.parse(readFileSync(`${out}/prompts.json`, "utf8")));
  assert.match(
    (await run("compare", "--prompt-file", `${out}/prompts.json`, "--against-file", `${folder.path}/old.json`)).out,
    /^Better/,
  );
  assert.equal((await run("check", out)).code, 0);
  assert.equal((await run("check", out, "--prompt-file", `${folder.path}/old.json`)).code, 3);
  assert.match((await run("optimize", "--optimizer", "gtbp", "--out", `${out}2`)).err, /declares none/);
});
