// Not quick: it starts a notebook's kernel.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { dirname, join } from "node:path";
import { loadStudy, resultTable } from "reflectory";
import { ROOT } from "../support/cli.ts";
import { assertAsSaved, checkCells, execute, servedBy } from "../support/notebook.ts";
import { completion, fence, scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/04-flare.ipynb";
const SMALL = { dev: 50, test: 100 };
const some = <T>(n: number, make: (i: number) => T) => Array.from({ length: n }, (_, i) => make(i));

/** Rows of our own in each benchmark's layout. The 24 validation comments allow the sweep's sizes 10 and 20. */
function writeData(folder: string, { dev = 24, test = 24 } = {}) {
  const comments = (name: string, n: number) => some(n, (i) => `${name} ${i}\t${i % 2}\t${name}${i}`).join("\n");
  const questions = JSON.stringify(some(84, (i) => ({
    ...{ _id: `${i}`, question: `Who built mill ${i}?`, answer: "Ada", supporting_facts: [[`Mill ${i}`, 0]] },
    context: [[`Mill ${i}`, ["Ada built it."]]],
  })));
  const call = { id: "a", name: "get_user_details", arguments: { user_id: "ada" } };
  const simulations = some(44, (i) => ({
    ...{ id: i, task_id: i, reward_info: { reward: 1 } },
    messages: [{ role: "user", content: `Call ${i}` }, { role: "assistant", tool_calls: [call] }, {
      role: "tool",
      id: "a",
    }],
  }));
  const files = {
    "goemotions/emotions.txt": "joy\nneutral",
    "goemotions/train.tsv": comments("train", 50),
    "goemotions/dev.tsv": comments("dev", dev),
    "goemotions/test.tsv": comments("test", test),
    "hotpotqa/hotpot_dev_distractor.json": questions,
    "2wikimultihopqa/dev.json": questions,
    ...Object.fromEntries(["retail", "airline"].flatMap((domain) => [
      [
        `tau2-bench/${domain}/results.json`,
        JSON.stringify({ info: { environment_info: { policy: "Be kind." } }, simulations }),
      ],
      [`tau2-bench/${domain}/tools.json`, JSON.stringify([{ type: "function", function: { name: call.name } }])],
    ])),
  };
  for (const [name, text] of Object.entries(files)) {
    Deno.mkdirSync(dirname(join(folder, name)), { recursive: true });
    Deno.writeTextFileSync(join(folder, name), text);
  }
}

/** Wrong on everything until its prompt has been rewritten, and then right on all but half of the comments. */
function script({ messages, tools, response_format }: any) {
  const [{ role, content: prompt }] = messages, input: string = messages.at(-1).content, taught = prompt === "Taught.";
  if (role === "user") return response_format ? '{"findings": []}' : `Diagnosis: It is untaught.\n${fence("Taught.")}`;
  if (!taught) return "Billing";
  if (!tools) return input.startsWith("context:") ? "Ada" : input.startsWith("question:") ? input : "joy";
  const tool_calls = [{ function: { name: "get_user_details", arguments: '{"user_id":"ada"}' } }];
  return completion(null, { message: { tool_calls } });
}

/** Runs the notebook live, and gives the results of its three studies. */
async function live(size: string): Promise<any[][]> {
  using folder = scratch();
  await using server = serve(script);
  writeData(folder.path, size === "small" ? SMALL : {});
  await execute(NOTEBOOK, {
    ...servedBy(server.url, folder.path),
    REFLECTORY_SIZE: size,
    REFLECTORY_MAX_CALLS: "1000000",
    REFLECTORY_DATA: folder.path,
  });
  const studies = ["sweep", "tools", "retrieval"].map((name) =>
    loadStudy(`${folder.path}/flare/${size}/scripted/${name}`)
  );
  return (await Promise.all(studies)).map((study) => resultTable(study).objects());
}

Deno.test("the notebook's cells type-check, and are linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("with no model and no data, it shows the outputs that are saved in it", () => assertAsSaved(NOTEBOOK));

Deno.test("the small size is the one that was recorded", async () => {
  const shape = (rows: any[]) => rows.map(({ task, optimizer, seed, n }) => [task, optimizer, seed, n]);
  const recorded = ["sweep", "tools", "retrieval"].map((name) => loadStudy(`${ROOT}/outputs/recorded/flare-${name}`));
  assert.deepEqual(
    (await live("small")).map(shape),
    (await Promise.all(recorded)).map((study) => shape(resultTable(study).objects())),
  );
});

Deno.test("the paper's protocol completes on a server, with its full budgets and two of its eight sizes", async () => {
  const [sweep, tools, retrieval] = await live("paper");
  assert.deepEqual([sweep.length, tools.length, retrieval.length], [2 * 5 * 3, 2 * 3 * 3, 2 * 2 * 3]);
  const flare = (
    rows: any[],
    column: string,
  ) => [...new Set(rows.filter((r) => r.optimizer === "FLARE").map((r) => r[column]))];
  assert.deepEqual([flare(sweep, "rounds"), flare(sweep, "score")], [[40], [50]]);
  assert.deepEqual([tools, retrieval].map((rows) => [flare(rows, "baseline"), flare(rows, "score")]), [[[0], [100]], [[
    0,
  ], [100]]]);
});

Deno.test("no study starts whose estimate is over the cap", async () => {
  using folder = scratch();
  await using server = serve(script);
  writeData(folder.path, SMALL);
  const settings = { REFLECTORY_SIZE: "small", REFLECTORY_MAX_CALLS: "100", REFLECTORY_DATA: folder.path };
  await assert.rejects(execute(NOTEBOOK, { ...servedBy(server.url, folder.path), ...settings }));
  const { runs } = await loadStudy(`${folder.path}/flare/small/scripted/sweep`);
  assert.deepEqual(runs.filter(({ run }) => run.spent.calls > 0), []);
});
