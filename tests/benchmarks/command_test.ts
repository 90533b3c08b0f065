import assert from "node:assert/strict";
import { join } from "node:path";
import { UsageError } from "../../lib/cli/command.ts";
import { readFlags } from "../../lib/cli/flags.ts";
import { jobOf } from "../../lib/cli/job.ts";
import { type Metric, openRun } from "../../lib/mod.ts";
import { replying } from "../support/scripted.ts";
import { offline, startMirror } from "./mirror.ts";

const job = (...args: string[]) => jobOf(readFlags([...args, "--base-url", "http://127.0.0.1:9/v1"]));

offline("--benchmark gives a run of the paper's sizes, and --prompt replaces only the prompt", async () => {
  await using server = startMirror();
  const comments = (name: string) => Array.from({ length: 200 }, (_, i) => `${name} ${i}\t${i % 2}\t${name}${i}`);
  await Deno.writeTextFile(join(server.store, "emotions.txt"), "anger\njoy");
  for (const name of ["train", "dev", "test"]) {
    await Deno.writeTextFile(join(server.store, `${name}.tsv`), comments(name).join("\n"));
  }
  const args = ["--benchmark", "goemotions", "--from", server.store];
  const { folder, options } = await job(...args, "--prompt", "How do they feel?");
  const { task, data } = options;
  assert.match(folder, /goemotions-/);
  assert.deepEqual([task.prompt, task.metric.name, task.labels], ["How do they feel?", "micro-F1", ["anger", "joy"]]);
  assert.deepEqual(Object.values(data).map((part) => part.length), [100, 150, 150]);
  assert.ok(data.test.every(({ id }) => id.startsWith("test")));
  const run = await openRun(join(server.store, "run"), { ...options, model: replying("joy") });
  assert.ok(run.estimate().calls.most > 0);
  const sized = await job(...args, "--split", "5/6/180");
  assert.deepEqual(Object.values(sized.options.data).map((part) => part.length), [5, 6, 180]);
});

offline("flags that do not go with --benchmark are wrong usage", async () => {
  const refused = (args: string[], message: RegExp) =>
    assert.rejects(job(...args), (error) => error instanceof UsageError && message.test(error.message));
  await refused(["--benchmark", "hotpot"], /one of .*: received hotpot/);
  await refused(["--benchmark", "hotpotqa", "--variant", "top3"], /received top3/);
  await refused(["--benchmark", "boolq", "rows.csv"], /cannot go with a FILE/);
  await refused(["--benchmark", "boolq", "--metric", "f1"], /cannot go with --metric/);
  await refused(["--benchmark", "boolq", "--optimizer", "none"], /none/);
  await refused(["--from", "data"], /need --benchmark/);
});

offline("--metric math compares by value", async () => {
  const metric = (await job("--metric", "math")).options.task.metric as Metric;
  assert.equal((await metric.score("\\boxed{0.5}", { id: "1", input: "Halve 1.", target: "\\frac12" })).score, 1);
});
