// Not quick: it simulates many searches.
import assert from "node:assert/strict";
import { exportRun, gepa, openRun, type Step, workflow } from "reflectory";
import { costs, differences, ours, readReference, rules } from "../agreement/gepa.ts";
import { data, grade, optimizerFor, reflect, runOurs, seedPrompts } from "../agreement/gepa_task.ts";
import { scratch, scripted } from "../support/scripted.ts";

const reference = readReference();

for (const condition of reference.conditions) {
  const { nodes, merge, runs } = condition;
  Deno.test(`with ${nodes} nodes and merge ${merge ? "on" : "off"}, costs equal gepa's and means agree over 30 seeds`, async () => {
    const own = await ours(condition);
    assert.deepEqual([own.length, costs(own)], [30, costs(runs)]);
    for (const { measure, theirs, ours, error } of differences(runs, own)) {
      assert.ok(Math.abs(ours - theirs) <= 2.58 * error, `${measure}: ${ours} against ${theirs}, with error ${error}`);
    }
  });
}

Deno.test("the rules that involve no chance are gepa's, but for four ties", () => {
  const counts = Object.entries(rules(reference)).map((
    [rule, cases],
  ) => [rule, cases.filter((agrees) => !agrees).length]);
  // Between equal means, gepa goes by the order of a Python set, which is not that of the ids from 8 up.
  assert.deepEqual(Object.fromEntries(counts), {
    "budgets": 0,
    "survivors of random scores": 3,
    "the parents are survivors": 1,
    "the node that is rewritten": 0,
    "whether a merge is tried": 0,
    "the merged prompts": 0,
  });
});

/** The same task as a chain of three nodes, each of which repeats its prompt for the metric to read. */
function realRun(folder: string, optimizer = optimizerFor(true)) {
  const task = workflow({
    nodes: Object.fromEntries(
      Object.entries(seedPrompts(3)).map(([name, prompt], i) => [name, { prompt, needs: i > 0 ? [`n${i - 1}`] : [] }]),
    ),
    metric: (_, example, { trace }) => grade(trace, example),
  });
  const model = scripted(({ messages }) => messages[0].content),
    reflector = scripted(({ messages }) => reflect(messages[0].content));
  return openRun(folder, { task, data, optimizer, model, reflector });
}

const outline = ({ parents, candidates, trials, accepted, chosen }: Step) => ({
  parents,
  candidates,
  trials,
  accepted,
  chosen,
});

Deno.test("a real run of a workflow makes the same steps, merges included, across a reopening and a fork", async () => {
  using folder = scratch();
  const first = await realRun(`${folder.path}/a`, gepa({ budget: 200 }));
  await first.step();
  const light = await (await realRun(`${folder.path}/a`, gepa({ budget: 200 }))).finish();
  const run = await (await light.fork(`${folder.path}/b`, { optimizer: gepa({ budget: 400 }) })).finish();
  const { steps } = await runOurs(3, true, 0);
  assert.ok(run.iterations > light.iterations && run.steps.some(({ parents }) => parents.length === 2));
  assert.deepEqual(run.steps.slice(1).map(outline), steps.slice(1, run.steps.length).map(outline));

  await exportRun(run);
  assert.match(Deno.readTextFileSync(`${run.folder}/report.html`), /Also accepted: \d+ merges?\.[^]*merge into \d/);
  const merge = run.steps.find(({ parents, accepted }) => parents.length === 2 && accepted.length > 0)!;
  assert.deepEqual([merge.reflections, merge.evaluations.map(({ n }) => n)], [[], [5, 36]]);
  const { messages: [{ content }], evidence: [id] } = run.steps.flatMap((step) => step.reflections).find(({ node }) =>
    node === "n1"
  )!;
  assert.match(
    content!,
    new RegExp(`step "n1"[^]*Input:\\n\`\`\`\\n${id}\\n\\nn0: t[^]*?Reply: t[^]*went on to answer`),
  );
});
