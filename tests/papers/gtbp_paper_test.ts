// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { convergenceTable, costTable, gepa, gtbp, gtbpPaper, layered, loadStudy, openStudy } from "reflectory";
import { published, ratioTable, split, versusTable, wasserstein, zeroShot } from "reflectory";
import { near } from "../support/near.ts";
import { scratch, scripted, toy, toyExamples, toyRun, toyTask } from "../support/scripted.ts";

const paper = await gtbpPaper();
const rowOf = (table: any, where: object): any =>
  table.objects().find((row: any) => Object.entries(where).every(([name, value]) => row[name] === value));

Deno.test("the GTBP paper's gains and token ratios over GEPA follow from its tables", () => {
  const expected = [["HotpotQA", 3.94, 8.28, 3.26], ["LiveBench-Math", 4.32, 0.51, 1.36], [
    "SubPOP",
    -7.59,
    0.21,
    1.98,
  ]] as const;
  for (const [task, ...values] of expected) {
    const { change, training, inference } = rowOf(ratioTable(paper.costs), { task, optimizer: "GTBP" });
    [change, training, inference].forEach((value, i) => near(value, values[i], 0.005));
  }
  const hotpot = (optimizer: string) => rowOf(paper.costs, { task: "HotpotQA", optimizer });
  assert.deepEqual([hotpot("GTBP").inferenceTokens, hotpot("Few-shot").inferenceTokens], [6636, 15307]);
  assert.equal(hotpot("Few-shot").trainingTokens, null);
  assert.deepEqual([hotpot("GTBP").lowerIsBetter, rowOf(paper.costs, { task: "SubPOP" }).lowerIsBetter], [false, true]);
  assert.equal(paper.costs.filter("d.task === 'LiveBench-Math'").orderby("output").get("optimizer"), "GTBP");
  assert.throws(() => ratioTable(paper.costs, "MIPRO"), /no optimizer "MIPRO"/);
});

Deno.test("Table 4's averages are the means of its groups, and GTBP beats GEPA in 15 of them", async () => {
  const printed = (await published("gtbp_table4_averages")).objects() as any[];
  assert.deepEqual([printed.length, paper.averages.numRows(), paper.groups.numRows()], [12, 12, 12 * 22]);
  for (const { model, variant, avg_wasserstein_distance: mean } of printed) {
    near(rowOf(paper.averages, { model, variant }).distance, mean, 0.0005);
  }
  for (const [variant, mean] of [["GEPA", 0.11603], ["GTBP", 0.10715], ["Base", 0.12155]] as const) {
    near(rowOf(paper.averages, { model: "GPT-4.1-mini", variant }).distance, mean, 0.000005);
    if (variant !== "Base") near(rowOf(paper.costs, { task: "SubPOP", optimizer: variant }).score, mean, 0.0001);
  }
  const { better, worse, p } = rowOf(paper.wins, { against: "GEPA" });
  assert.deepEqual([better, worse], [15, 7]);
  near(p, 2 * 280600 / 2 ** 22, 1e-6); // 280,600 subsets of 22 things have at most 7 members.
});

const editor = (request: any, draw: string) =>
  request.format?.schema
    ? JSON.stringify({ hidden1: "note", hidden2: "note", revisions: [{ claim: 1, text: draw }], addition: `${draw}.` })
    : toy(request, draw);

Deno.test("a study's costs are its replies', and a saved copy gives the same tables", async () => {
  using folder = scratch();
  const study = await openStudy(`${folder.path}/live`, {
    optimizers: {
      zero: zeroShot(),
      gepa: gepa({ iterations: 3 }),
      gtbp: {
        optimizer: gtbp({ start: "prompts", iterations: 2, batch: 5 }),
        task: (task) => layered(task, { prompt: "Note." }),
      },
    },
    tasks: { toy: { task: toyTask, data: split(toyExamples()) } },
    model: scripted(editor),
    passes: 2,
  });
  await study.finish();
  const costs = costTable(study), [zero, rival, own] = costs.objects() as any[];
  // Every scripted reply reads 20 tokens and writes 5.
  assert.deepEqual([zero.calls, zero.trainingTokens, zero.inferenceTokens], [0, 0, 25]);
  assert.deepEqual([own.calls, own.inputPerCall, own.trainingTokens, own.input, own.output], [46, 20, 46 * 25, 60, 15]);
  const { steps, verdict } = study.runs[1].run;
  const answered = steps.flatMap(({ evaluations }) => evaluations.flatMap(({ outcomes }) => outcomes)).length;
  assert.equal(rival.calls, answered + steps.flatMap(({ reflections }) => reflections).length);

  const versus = versusTable(study, "zero"), { lead, low, high, n } = rowOf(versus, { optimizer: "gepa" });
  assert.ok(verdict!.gain! > 0 && n === 30);
  near(lead, 100 * verdict!.gain!); // Zero-shot is GEPA's seed, so its verdict is the same comparison.
  assert.ok(100 * verdict!.low! < low && low < lead && lead < high && high < 100 * verdict!.high!); // It shares its look.

  await study.save(`${folder.path}/saved`);
  const saved = await loadStudy(`${folder.path}/saved`);
  assert.deepEqual(costTable(saved).objects(), costs.objects());
  assert.deepEqual(versusTable(saved, "zero").objects(), versus.objects());
  assert.deepEqual(convergenceTable(saved.runs[2].run).objects(), convergenceTable(study.runs[2].run).objects());
  assert.throws(() => convergenceTable(saved.runs[0].run), /no iteration of GTBP: its optimizer is zero-shot/);
});

Deno.test("the convergence table has Figure 4's measures", async () => {
  using folder = scratch();
  const run = await toyRun(folder.path, {
    task: { prompt: "One\nTwo\nThree", metric: wasserstein() },
    data: split(toyExamples().map((example) => ({ ...example, target: [0.5, 0.3, 0.2] }))),
    optimizer: gtbp({ start: "prompts", iterations: 2, edits: 2, addEvery: 2 }),
    model: scripted((request, draw) => request.format ? editor(request, draw) : "[0.7, 0.2, 0.1]"),
  });
  const [first, second] = convergenceTable(await run.finish()).objects() as any[];
  near(first.distance, (0.2 + 0.1) / 2);
  assert.deepEqual([first.rankMatch, first.words, first.mostEdits, first.refused], [1, 3, 1, 1]);
  assert.deepEqual([second.words, second.claims, second.mostEdits, second.mostShare], [4, 4, 2, 0.5]);
});
