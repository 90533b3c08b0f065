// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { parseHTML } from "linkedom";
import { exactMatch, fewShot, flare, followExample, gtbp, layered, loadStudy, openRun, openStudy } from "reflectory";
import { paretoSearch, split, workflow } from "reflectory";
import { diamond, questionOf, reasoner, withFault, worldRun } from "../support/world.ts";
import { scratch, scripted, toy, toyExamples, toyRun, toyTask } from "../support/scripted.ts";

const DISPLAY = Symbol.for("Jupyter.display");
const documentOf = (bundle: any) => parseHTML(`<html>${bundle["text/html"]}</html>`).document;
const shown = (value: any) => documentOf(value[DISPLAY]());
const texts = (parent: any, selector: string): string[] =>
  [...parent.querySelectorAll(selector)].map((node) => node.textContent);
const rowsOf = (view: any) => [...view.querySelector("tbody").children].map((row) => texts(row, "td"));

Deno.test("a step of GTBP shows each node's input, output, target and changed claims, for any example", async () => {
  using folder = scratch();
  const run = await worldRun(folder.path, withFault(diamond, "c"), "abcde"),
    step = await run.step(),
    view = shown(step);
  assert.match(view.querySelector("img")!.alt, /top, on target, 0 claims edited; left, off target, 1 claim edited/);
  const [name, input, ...rest] = rowsOf(view)[1];
  assert.match(`${name} ${input}`, /^left item \d+ of kind1\ntop: a=a1 b=b1$/);
  assert.deepEqual(rest, ["a=a1 c=wrong", "a=a1 c=c1", "off target"]);
  assert.deepEqual([texts(view, "del"), texts(view, "ins")], [["For kind1, c is wrong."], ["For kind1, c is c1."]]);

  const { example } = step.evaluations[0].outcomes.find(({ example }) => Number(example) % 3 === 2)!;
  assert.deepEqual(rowsOf(shown(followExample(run, { iteration: 1, example })))[1].slice(2), [
    "a=a2 c=c2",
    "a=a2 c=c2",
    "on target",
  ]);
  assert.throws(() => followExample(run, { iteration: 1, example: "x" }), /no trace of example x. It has \d+, /);
  assert.throws(() => followExample(run, { iteration: 2, example }), /no iteration 2/);
  assert.match(shown(run).querySelector("img")!.alt, /Score \(%\) on each iteration's batch/);
});

Deno.test("a model's words stay text, in a step and in a graph", async () => {
  using folder = scratch();
  const markup = "<script>alert(1)</script>";
  const reflector = scripted((request) =>
    reasoner(request).replaceAll(questionOf(request) === "update" ? "c1" : "d0", markup)
  );
  const view = shown(await (await worldRun(folder.path, withFault(diamond, "c"), "abcde", {}, { reflector })).step());
  assert.ok(!view.querySelector("script") && texts(view, "ins").some((claim) => claim.includes(markup)));
  const nodes = { a: { prompt: markup, model: scripted(toy, { name: markup }) } };
  const task = documentOf(await (workflow({ metric: exactMatch(), nodes }) as any)[DISPLAY]());
  assert.ok(!task.querySelector("script") && !atob(task.querySelector("img")!.src.split(",")[1]).includes("<script"));
});

Deno.test("a step shows the candidates that no reflector wrote", async () => {
  using folder = scratch();
  const view = shown(await (await toyRun(folder.path, { optimizer: fewShot({ sizes: [1, 2] }) })).step());
  assert.deepEqual(texts(view, "ins").map((added) => added.match(/Reply: team/g)!.length), [1, 2]);
});

Deno.test("evidence from the calibration set is shown with its own inputs, even if the ids are training's too", async () => {
  for (const refresh of [false, true]) {
    using folder = scratch();
    const part = (name: string) => toyExamples(8).map((example) => ({ ...example, input: `${name} ${example.input}` }));
    const data = { train: part("train"), calibration: part("calibration"), test: part("test") };
    const run = await openRun(folder.path, {
      task: toyTask,
      data,
      optimizer: flare({ refresh }),
      model: scripted(() => "team0"),
    });
    await run.step();
    assert.ok(rowsOf(shown(await run.step())).every(([, input]) => input.startsWith("calibration ")));
  }
});

Deno.test("a recording shows its steps and keeps its graph, but cannot go on", async () => {
  using folder = scratch();
  const model = scripted((request, draw) =>
    request.format?.schema ? '{"hidden1": "secret", "revisions": []}' : toy(request, draw)
  );
  const optimizer = paretoSearch({ iterations: 1 }), options = { task: toyTask, data: split(toyExamples()) };
  const study = await openStudy(`${folder.path}/live`, {
    optimizers: {
      optimizer,
      gtbp: { optimizer: gtbp({ start: "prompts", iterations: 1 }), task: (task) => layered(task, { hidden: 1 }) },
    },
    tasks: { toy: options },
    model,
    passes: 1,
  });
  await assert.rejects(study.finish(), /It repeats the seed prompt/);
  await study.save(`${folder.path}/saved`);
  const [plain, layers] = (await loadStudy(`${folder.path}/saved`)).runs.map(({ run }) => run);
  for (const view of [plain, layers].flatMap((run) => [run, run.best, ...run.steps]).map(shown)) {
    assert.doesNotMatch(view.toString(), /secret|item \d/);
  }
  assert.match(shown(layers.steps[1]).querySelector("img")!.alt, /output needs hidden1/);
  await assert.rejects(openRun(plain.folder, { ...options, optimizer, model }), /is a recording/);
});
