// Not quick: it starts a notebook's kernel.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { convergenceTable, costTable, groupTables, loadRun, loadStudy } from "reflectory";
import { ROOT } from "../support/cli.ts";
import { assertAsSaved, checkCells, execute, servedBy } from "../support/notebook.ts";
import { fence, scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/03-target-propagation.ipynb", RECORDED = join(ROOT, "outputs/recorded/target-propagation");

/** Rows of our own, in the layouts of the three benchmarks. */
function writeBenchmarks(folder: string, questions: number) {
  const some = (n: number, row: (i: number) => unknown) => Array.from({ length: n }, (_, i) => row(i));
  const lines = (rows: unknown[]) => rows.map((row) => JSON.stringify(row)).join("\n");
  const hops = (part: string) =>
    JSON.stringify(some(questions, (i) => ({
      ...{
        _id: `${part}${i}`,
        question: `Who built ${part} mill ${i}?`,
        answer: "Ada",
        supporting_facts: [["Mill", 0]],
      },
      context: [["Mill", ["Ada built it."]]],
    })));
  const surveys = (part: string) =>
    lines(some(4, (i) => ({
      ...{ qkey: `${part}${i}`, attribute: "CREGION", group: "Northeast", question: `How often do you ${part} ${i}?` },
      ...{ options: ["Often", "Never"], responses: [0.6, 0.4], ordinal: [1, 2] },
    })));
  const files = {
    "hotpotqa/hotpot_train.json": hops("old"),
    "hotpotqa/hotpot_dev_distractor.json": hops("new"),
    "livebench-math/math_comp/question.jsonl": lines(some(6, (i) => ({
      ...{
        question_id: `${i}`,
        task: "math_comp",
        subtask: "aime_i_2024",
        turns: [`Add 100 to ${i}.`],
        ground_truth: `10${i}`,
      },
    }))),
    "trec/TREC.train": some(questions, (i) => `HUM:ind Who built old mill ${i} ?`).join("\n"),
    "trec/TREC.test": some(questions, (i) => `LOC:other Where is new mill ${i} ?`).join("\n"),
    "subpop/subpop_train.jsonl": surveys("swim"),
    "subpop/subpop_eval.jsonl": surveys("sing"),
  };
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(join(folder, name, ".."), { recursive: true });
    Deno.writeTextFileSync(join(folder, name), text);
  }
}

/** It fills in whatever schema it is sent, and always has new words for a prompt. */
function obliging() {
  let count = 0;
  const filled = ({ type, properties, items, minItems = 1, enum: choices, const: only }: any): unknown =>
    type === "object"
      ? Object.fromEntries(Object.entries(properties).map(([name, schema]) => [name, filled(schema)]))
      : type === "array"
      ? Array.from({ length: minItems }, () => filled(items))
      : choices?.[0] ?? only ?? `Rule ${++count}.`;
  return ({ messages, response_format: format }: any) =>
    format
      ? JSON.stringify(filled(format.json_schema.schema))
      : messages[0].role === "user"
      ? fence(`Rule ${++count}.`)
      : "[0.7, 0.3]";
}

async function runAt(size: string, folder: string, questions: number) {
  await using server = serve(obliging());
  writeBenchmarks(folder, questions);
  await execute(NOTEBOOK, { ...servedBy(server.url, folder), REFLECTORY_SIZE: size, REFLECTORY_DATA: folder });
  return join(folder, "target-propagation", size, "scripted");
}

Deno.test("the notebook's cells are typed, linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("with no model, the notebook gives the outputs that it was saved with", () => assertAsSaved(NOTEBOOK));

Deno.test("the small size has the settings of the recording, in which changed prompts were scored", async () => {
  using folder = scratch();
  const live = await loadStudy(join(await runAt("small", folder.path, 130), "TREC")),
    recorded = await loadStudy(RECORDED);
  const settings = ({ optimizer: name, run: { settings: { optimizer, task }, data } }: any) => {
    return { name, optimizer, prompt: task.prompt, sizes: Object.values<any>(data).map(({ length }) => length) };
  };
  assert.deepEqual(live.runs.map(settings), recorded.runs.map(settings));
  for (const { run } of recorded.runs.filter(({ optimizer }) => optimizer !== "Zero-shot")) {
    assert.ok(
      run.verdict &&
        run.steps.some(({ evaluations }) => evaluations.some(({ candidate, n }) => candidate > 0 && n > 0)),
    );
  }
});

Deno.test("the paper's protocol completes against a scripted server", async () => {
  using folder = scratch();
  const runs = await runAt("paper", folder.path, 40);
  for (const task of ["HotpotQA", "LiveBench-Math", "SubPOP"]) {
    const study = await loadStudy(join(runs, task)), costs = costTable(study);
    assert.deepEqual(study.runs.map(({ run }) => Object.keys(run.best.prompts).length), [1, 1, 1, 2, 3, 5]);
    assert.deepEqual(study.runs.slice(3).map(({ run }) => run.steps[15].measures!.claims), [2 * 13, 3 * 13, 5 * 13]);
    assert.deepEqual([costs.numRows(), costs.get("lowerIsBetter")], [6, task === "SubPOP"]);
  }
  const { groups, wins } = groupTables(await loadStudy(join(runs, "SubPOP")), "GTBP, K = 2");
  assert.deepEqual([groups.numRows(), groups.get("group"), wins.numRows()], [6, "Northeast", 5]);
  assert.ok(Math.abs(groups.get("distance") - (0.7 - 0.6)) < 1e-9);
  const iterates = convergenceTable(await loadRun(join(runs, "figure-4")));
  assert.deepEqual([iterates.numRows(), iterates.get("budget", 59), iterates.get("rankMatch", 59)], [60, 1, 1]);
});
