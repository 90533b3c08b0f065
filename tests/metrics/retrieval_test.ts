import assert from "node:assert/strict";
import { judge } from "../../lib/metrics/judge.ts";
import type { ScoringContext } from "../../lib/metrics/metric.ts";
import { retrievalAndGeneration } from "../../lib/metrics/retrieval.ts";
import { exactMatch } from "../../lib/metrics/text.ts";

const metric = retrievalAndGeneration({ generation: exactMatch() });
const example = (context: string, evidence = ["[Orn]", "iron"]) => ({
  id: "1",
  input: { context },
  target: { answer: "rye", evidence },
});

Deno.test("retrieval weighs 0.3 and the answer 0.7, and feedback says which failed", async () => {
  assert.deepEqual(await metric.score("rye", example("[Orn] It has an Iron wheel.")), {
    score: 1,
    feedback: "Right.",
    counts: { retrieval: 1, generation: 1 },
  });
  const half = await metric.score("rye", example("[Orn] A calm environment."));
  assert.deepEqual([half.score, half.feedback], [0.85, 'Retrieval missed "iron". The answer is right.']);
  const wrong = await metric.score("oats", example("[Orn] iron"));
  assert.deepEqual([wrong.score, wrong.feedback], [0.3, 'Retrieval found the evidence. The right answer is "rye".']);
  assert.equal((await metric.score("oats", example("[Orn Mill] It is near Orn."))).score, 0);
});

Deno.test("what a workflow's node retrieved counts in place of the input's context", async () => {
  const scoring = { trace: { context: "Nothing." } } as unknown as ScoringContext;
  assert.equal((await metric.score("rye", example("[Orn] iron"), scoring)).score, 0.7);
});

Deno.test("a judge's calls are declared, and bad input is an error", async () => {
  assert.equal(retrievalAndGeneration({ generation: judge() }).calls, 1);
  assert.throws(() => retrievalAndGeneration({ generation: exactMatch(), weight: 30 }), /'weight'.*received 30/);
  await assert.rejects(async () => await metric.score("", example("", [])), /must be \{ answer, evidence \}/);
  await assert.rejects(async () => await metric.score("", { ...example(""), input: "?" }), /No node or field called/);
});
