// Not quick: it starts a notebook's kernel.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { loadStudy, resultTable, strategies } from "reflectory";
import { seeded } from "../../lib/statistics/random.ts";
import { ROOT } from "../support/cli.ts";
import { assertAsSaved, checkCells, execute, servedBy, shown } from "../support/notebook.ts";
import { fence, isReflection, scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/02-reflector-evidence.ipynb";

/** Sums in the layout of each of the paper's benchmarks, and of the small size's. */
function writeBenchmarks(folder: string, count: number) {
  const write = (file: string, row: (question: string, answer: string, id: string) => unknown, head = "") => {
    const rows = Array.from({ length: count }, (_, i) => row(`What is ${i} plus one?`, `${i + 1}`, `q${i}`));
    const lines = rows.map((row) => typeof row === "string" ? row : JSON.stringify(row));
    Deno.mkdirSync(join(folder, file, ".."), { recursive: true });
    Deno.writeTextFileSync(join(folder, file), file.endsWith(".json") ? `[${lines}]` : head + lines.join("\n"));
  };
  write(
    "sums/question.jsonl",
    (question, ground_truth, question_id) => ({
      question_id,
      task: "sums",
      subtask: "sums",
      turns: [question],
      ground_truth,
    }),
  );
  write(
    "OE_TO_maths_en_COMP.json",
    (question, answer, id) => ({ id, question, final_answer: [answer], answer_type: "Numerical" }),
  );
  write(
    "gpqa_main.csv",
    (question, answer) => `${question},${answer},-1,-2,-3`,
    "Question,Correct Answer,Incorrect Answer 1,Incorrect Answer 2,Incorrect Answer 3\n",
  );
  write(
    "hotpot_dev_distractor.json",
    (question, answer, _id) => ({
      _id,
      question,
      answer,
      context: [["Sums", ["Add."]]],
      supporting_facts: [["Sums", 0]],
    }),
  );
  write(
    "IFBench_test.jsonl",
    (prompt, _, key) => ({ key, prompt, instruction_id_list: ["count:numbers"], kwargs: [{ N: 2 }] }),
  );
  for (const part of ["train", "test"]) write(`TREC.${part}`, (question) => `NUM:count ${question} (${part})`);
  for (const label of ["objective", "subjective"]) write(`subj.${label}`, (question) => `${question} (${label})`);
}

/** Writes one of five prompts at random, and under each is right on a different half of the sums. */
function script(body: any) {
  const text = body.messages.map(({ content }: any) => content).join("\n");
  if (isReflection(body)) {
    return text.includes("its number") ? "1" : fence(`Add up, in way ${Math.floor(5 * seeded(text)())}.`);
  }
  if (seeded(text)() < 0.5) return "No idea.";
  const sum = Number(text.match(/What is (\d+)/)?.[1]) + 1,
    letter = text.match(new RegExp(`([A-D])\\. ${sum}\\n`))?.[1];
  if (text.includes("jective)")) return "objective";
  return /\((train|test)\)/.test(text) ? "number" : `\\boxed{${sum}}\nAnswer: ${letter ?? sum}`;
}

async function runAt(size: string, rows: number) {
  using folder = scratch();
  await using server = serve(script);
  const data = join(folder.path, "data"), settings = servedBy(server.url, folder.path);
  writeBenchmarks(data, rows);
  const outputs = shown(await execute(NOTEBOOK, { ...settings, REFLECTORY_SIZE: size, REFLECTORY_DATA: data }));
  return { outputs: outputs.join(), study: await loadStudy(join(folder.path, "reflector-evidence", size, "scripted")) };
}

Deno.test("the reflector notebook's cells type-check, and are linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("with no model, the reflector notebook shows what is saved in it", () => assertAsSaved(NOTEBOOK));

Deno.test("the reflector paper's full protocol completes against a scripted server", async () => {
  const { outputs, study } = await runAt("paper", 12);
  assert.match(outputs, /Your runs of scripted: 45 of 45 runs tested/);
  assert.doesNotMatch(outputs, /Recorded runs/);
  for (const { run } of study.runs) assert.deepEqual([run.iterations, run.verdict!.passes], [20, 3]);
  assert.equal(new Set(resultTable(study).filter("d.accepted > 0").array("task") as string[]).size, 5);
});

Deno.test("the recorded study has all nine strategies on two benchmarks, made as the small size makes them", async () => {
  const recorded = await loadStudy(join(ROOT, "outputs/recorded/reflector-evidence")),
    { study } = await runAt("small", 160);
  const design = (
    { task, run: { settings, iterations, data, verdict } }: any,
  ) => [task, settings.optimizer, iterations, verdict.passes, Object.values(data).map((part: any) => part.length)];
  assert.deepEqual(recorded.runs.map(design), study.runs.map(design));
  assert.deepEqual(recorded.runs.map(({ optimizer }) => optimizer), [1, 2].flatMap(() => Object.keys(strategies)));
  for (const { run } of recorded.runs) assert.ok(run.settings.redacted && run.verdict!.n >= 100);
  assert.ok(resultTable(recorded).filter("d.changed").numRows() > recorded.runs.length / 2);
});
