// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { curveTable, outcomeTable, zeroShot } from "reflectory";
import { emptyProposal } from "../../lib/optimizers/step.ts";
import { scratch, toyRun } from "../support/scripted.ts";

Deno.test("a candidate that was dropped part-way has its own examples' rows, and no point on the curve", async () => {
  using folder = scratch();
  async function step({ history, calibration, evaluate }: any) {
    const proposal = emptyProposal(0, [0]), child = history.admit(proposal, { main: "Guess." }, [0]);
    const scores = await evaluate(child, [calibration[9], calibration[4]]);
    proposal.evaluations.push({ ...scores, candidate: child.id, purpose: "calibration", status: "dropped" });
    return proposal;
  }
  const run = await toyRun(folder.path, { optimizer: { ...zeroShot(), step } });
  await run.step();
  const rows = (outcomeTable(run).objects() as any[]).filter(({ candidate }) => candidate === 1);
  assert.deepEqual(
    rows.map(({ example, input, target }) => [example, input, target]),
    [9, 4].map((i) => run.data.calibration[i]).map(({ id, input, target }) => [id, input, target]),
  );
  assert.deepEqual(curveTable(run).array("candidate"), [0]);
});
