// Not quick: it starts a notebook's kernel.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { join } from "node:path";
import { contrastTable, loadBenchmark, loadRewriting } from "reflectory";
import { startMirror } from "../benchmarks/mirror.ts";
import { ROOT } from "../support/cli.ts";
import { assertAsSaved, checkCells, execute, servedBy } from "../support/notebook.ts";
import { staff, stageOf, tagged, textOf } from "../support/rewriting.ts";
import { scratch, serve } from "../support/scripted.ts";

const NOTEBOOK = "notebooks/05-answer-free-context.ipynb";
const kinds = (rows: any[], name: string) => new Set(rows.map((row) => row[name])).size;

Deno.test("the rewriting notebook's cells type-check, and are linted and formatted", () => checkCells(NOTEBOOK));

Deno.test("with no model, the rewriting notebook shows what is saved in it", () => assertAsSaved(NOTEBOOK));

Deno.test("the rewriting paper's full protocol completes against a scripted server", async () => {
  using runs = scratch();
  await using source = startMirror();
  const plain = ["squad-v2", "hotpotqa", "pubmedqa", "boolq", "fermi", "ms-marco", "musique", "2wikimultihopqa"];
  const variants: any = { "triviaqa": "web", "natural-questions": "pages" };
  for (const name of [...plain, ...Object.keys(variants)]) {
    await loadBenchmark(name as any, { mirror: source.mirror, store: source.store, variant: variants[name] });
  }
  await using server = serve((body) => {
    if (stageOf(body) === "Rewrite") {
      return JSON.stringify({ question: `${tagged(body, "question")} Exactly?`, answer: "", explanation: "" });
    }
    if (stageOf(body)) return staff(body);
    if (textOf(body).startsWith("You are grading")) {
      return `Grade: ${tagged(body, "reply") === "Sure" ? "CORRECT" : "INCORRECT"}`;
    }
    return textOf(body).includes("Exactly?") ? "Sure" : "No idea";
  });
  const settings = { REFLECTORY_SIZE: "paper", REFLECTORY_DATA: source.store, REFLECTORY_ANSWERING: "one,two" };
  await execute(NOTEBOOK, { ...servedBy(server.url, runs.path), ...settings });
  const rows: any[] = contrastTable(await loadRewriting(join(runs.path, "answer-free-context/paper/scripted")))
    .objects();
  assert.equal(rows.length, 7 * 2 * 2 * 10);
  const judged = rows.filter(({ contrast, dataset }) => contrast === "rewrite vs original" && dataset !== "fermi");
  assert.ok(judged.every(({ gain, alignment }) => gain === 100 && alignment !== null));
});

Deno.test("the recorded experiment has every condition, in both modes, for two models and two datasets", async () => {
  const found = await loadRewriting(join(ROOT, "outputs/recorded/answer-free-context"));
  const rows = contrastTable(found).objects();
  assert.deepEqual([rows.length, ...["mode", "model", "dataset"].map((name) => kinds(rows, name))], [7 * 8, 2, 2, 2]);
  assert.ok(found.questions.every(({ texts }) => texts === undefined));
});
