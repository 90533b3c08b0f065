import assert from "node:assert/strict";
import * as fc from "fast-check";
import {
  embedded,
  exactMatch,
  fewShot,
  flare,
  gepa,
  loadRun,
  openRun,
  outcomeTable,
  paretoSearch,
  raceSearch,
  racing,
  resultTable,
  workflow,
} from "reflectory";
import { stepView } from "../../lib/display/step.ts";
import { ModelError } from "../../lib/models/model.ts";
import { History } from "../../lib/optimizers/history.ts";
import { isOutraced } from "../../lib/optimizers/step.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { onGrid, shareOfCalls } from "../bench/calls.ts";
import { simulate } from "../bench/simulate.ts";
import { KINDS, SEED_PROMPT, world } from "../bench/world.ts";
import { fence, isReflection, journalOf, scratch, scripted, toyRun } from "../support/scripted.ts";

/** A run on a simulated task, with the default optimizer unless another is given. */
function simulated(
  folder: string,
  task = world("small", 0),
  options = {},
  before = (_: string, __: string): unknown => 0,
) {
  const model = scripted(async (request, draw) => {
    const text = request.messages.map(({ content }: { content: string }) => content).join("\n");
    await before(text, draw);
    return isReflection(request) ? fence(task.rewrite(text, draw)) : task.answer(text);
  });
  return openRun(folder, { task: { prompt: SEED_PROMPT, metric: exactMatch() }, data: task.data, model, ...options });
}

/** A run whose reflector offers these prompts in turn. Each says how many in a hundred items it gets right. */
function graded(folder: string, offers: number[], optimizer = raceSearch({ iterations: 1, children: offers.length })) {
  const left = [...offers],
    model = scripted((request) => {
      if (isReflection(request)) return fence(`level ${left.shift()}`);
      const level = Number(request.messages[0].content.match(/\d+/)),
        item = Number(request.messages[1].content.match(/\d+/));
      return (item < 100 ? level !== 50 : item * 37 % 100 < level) ? "yes" : "no"; // Every child passes the gate.
    });
  const { data } = world("small", 0, { train: 100, calibration: 200, test: 10 });
  return openRun(folder, { task: { prompt: "level 50", metric: exactMatch() }, data, model, optimizer });
}

const calibrationsOf = (run: { steps: History["steps"] }) => [...new History(run.steps).calibrations.values()];

Deno.test("a stored race goes on with no optimizer named, under the preset of its model, and refuses another", async () => {
  using folder = scratch();
  await toyRun(`${folder.path}/a`, { optimizer: raceSearch() });
  await toyRun(`${folder.path}/b`, { optimizer: raceSearch({ preset: "quick" }), model: embedded() });
  const served = await toyRun(`${folder.path}/a`, { optimizer: undefined });
  const local = await toyRun(`${folder.path}/b`, { optimizer: undefined, model: embedded() });
  assert.deepEqual([served, local].map(({ settings }) => Object(settings.optimizer.settings).addRules), [false, true]);
  await served.finish();
  assert.deepEqual([(await served.test()).best, served.stopReason], [1, "done"]);
  await assert.rejects(toyRun(`${folder.path}/a`), /optimizer.name was "race"/);
  await assert.rejects(toyRun(`${folder.path}/c`, { optimizer: raceSearch }), /must be one such as/);
  assert.throws(() => raceSearch({ strategy: "no-examples" }), /draws none/);
  assert.throws(() => racing(gepa(), { risk: 0.5 }), /risk/);
});

Deno.test("a heat drops the worse children early, and stops once the last is clearly ahead", async () => {
  using folder = scratch();
  const run = await graded(folder.path, [10, 100, 20, 80]), step = await run.step();
  assert.deepEqual(
    calibrationsOf(run).map(({ status, n }) => `${status} ${n}`),
    ["complete 200", "dropped 10", "partial 40", "dropped 10", "dropped 20"],
  );
  assert.equal(run.best.prompt, "level 100");
  assert.match(stepView(step, run).html.markup, /Race\.[^]*<td[^>]*>40<\/td><td[^>]*>50\.0%<\/td><td[^>]*>100\.0%/);
  for (const { example, input } of outcomeTable(run).objects() as Record<string, string>[]) {
    assert.equal(input, `item #${example}`);
  }

  await run.propose("level 99");
  assert.deepEqual([run.best.prompt, run.best.n], ["level 100", 200], "a hand edit meets the whole of the best");
});

Deno.test("a study counts a race's winner once, and a curve tests no dropped candidate", async () => {
  using folder = scratch();
  const run = await graded(folder.path, [10, 100]);
  await run.step();
  await run.propose("level 99"); // The winner is calibrated a second time, to the end.
  await run.testCurve();
  assert.deepEqual(run.tests.map(({ prompts }) => prompts.main), ["level 100", "level 99"]);
  const [row] = resultTable({ runs: [{ task: "", optimizer: "", seed: 0, tags: {}, run }] }).objects() as never[];
  assert.deepEqual([row["parentImprovements"], row["bestImprovements"]], [1, 1]);
});

Deno.test("a small lead is run to the end, and a child that changes nothing is not", async () => {
  for (const [level, expected] of [["51", "complete 200"], ["050", "dropped 40"]]) {
    using folder = scratch();
    const optimizer = raceSearch({ iterations: 1, children: 1 });
    const model = scripted((request) => {
      if (isReflection(request)) return fence(level);
      const item = Number(request.messages[1].content.match(/\d+/)), prompt = request.messages[0].content;
      if (item < 100) return prompt === "50" ? "no" : "yes";
      fixed ??= prompt === "51" && item % 2 ? item : undefined; // The child mends one answer, the first that it meets.
      return item % 2 === 0 || (prompt === "51" && item === fixed) ? "yes" : "no";
    });
    let fixed: number | undefined;
    const { data } = world("small", 0, { train: 100, calibration: 200, test: 10 });
    const run = await openRun(folder.path, { task: { prompt: "50", metric: exactMatch() }, data, model, optimizer });
    const { status, n } = (await run.step()).evaluations.at(-1)!;
    assert.deepEqual([`${status} ${n}`, run.best.id], [expected, Number(level === "51")]);
  }
});

Deno.test("in any race, no dropped candidate leads, no example is asked twice, and the estimate holds", async () => {
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...KINDS), fc.nat(), fc.integer({ min: 2, max: 90 }), async (kind, seed, size) => {
      using folder = scratch();
      const task = world(kind, seed, { train: 20, calibration: size, test: 2 });
      const run = await simulated(folder.path, task, { seed, optimizer: raceSearch({ iterations: 5 }) });
      const { most } = run.estimate().calls;
      await (await run.finish()).test();
      assert.ok(run.spent.calls <= most);
      run.steps.forEach(({ parents, chosen, evaluations }, i) => {
        const { calibrations } = new History(run.steps.slice(0, i + 1));
        for (const id of [chosen, ...parents]) {
          assert.ok(calibrations.get(id)!.status !== "dropped" && calibrations.get(id)!.n >= Math.min(40, size));
        }
        for (const { outcomes, status, n } of evaluations) {
          assert.equal(new Set(outcomes.map(({ example }) => example)).size, outcomes.length);
          if (status === "complete") assert.equal(n, size);
        }
      });
    }),
    { seed: 1, numRuns: 12 },
  );
});

Deno.test("the history is the same whatever the timing, and across a reopening and a cap", async () => {
  using folder = scratch();
  const task = world("trap", 3), optimizer = raceSearch({ iterations: 4 }), jitter = seeded("jitter");
  await (await simulated(`${folder.path}/whole`, task, { optimizer })).finish();
  const late = () => new Promise((resolve) => setTimeout(resolve, 4 * jitter()));
  const capped = await (await simulated(`${folder.path}/parts`, task, { optimizer, budget: { calls: 700 } }, late))
    .finish();
  assert.ok(capped.stopReason === "calls" && capped.iterations < 4);
  await (await simulated(`${folder.path}/parts`, task, { optimizer }, late)).finish();
  assert.equal(journalOf(`${folder.path}/parts`), journalOf(`${folder.path}/whole`));
});

Deno.test("a child's trial starts while its siblings are still being written", async () => {
  for (const optimizer of [raceSearch(), paretoSearch()]) {
    using folder = scratch();
    const tried = Promise.withResolvers<void>(); // Were trials to wait for all the reflections, this would never end.
    const run = await simulated(folder.path, undefined, { optimizer }, (text, draw) => {
      if (draw.includes("/train/") && text.includes("edit_")) tried.resolve();
      return draw.endsWith("rewrite/1/0") && tried.promise;
    });
    const { trials } = await run.step();
    assert.deepEqual(trials.map(({ candidate }) => candidate).slice(0, 4), [1, 2, 3, 4]);
  }
});

Deno.test("the parent answers more examples until it has failed enough", async () => {
  using folder = scratch();
  const { data } = world("small", 0, { train: 100, calibration: 10, test: 2 });
  const model = scripted((request) =>
    isReflection(request) ? fence("Again.") : /#[1-3]$/.test(request.messages[1].content) ? "no" : "yes"
  );
  const task = { prompt: "Say yes.", metric: exactMatch() };
  const run = await openRun(folder.path, { task, data, model, optimizer: raceSearch() });
  const { evaluations: [batch], reflections } = await run.step();
  assert.ok(batch.n > 12);
  assert.deepEqual(reflections[0].evidence.toSorted(), ["1", "2", "3"]);
});

Deno.test("retry asks again for the unscored examples of those in the race, and for nothing else", async () => {
  using folder = scratch();
  let failing = true;
  const asked: string[] = [];
  const run = await simulated(folder.path, world("trap", 0), { optimizer: raceSearch({ iterations: 1 }) }, (text) => {
    if (!failing) asked.push(text);
    else if (text.includes("edit_") && /#\d\d[05]$/.test(text)) throw new ModelError("outage", "down");
  });
  const before = calibrationsOf(await run.finish());
  const missing = before.filter((run) => !isOutraced(run)).reduce(
    (sum, { n, outcomes }) => sum + outcomes.length - n,
    0,
  );
  failing = false;
  const after = calibrationsOf(await run.retry());
  assert.ok(missing > 0 && before.some((run) => isOutraced(run) && run.n < run.outcomes.length));
  assert.equal(asked.length, missing);
  assert.deepEqual(after.map(({ outcomes }) => outcomes.length), before.map(({ outcomes }) => outcomes.length));
  assert.deepEqual(after.map(isOutraced), before.map(isOutraced));
});

Deno.test("a race takes each node of a workflow in turn, and other optimizers can go on from it", async () => {
  using folder = scratch();
  const { data } = world("small", 0, { train: 6, calibration: 6, test: 2 });
  const task = workflow({ metric: exactMatch(), nodes: { a: { prompt: "A." }, b: { needs: ["a"], prompt: "B." } } });
  const model = scripted((request) => isReflection(request) ? fence("New.") : "no");
  const run = await openRun(`${folder.path}/nodes`, { task, data, model, optimizer: raceSearch({ iterations: 2 }) });
  assert.deepEqual((await run.finish()).steps.map(({ reflections }) => reflections[0]?.node), [undefined, "a", "b"]);

  const raced =
    await (await simulated(`${folder.path}/race`, world("trap", 0), { optimizer: raceSearch({ iterations: 1 }) }))
      .finish();
  assert.ok(raced.best.n < 150);
  for (const optimizer of [paretoSearch({ iterations: 2 }), gepa({ iterations: 2, budget: 9999 })]) {
    const fork = await (await raced.fork(`${folder.path}/${optimizer.name}`, { optimizer })).finish();
    assert.ok(fork.iterations === 2 && !fork.candidates[fork.steps[2].parents[0]].dropped);
  }
});

Deno.test("racing() spares a hopeless candidate most of its calibration, and scores a better one in full", async () => {
  for (const optimizer of [paretoSearch({ iterations: 3, children: 1 }), gepa({ iterations: 3, budget: 9999 })]) {
    using folder = scratch();
    const run = await graded(folder.path, [10, 80], racing(optimizer));
    await run.step();
    await run.step();
    assert.deepEqual(calibrationsOf(run).map(({ status, n }) => `${status} ${n}`), [
      "complete 200",
      "dropped 20",
      "complete 200",
    ]);
    assert.deepEqual([run.best.prompt, run.settings.optimizer.name], ["level 80", `${optimizer.name}+racing`]);
    assert.equal((await loadRun(folder.path)).candidates[1].dropped, true);
  }
});

Deno.test("racing() reaches FLARE, and a baseline races its own offers, never the seed", async () => {
  using folder = scratch();
  const { data } = world("small", 0, { train: 6, calibration: 100, test: 2 }), prompt = "Say yes.";
  const reflector = scripted(() => `Diagnosis: none.\n${fence("Say no.")}`);
  const model = scripted(({ messages }) =>
    messages[0].content === prompt && !/[05]$/.test(messages.at(-1).content) ? "yes" : "no"
  );
  const finished = async (name: string, optimizer: ReturnType<typeof flare>) =>
    await (await openRun(`${folder.path}/${name}`, {
      task: { prompt, metric: exactMatch() },
      data,
      model,
      reflector,
      optimizer: racing(optimizer),
    })).finish();
  const flared = await finished("flare", flare({ iterations: 2 }));
  assert.deepEqual([flared.best.id, calibrationsOf(flared).map(({ n }) => n)], [0, [100, 20]]);
  const shots = await finished("shots", fewShot({ sizes: [1, 3] }));
  assert.deepEqual([shots.best.id, shots.best.score, calibrationsOf(shots).map(({ n }) => n)], [1, 0, [100, 100, 80]]);
});

Deno.test("the simulation counts calls and chooses as a real run does", async () => {
  for (const optimizer of [raceSearch({ iterations: 3 }), racing(paretoSearch({ iterations: 3 }))]) {
    using folder = scratch();
    const task = world("trap", 5), run = await (await simulated(folder.path, task, { optimizer, seed: 5 })).finish();
    assert.deepEqual((await simulate(optimizer, task, 5)).at(-1), {
      calls: run.spent.calls,
      truth: task.truth(run.best.prompt),
    });
  }
});

Deno.test("a simulated prompt's true score is the share of many new items that it gets right", () => {
  const task = world("trap", 2), prompt = [1, 2, 3].reduce((text, draw) => task.rewrite(text, `${draw}`), SEED_PROMPT);
  const right = Array.from({ length: 20_000 }, (_, i) => task.answer(`${prompt} item #${1000 + i}`) === "yes");
  assert.ok(Math.abs(task.truth(prompt) - 0.5) > 0.03);
  assert.ok(Math.abs(right.filter(Boolean).length / right.length - task.truth(prompt)) < 0.01);
});

Deno.test("the race leaves a dead end that holds a greedy search", async () => {
  const seeds = [];
  for (let seed = 1000; seed < 1012; seed++) {
    const curve = await simulate(raceSearch(), world("trap", seed), seed);
    seeds.push({ ours: onGrid(curve), theirs: { calls: 2400, truth: 0.63 } }); // The shortcut is worth 0.596.
  }
  assert.ok(shareOfCalls(seeds) < 1);
  assert.equal(shareOfCalls(seeds.map((seed) => ({ ...seed, theirs: { calls: 2400, truth: 0.99 } }))), Infinity);
});
