// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as fc from "fast-check";
import { gepa } from "reflectory";
import { ModelError } from "../../lib/models/model.ts";
import { epochBatch } from "../../lib/optimizers/gepa/batches.ts";
import { survivors } from "../../lib/optimizers/gepa/survivors.ts";
import { evaluationsOf } from "../../lib/optimizers/step.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { calibrationsOf, data, grade, runOurs } from "../agreement/gepa_task.ts";
import { fence, journalOf, parentOf, scratch, scripted, toy, toyRun } from "../support/scripted.ts";

Deno.test("GEPA improves the toy task, and stops in the iteration that spends its budget", async () => {
  using folder = scratch();
  const run = await (await toyRun(folder.path, { optimizer: gepa() })).finish(), light = 380 + 4 * 30;
  assert.deepEqual([run.stopReason, (await run.test()).finding], ["done", "gain"]);
  assert.ok(evaluationsOf(run.steps.slice(0, -1)) < light && evaluationsOf(run.steps) >= light);
  const model = scripted(toy), again = await (await toyRun(folder.path, { optimizer: gepa(), model })).finish();
  assert.deepEqual([again.iterations, model.requests.length], [run.iterations, 0]);
  assert.equal((await again.step()).evaluations[0].purpose, "batch");
});

Deno.test("a budget that the seed uses up allows no iteration, and says so", async () => {
  using folder = scratch();
  const run = await (await toyRun(folder.path, { optimizer: gepa({ budget: 30 }) })).finish();
  assert.deepEqual([run.spent.calls, run.stopReason], [30, "done"]);
  assert.match(run.steps[1].note!, /budget of 30 evaluations allows no iteration/);
});

Deno.test("a child that only ties is rejected, and one that wins its batch is kept whatever it calibrates at", async () => {
  using folder = scratch();
  const step = async (name: string, rewrite: (request: any) => string) => {
    const reflector = scripted((request) => fence(rewrite(request)));
    const run = await toyRun(`${folder.path}/${name}`, { optimizer: gepa({ batch: 1 }), reflector });
    await run.propose("topic0=team0 topic1=team1 topic2=team2");
    for (;;) if ((await run.step()).trials.length > 0) return run.steps.at(-1)!;
  };
  const tie = await step("tie", (request) => `${parentOf(request)} Please.`);
  assert.deepEqual([tie.accepted, tie.evaluations.length], [[], 2]);
  const narrow = await step(
    "narrow",
    ({ messages }) => messages[0].content.match(/Input: .*(topic(\d))/).slice(1).join("=team"),
  );
  assert.deepEqual([narrow.accepted, narrow.evaluations[2].n, narrow.chosen], [[2], 30, 1]);
});

Deno.test("the reflector sees the whole batch under the settings given, and its failures cost no trial", async () => {
  using folder = scratch();
  const reflector = scripted(() => fence("word ".repeat(21)));
  const optimizer = gepa({ batch: 9, temperature: 0, maxTokens: 99, maxWords: 20 });
  const step = await (await toyRun(folder.path, { optimizer, reflector })).step(), [request] = reflector.requests;
  assert.deepEqual(step.reflections[0].evidence, step.evaluations[0].outcomes.map(({ example }) => example));
  assert.deepEqual([request.temperature, request.maxTokens, evaluationsOf([step])], [0, 99, 9]);
  assert.match(step.reflections[0].failure!, /21 words/);

  const down = scripted(() => Promise.reject(new ModelError("outage", "No answer.")));
  const run = await toyRun(`${folder.path}/down`, { optimizer, reflector: down });
  await assert.rejects(run.step(), /reflector gave no reply/);
  assert.equal(run.iterations, 0);
});

Deno.test("the quick preset adds the reflector's rules to the prompt, for five iterations", async () => {
  using folder = scratch();
  const reflector = scripted(({ messages }) =>
    fence(messages.at(-1).content.match(/topic([1-7])/)[0].replace(/\d/, "$&=team$&"))
  );
  const run = await (await toyRun(folder.path, { optimizer: gepa({ preset: "quick" }), reflector })).finish();
  assert.deepEqual([run.iterations, run.stopReason], [5, "iterations"]);
  assert.match(run.best.prompt, /^Name the team. topic0=team0(\ntopic\d=team\d)+$/);
});

Deno.test("GEPA resumes to the same journal", async () => {
  using a = scratch(), b = scratch();
  await (await toyRun(a.path, { optimizer: gepa({ budget: 200 }) })).finish();
  for (const iterations of [1, 3, undefined]) {
    await (await toyRun(b.path, { optimizer: gepa({ budget: 200, iterations }) })).finish();
  }
  assert.equal(journalOf(b.path), journalOf(a.path));
  await assert.rejects(toyRun(b.path, { optimizer: gepa() }), /optimizer.budget was 200, and is now "light"/);
});

Deno.test("bad settings of GEPA are refused by name", () => {
  assert.throws(() => gepa({ budget: "huge" as any }), /light, medium, heavy or a number[^]*budget/);
  assert.throws(() => gepa({ budget: 0 }), /budget/);
  assert.throws(() => gepa({ merge: false } as any), /merge/);
  assert.throws(() => gepa({ preset: "fast" as any }), /no preset "fast"/);
});

Deno.test("survivors lead on every example between them, and none could be spared", () => {
  const matrix = fc.array(fc.array(fc.constantFrom(0, 0.5, 1), { minLength: 6, maxLength: 6 }), { minLength: 1 });
  fc.assert(
    fc.property(matrix, (rows) => {
      const tops = rows[0].map((_, i) => Math.max(...rows.map((row) => row[i])));
      const covers = (ids: number[]) => tops.every((top, i) => ids.some((id) => rows[id][i] === top));
      const kept = survivors(calibrationsOf(rows)).map(({ candidate }) => candidate);
      assert.ok(covers(kept) && kept.every((id) => !covers(kept.filter((other) => other !== id))));
    }),
    { seed: 1 },
  );
  const [best, ...rest] = calibrationsOf([[1, 1], [1, 0]]);
  assert.deepEqual(survivors([{ ...best, status: "dropped" }, ...rest]), [{ candidate: 1, leads: 2 }]);
});

Deno.test("an epoch holds every example, as evenly as can be, and the next is shuffled anew", () => {
  const epoch = (n: number, size: number, index: number) => {
    const items = [...Array(n).keys()], batches = Math.ceil(n / size);
    return Array.from({ length: batches }, (_, i) => epochBatch(items, size, index * batches + i + 1, seeded)).flat();
  };
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max: 8 }), fc.nat(3), (n, size, index) => {
      const seen = epoch(n, size, index),
        uses = [...Map.groupBy(seen, (item) => item).values()].map(({ length }) => length);
      assert.deepEqual([new Set(seen.slice(0, n)).size, uses.length, seen.length % size], [n, n, 0]);
      assert.ok(Math.max(...uses) - Math.min(...uses) <= 1);
    }),
    { seed: 1 },
  );
  assert.notDeepEqual(epoch(20, 3, 0), epoch(20, 3, 1));
});

Deno.test("a merge is tried where its parents differ, and passes if it matches the better one", async () => {
  const verdicts = new Set<number>();
  for (let seed = 0; seed < 6; seed++) {
    const { steps, candidates } = await runOurs(3, true, seed);
    const rightIn = (id: number, ids: string[]) =>
      ids.filter((example) => grade(candidates[id].prompts, { id: example, input: "" }).score);
    for (
      const { parents: [x, y], trials: [{ candidate, examples, passed }] } of steps.filter(({ parents }) =>
        parents.length === 2
      )
    ) {
      const wins = (a: number, b: number, ids: string[]) => rightIn(a, ids).length - rightIn(b, rightIn(a, ids)).length;
      const all = data.calibration.map(({ id }) => id);
      for (const [a, b] of [[x, y], [y, x]]) assert.ok(wins(a, b, examples) >= Math.min(2, wins(a, b, all)));
      const lead = rightIn(candidate, examples).length -
        Math.max(rightIn(x, examples).length, rightIn(y, examples).length);
      assert.equal(passed, lead >= 0);
      verdicts.add(Math.sign(lead));
    }
  }
  assert.equal(verdicts.size, 3);
});
