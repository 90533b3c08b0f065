// deno-lint-ignore-file no-explicit-any
// The optimize command on the prompts, files and servers that people have.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { loadRun } from "reflectory";
import { readFlags } from "../../lib/cli/flags.ts";
import { jobOf } from "../../lib/cli/job.ts";
import { casePath, isRewrite, learner, teamOf } from "../support/cases.ts";
import { finished, start } from "../support/cli.ts";
import { scratch, serve } from "../support/scripted.ts";

const TICKETS = [casePath("tickets.csv"), "--input", "text", "--target", "team"];

async function optimize(server: any, out: string, flags: string[], env = {}) {
  const result = await finished(start("optimize", [...flags, "--base-url", server.url, "--out", out, "--json"], env));
  assert.equal(result.code, 0, result.err);
  return { ...JSON.parse(result.out), err: result.err };
}

const job = (...flags: string[]): Promise<any> =>
  jobOf(readFlags([...flags, "--model", "m", "--base-url", "http://127.0.0.1:9/v1", "--out", "/nonexistent/run"]));

Deno.test("a prompt file with variables and a kept line is improved by a reflector on another server", async () => {
  using folder = scratch();
  const keys = new Set(), file = `${folder.path}/prompt.md`;
  await using server = serve(learner());
  await using other = serve((
    body,
    { headers },
  ) => (keys.add(headers.get("authorization")), learner(() => "```\nRULES.\n```")(body)));
  Deno.writeTextFileSync(file, "\uFEFFRoute it for {{plan}}.\r\nNever promise\r\na refund.\r\n\r\n{{ text }}\r\n");
  const { prompt, test, notices, err } = await optimize(server, `${folder.path}/run`, [
    ...TICKETS,
    "--prompt-file",
    file,
    "--keep",
    "Never promise a refund.",
    "--iterations",
    "2",
    "--demonstrations",
    "none",
    "--reflector-base-url",
    other.url,
    "--reflector",
    "big",
    "--extra-body",
    '{"top_k":3}',
    "--price",
    "1/2",
    "--max-dollars",
    "5",
  ], { REFLECTOR_API_KEY: "own" });
  assert.deepEqual([prompt, test.finding], [
    "Route it for {{plan}}.\nRULES.\nNever promise\na refund.\n\n{{ text }}",
    "gain",
  ]);
  assert.ok(server.requests.every((body) => !isRewrite(body) && body.top_k === 3));
  assert.ok(other.requests.every((body) => isRewrite(body) && body.model === "big" && !body.top_k));
  assert.deepEqual([...keys], ["Bearer own"]);
  assert.match(notices.join(), /No column fills "{{plan}}"/);
  assert.ok(err.indexOf("No column fills") < err.indexOf("seed: 0 calls"));
  assert.equal(err.match(/No column fills/g).length, 2, "once before the search, and once with the verdict");
  assert.match(err, /Iteration 1: .* \[best 100.0%, \d+ calls, \$0.00\d+, under 1 min left\]/);
});

Deno.test("a dry run prints the first request and the estimate, and sends and writes nothing", async () => {
  using folder = scratch();
  await using server = serve(learner());
  const flags = [
    casePath("finetune.jsonl"),
    "--input",
    "messages",
    "--prompt",
    "Route.",
    "--dry-run",
    "--price",
    "1/2",
  ];
  const { code, out, err } = await finished(
    start("optimize", [...flags, "--base-url", server.url, "--out", `${folder.path}/run`]),
  );
  assert.equal(code, 0, err);
  assert.match(
    out,
    /--- system\nRoute.\n--- user\nticket \d+ about kw\d+\n--- the target, which is not sent\n"\w+"[^]*will take .* calls.*\$/,
  );
  assert.match(err, /replaces the conversations' own system message/);
  assert.deepEqual([server.requests.length, existsSync(`${folder.path}/run`)], [0, false]);
});

Deno.test("a config gives a metric, a schema and an optimizer, and a flag takes its place", async () => {
  using folder = scratch();
  await using server = serve((body) => JSON.stringify({ team: teamOf(body) }));
  const file = `${folder.path}/config.ts`;
  Deno.writeTextFileSync(
    file,
    `
    import { zeroShot } from "reflectory";
    import { z } from "zod";
    export default {
      task: { prompt: "From the config.", schema: z.object({ team: z.string() }) },
      metric: (output: string, { target }: { target?: unknown }) => JSON.parse(output).team === target,
      optimizer: zeroShot(),
    };`,
  );
  const { prompt, test } = await optimize(server, `${folder.path}/run`, [
    ...TICKETS,
    "--config",
    file,
    "--prompt",
    "From a flag.",
  ]);
  assert.deepEqual([prompt, test.seed, server.requests[0].response_format.json_schema.schema.required], [
    "From a flag.",
    1,
    ["team"],
  ]);
  await assert.rejects(
    job(...TICKETS, "--config", file, "--iterations", "2"),
    /--iterations does not apply to the config's optimizer/,
  );
  Deno.writeTextFileSync(`${folder.path}/typo.ts`, "export const metrics = 1;");
  await assert.rejects(
    job(...TICKETS, "--config", `${folder.path}/typo.ts`),
    /no option 'metrics'. Did you mean 'metric'/,
  );
  await assert.rejects(job(...TICKETS, "--config", `${folder.path}/absent.ts`), /Cannot load the config in/);
});

Deno.test("a right model scores 100% on each file as it comes, and conflicts are told", async () => {
  using folder = scratch();
  const perfect = (body: any) => {
    const [{ content: form }, { content: input }] = body.messages, n = Number(input.match(/\d+/)[0]);
    assert.equal(body.messages.length, 2);
    return form.replace("TEAM", () => teamOf(body)).replace("ODD", n % 2).replace("SUM", n + 3);
  };
  await using server = serve(perfect);
  const jobs = [
    ["finetune.jsonl", "TEAM", "--input messages"],
    ["evals.jsonl", "TEAM", "--input input --target ideal"],
    ["nested.jsonl", "TEAM", "--input inputs.question --target outputs.answer"],
    ["json_cells.csv", '{"urgent":false,"team":"TEAM"}', "--input text --target expected"],
    [
      "json_cells.csv",
      '{"urgent":false,"team":"TEAM"}',
      "--input text --target expected.team --target expected.urgent",
    ],
    ["assertions.csv", "That is for TEAM.", "--input text --target __expected"],
    ["float_labels.csv", "ODD", "--input text --target label"],
    ["worked.jsonl", "Sam has SUM pens.", "--input question --target answer --metric math"],
  ];
  const run = ([file, prompt, flags]: string[], i: number) =>
    optimize(server, `${folder.path}/${i}`, [
      casePath(file),
      "--prompt",
      prompt,
      ...flags.split(" "),
      "--optimizer",
      "zero-shot",
    ]);
  for (const [i, one] of jobs.entries()) assert.equal((await run(one, i)).test.seed, 1, one[0]);
  const { notices } = await run(["conflict.csv", "TEAM", "--input text --target team"], -1);
  assert.match(notices.join(), /30 inputs in 60 rows have conflicting targets.*50.0%/);
  assert.equal((await loadRun(`${folder.path}/4`)).settings.metric.name, "fields");
});

Deno.test("a new run is split by label, and the flags reach the task and the optimizer", async () => {
  const many = [casePath("many.csv"), "--input", "text", "--prompt", "Label it."];
  const { options } = await job(
    ...many,
    "--target",
    "label",
    "--max-words",
    "50",
    "--max-tokens",
    "9",
    "--max-minutes",
    "1.5",
  );
  assert.equal(new Set(options.data.train.map(({ target }: any) => target)).size, 41);
  assert.deepEqual([options.optimizer.settings.maxWords, options.task.maxTokens, options.budget.minutes], [50, 9, 1.5]);
  assert.equal((await job(...many, "--rubric", "Polite.")).options.task.metric.settings.rubric, "Polite.");
});

Deno.test("a flag that is wrong, or would do nothing, is refused by name", async () => {
  const cases: [string[], RegExp][] = [
    [["--max-dollars", "1"], /--max-dollars needs the price of m: give --price/],
    [["--price", "3"], /--price must be the dollars for a million tokens in and out/],
    [["--extra-body", "{secret: 1}"], /--extra-body must be a JSON object(?!.*secret)/],
    [["--rubric", "So.", "--metric", "f1"], /--rubric is for a judge/],
    [["--prompt-file", "a.txt", "--prompt", "So."], /not both/],
    [["--prompt-file", "absent.txt"], /Cannot read the prompt in absent.txt: there is no such file/],
    [["--optimizer", "few-shot", "--max-words", "9"], /--max-words does not apply to few-shot/],
    [["--quotes", "maybe"], /--quotes must be one of yes, no/],
  ];
  for (const [flags, message] of cases) await assert.rejects(async () => await job(...TICKETS, ...flags), message);
  await assert.rejects(
    job(casePath("assertions.csv"), "--input", "text", "--target", "__expected", "--metric", "f1"),
    /assertions, which f1 cannot score/,
  );
});
