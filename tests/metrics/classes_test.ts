// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { balancedAccuracy, jointSearch, macroF1, type Metric, openRun, readExamples, split } from "reflectory";
import { casePath } from "../support/cases.ts";
import { fence, scratch, scripted } from "../support/scripted.ts";

const total = (metric: Metric, replies: string[], targets: unknown[]) =>
  metric.aggregate!(replies.map((reply, i) => metric.score(reply, { id: "", input: "", target: targets[i] }) as any));

// The figures are scikit-learn's f1_score(average="macro", labels=those of the targets) and balanced_accuracy_score.
Deno.test("macro-F1 and balanced accuracy agree with scikit-learn", () => {
  const [targets, replies] = [[..."aaaaaabbbc"], [..."aaaabxbbca"]];
  assert.ok(Math.abs(total(macroF1(), replies, targets) - 0.4646464646464647) < 1e-12);
  assert.ok(Math.abs(total(balancedAccuracy(), replies, targets) - 0.4444444444444444) < 1e-12);
  assert.ok(
    Math.abs(total(macroF1({ several: true }), ["a, b", "b", ""], [["a"], "b; c", ["a"]]) - 0.4444444444444444) < 1e-12,
  );
  for (const metric of [macroF1(), balancedAccuracy()]) {
    assert.ok(Math.abs(total(metric, [..."aaaaaaaaaa"], targets) - metric.majorityScore!(0.6, 3)) < 1e-12);
  }
  assert.throws(() => total(macroF1(), ["a"], [["a", "b"]]), /several: true/);
});

Deno.test("under balanced accuracy, always giving the common label does not win", async () => {
  using folder = scratch();
  const examples = await readExamples(casePath("rare.csv"), { input: "text", target: "label" });
  const labels = new Map(examples.map(({ input, target }) => [input, target]));
  const model = scripted(({ messages: [{ content: prompt }, { content: input }] }) =>
    prompt.includes("Always") ? "fine" : input.match(/\d+/)[0] % 3 === 0 ? "fraud" : labels.get(input)
  );
  const run = await openRun(folder.path, {
    task: { prompt: "Fraud or fine?", metric: balancedAccuracy(), demonstrations: "none" },
    data: split(examples, { stratify: true }),
    optimizer: jointSearch({ iterations: 2 }),
    model,
    reflector: scripted(() => fence("Always answer fine.")),
  });
  const { finding, majority, labels: recalls } = await (await run.finish()).test();
  assert.ok(run.candidates.some(({ score }) => score === 0.5));
  assert.deepEqual([finding, majority, recalls![1].best], ["unchanged", 0.5, 1]);
});
