import assert from "node:assert/strict";
import { globSync } from "node:fs";
import { dirname, join } from "node:path";
import { z } from "zod";
import { reader } from "../../lib/benchmarks/files.ts";
import { type BenchmarkOptions, loadBenchmark } from "../../lib/benchmarks/load.ts";
import { readRecords } from "../../lib/benchmarks/records.ts";
import type { BenchmarkName } from "../../lib/mod.ts";
import type { Transfer } from "../../lib/models/download.ts";
import { type Mirror, offline, startMirror } from "./mirror.ts";
import { served } from "./rows.ts";
import { environment } from "../support/environment.ts";

const through = ({ mirror, store }: Mirror) => ({ mirror, store });
const filesIn = (cwd: string) => globSync("*/*", { cwd });

async function put(file: string, text: string): Promise<void> {
  await Deno.mkdir(dirname(file), { recursive: true });
  await Deno.writeTextFile(file, text);
}

offline("a download shows its progress, is made once, and can be read back as a folder", async () => {
  await using server = startMirror();
  const heard: Transfer[] = [];
  const { examples } = await loadBenchmark("boolq", { ...through(server), progress: (each) => heard.push(each) });
  const { size } = await Deno.stat(join(server.store, "boolq", "validation-00000-of-00001.parquet"));
  assert.deepEqual([heard.at(-1)!.bytes, heard.at(-1)!.total], [size, size]);
  for (const from of [undefined, server.store, join(server.store, "boolq")]) {
    assert.deepEqual((await loadBenchmark("boolq", { ...through(server), from })).examples, examples);
  }
  assert.deepEqual(server.requests.map(({ path }) => path), [
    "/huggingface.co/datasets/google/boolq/resolve/main/data/validation-00000-of-00001.parquet",
  ]);
});

offline("a broken download is not taken for the file, and the next try works and clears it away", async () => {
  const torn = () =>
    new ReadableStream({
      start: (body) => body.enqueue(new TextEncoder().encode("PAR1")),
      pull: (body) => body.close(),
    });
  const faults: [() => Response, RegExp][] = [
    [() => new Response(torn(), { headers: { "content-length": "1000" } }), /Cannot load boolq\. Cannot download http/],
    [() => new Response("", { status: 503 }), /the server answered 503/],
    [() => new Response("<html>Sign in to this network</html>"), /Cannot read https:.*parquet/],
  ];
  let next = 0;
  await using server = startMirror(() => faults[next]?.[0]());
  for (const [, message] of faults) {
    await assert.rejects(loadBenchmark("boolq", through(server)), message);
    assert.deepEqual(filesIn(server.store).filter((name) => !name.endsWith(".part")), []);
    next++;
  }
  assert.equal((await loadBenchmark("boolq", through(server))).examples.length, 2);
  assert.equal(filesIn(server.store).length, 1);
});

offline("an interrupted download ends with the signal's reason", async () => {
  await using server = startMirror();
  const signal = AbortSignal.abort(new Error("Stop."));
  await assert.rejects(loadBenchmark("boolq", { ...through(server), signal }), { message: "Stop." });
  assert.deepEqual(filesIn(server.store), []);
});

offline("a gated set says how to get access, with no token or with one that is refused", async () => {
  await using hub = startMirror(() => new Response("", { status: 403 }));
  for (const [name, page] of [["gpqa", "Idavidrein/gpqa"], ["hle", "cais/hle"], ["subpop", "jjssuh/subpop"]] as const) {
    using _ = environment({ HF_ENDPOINT: hub.mirror, HF_TOKEN: undefined, HF_TOKEN_PATH: join(hub.store, "none") });
    const advice = RegExp(`HF_TOKEN is not set. Accept the terms at https://huggingface.co/datasets/${page}, then`);
    await assert.rejects(loadBenchmark(name, { store: hub.store }), advice);
  }
  assert.equal(hub.requests.length, 0);
  using _ = environment({ HF_ENDPOINT: hub.mirror, HF_TOKEN: "made-up" });
  await assert.rejects(loadBenchmark("gpqa", { store: hub.store }), /answered 403\. Accept the terms/);
});

offline("the token goes to Hugging Face, and not to where it redirects, nor to a mirror", async () => {
  await using other = startMirror();
  await using hub = startMirror((path) => Response.redirect(other.mirror + path));
  using _ = environment({ HF_ENDPOINT: `${hub.mirror}/`, HF_TOKEN: "made-up" });
  await loadBenchmark("gpqa", { store: hub.store });
  await loadBenchmark("gpqa", through(other));
  await loadBenchmark("ifbench", through(other));
  const path = "/datasets/Idavidrein/gpqa/resolve/main/gpqa_main.csv";
  assert.deepEqual(hub.requests, [{ path, authorization: "Bearer made-up" }]);
  assert.deepEqual(other.requests.map(({ authorization }) => authorization), [null, null, null]);
});

offline("the token does not go to another host", async () => {
  await using server = startMirror();
  using _ = environment({ HF_TOKEN: "made-up" });
  await reader("any", { store: server.store })({ url: `${server.mirror}/emotions.txt` }, z.unknown());
  assert.deepEqual(server.requests, [{ path: "/emotions.txt", authorization: null }]);
});

offline("a folder may hold the authors' own files", async () => {
  await using server = startMirror();
  const from = server.store,
    question = (id: string) => ({
      ...{ question_id: id, task: id, subtask: "aime", turns: [id], ground_truth: "025", livebench_removal_date: "" },
    });
  for (const task of ["b", "a"]) await put(join(from, task, "question.jsonl"), JSON.stringify(question(task)));
  const { examples } = await loadBenchmark("livebench-math", { from, variant: "current" });
  assert.deepEqual(examples.map(({ id }) => id), ["a", "b"]);
  await put(join(from, "hotpot_dev_distractor_v1.json"), served["2WikiMultihopQA/resolve/main/dev.json"] as string);
  assert.equal((await loadBenchmark("hotpotqa", { from })).examples[0].id, "older");
});

offline("a missing or damaged file is named, with the place of the fault, and is not deleted", async () => {
  await using server = startMirror();
  const from = server.store, file = join(from, "math-500", "test.jsonl");
  await assert.rejects(loadBenchmark("math-500", { from: join(from, "absent") }), /There is no folder .*absent/);
  await assert.rejects(loadBenchmark("boolq", { from }), /has no validation-00000-of-00001\.parquet or dev\.jsonl/);
  const good = served["MATH-500/resolve/main/test.jsonl"];
  for (
    const [text, message] of [
      ["", /test\.jsonl: it has no rows/],
      [`${good}\n\n{"problem`, /test\.jsonl: line 3 is not JSON/],
      [`${good}\n{"unique_id": "x", "problem": "y"}`, /row 2 is not in the benchmark's layout:.*at answer/s],
    ] as const
  ) {
    await put(file, text);
    await assert.rejects(loadBenchmark("math-500", { from }), message);
  }
  await assert.rejects(loadBenchmark("math-500", through(server)), /Delete the file to download it again/);
  assert.deepEqual([filesIn(from).length, server.requests], [1, []]);
});

offline("a limit stops the reading, and a character may straddle two blocks of a file", async () => {
  await using server = startMirror();
  const file = join(server.store, "long.jsonl"), text = "€".repeat(100_000);
  await put(file, `"${text}"\n"second"\nnot JSON`);
  assert.deepEqual(await readRecords(file, z.string(), { limit: 2 }), [text, "second"]);
});

offline("a wrong name or option is refused before any download", async () => {
  await using server = startMirror();
  const refused = (name: string, options: object, message: RegExp) =>
    assert.rejects(
      loadBenchmark(name as BenchmarkName, { ...through(server), ...options as BenchmarkOptions }),
      message,
    );
  await refused("hotpot", {}, /one of .*hotpotqa.*: received hotpot/);
  await refused("constructor", {}, /received constructor/);
  await refused("hotpotqa", { variant: "top3" }, /the variants distractor, top-three, retrieval: received top3/);
  await refused("boolq", { variant: "all" }, /boolq has no variants/);
  await refused("hotpotqa", { form: "data" }, /no option 'form'. Did you mean 'from'/);
  await refused("hotpotqa", { grader: "bleu" }, /at grader/);
  await refused("ifbench", { grader: "judge" }, /ifbench takes no 'grader'/);
  await refused("medqa", { corpus: [] }, /at corpus/);
  assert.deepEqual(server.requests, []);
});
