// Not quick: it reads whole benchmarks.
import assert from "node:assert/strict";
import { checkExamples, checkSplits } from "../../lib/examples/split.ts";
import { type BenchmarkName, evaluate, type Example, loadBenchmark, split } from "../../lib/mod.ts";
import type { Reply } from "../../lib/models/model.ts";
import { compile } from "../../lib/program/task.ts";
import { sampleTable } from "../agreement/sample.ts";
import { findData } from "../support/data.ts";
import { calling, replying } from "../support/scripted.ts";
import { labelOf, REAL } from "./real.ts";

const from = findData();

/** The target, written as the task asks for it. No such reply can be made from IFBench's constraints. */
function rightReply(name: BenchmarkName, { target }: Example): string | Partial<Reply> {
  const { answer = target, subtask = "" } = target as { answer?: unknown; subtask?: string }, [first] = [answer].flat();
  if (["clinc150", "goemotions", "sst-5", "subj", "trec"].includes(name)) return `${answer}`;
  if (name === "restaurants-8k") return JSON.stringify(target);
  if (name === "tau2-bench") return calling(...Object.values(first as object) as [string, unknown]);
  if (/imo|usamo/.test(subtask) || !/math|olympiad/.test(name)) return `Answer: ${first}`;
  // LiveBench reads a backslash and a space as a product in the target, but not in a reply.
  const latex = /^amps/.test(subtask) ? `${answer}`.replaceAll("\\ ", "\\cdot ") : `${answer}`;
  return `\\boxed{${latex.replaceAll("$", "")}}`;
}

for (const [name, options, count] of REAL) {
  Deno.test(`${labelOf(name, options)} loads whole, splits, and accepts its own answers`, {
    ignore: !from,
  }, async () => {
    const { task, examples } = await loadBenchmark(name, { from, ...options });
    assert.equal(checkExamples(examples, name).length, count);
    compile(task, examples);
    const sample = checkSplits(split(examples)).test.slice(0, 25);
    assert.ok((await evaluate({ task, examples: sample, model: replying("Pass.") })).score! < 0.5);
    for (const example of name === "ifbench" ? [] : sample) {
      const model = replying(rightReply(name, example));
      const { outcomes: [outcome] } = await evaluate({ task, examples: [example], model });
      assert.ok(outcome.kind === "scored");
      assert.equal(outcome.counts?.generation ?? outcome.score, 1, `${example.id}: ${outcome.feedback}`);
    }
  });
}

Deno.test("the sample table counts the replies that were cut off", { ignore: !from }, async () => {
  const model = replying({ finish: "length" });
  const lines = await Array.fromAsync(sampleTable({ from: from!, model, maxTokens: 8, only: ["boolq"] }));
  assert.deepEqual(lines.slice(1), ["| boolq | 3270 | exact match | 3 of 3 | 3 | 0.00 |"]);
  assert.deepEqual(model.requests.map(({ maxTokens }) => maxTokens), [8, 8, 8]);
});
