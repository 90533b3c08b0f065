// Not quick: it simulates many attributions.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { parseHTML } from "linkedom";
import { exactMatch, exportRun, headToHead, loadRun, workflow } from "reflectory";
import { Retry } from "../../lib/models/retry.ts";
import { ModelError } from "../../lib/models/model.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { sentencesOf } from "../../lib/text/sentences.ts";
import { near } from "../support/near.ts";
import { HARMFUL, HELPFUL, IDLE, items, plantedModel, plantedPrompt, plantedRun } from "../support/planted.ts";
import { journalOf, scratch, scripted } from "../support/scripted.ts";

const rows = (table: any): any[] => table.objects();
const found = (table: any, finding: string) =>
  rows(table).filter((row) => row.finding === finding).map(({ text }) => text).sort();
const kept = ({ best }: any) => sentencesOf(best.prompt).map(({ text }) => text).sort();
const shown = (table: any) => table[Symbol.for("Jupyter.display")]();
const data = (calibration: unknown[]) => ({ train: items("train", 10), calibration, test: items("test", 10) });

Deno.test("under noise, attribution finds each kind of planted sentence, and pruning keeps only the helpful", async () => {
  for (const seed of [0, 1, 2, 3]) {
    using folder = scratch();
    const run = await plantedRun(folder.path, { n: 300, seed, prompt: plantedPrompt(seed), model: plantedModel(0.01) });
    const effects = await run.attribute();
    assert.deepEqual(
      ["helpful", "harmful", "idle"].map((finding) => found(effects, finding)),
      [HELPFUL, HARMFUL, IDLE.toSorted()],
    );
    assert.ok((await run.prune()).summary.tolerance > 0);
    assert.deepEqual(kept(run), HELPFUL);
  }
});

Deno.test("an effect has the interval that SciPy gives, comes from no test example, and is stored", async () => {
  using folder = scratch();
  const model = plantedModel(), run = await plantedRun(folder.path, { model }), journal = journalOf(folder.path);
  const effects = await run.attribute(), row = rows(effects).find(({ text }) => text === HELPFUL[0]);
  assert.deepEqual([row.better, row.worse, row.n], [10, 0, 50]);
  // With no pair that goes the other way, Tango's upper end is Wilson's: SciPy's binomtest(10, 50) gives 0.330371.
  near(row.effect, 0.2);
  near(row.high, 0.330371, 1e-6);
  assert.deepEqual(found(effects, "unclear"), IDLE.toSorted()); // Fifty examples cannot show that one is idle.
  assert.ok(model.requests.every(({ messages }) => messages.at(-1).content.startsWith("calibration")));
  assert.deepEqual([run.spent.calls, effects.summary.calls, journalOf(folder.path)], [500, 450, journal]);

  const loaded = (await loadRun(folder.path)).attribution();
  assert.deepEqual([rows(loaded), loaded.summary, shown(loaded)], [rows(effects), effects.summary, shown(effects)]);
  Deno.writeTextFileSync(`${folder.path}/ablations.jsonl`, '{"kind":"attri', { append: true });
  assert.deepEqual(rows(await run.attribute()), rows(effects));
  assert.equal(model.requests.length, 500);
  assert.match(Deno.readTextFileSync(`${folder.path}/ablations.jsonl`), /^[^\n]+\n$/);
});

Deno.test("a budget takes fewer examples, then fewer sentences, and a higher one pays only for the rest", async () => {
  using folder = scratch();
  const model = plantedModel(), run = await plantedRun(folder.path, { model });
  await assert.rejects(run.attribute({ calls: 19 }), /takes 20 calls, and the budget allows 19/);
  await assert.rejects(run.prune({ calls: 399 }), /at least 400 calls/);
  for (const [calls, examples, missed, sent] of [[45, 10, 5, 40], [200, 22, 0, 198], [450, 50, 0, 450]]) {
    const effects = await run.attribute({ calls });
    assert.deepEqual(
      [effects.summary.examples, found(effects, "not measured").length, model.requests.length - 50],
      [examples, missed, sent],
    );
    assert.ok(
      shown(effects)["text/plain"].includes(`${8 - missed} of its 8 sentences were left out in turn, in ${sent} of`),
    );
  }
  const pruned = await run.prune({ calls: 200 });
  assert.equal(pruned.summary.calls, 200);
  assert.deepEqual(kept(run), HELPFUL);
});

Deno.test("retries cannot pass the budget, and the run's own cap keeps room for the test", async () => {
  using folder = scratch();
  const failed = new Set(),
    flaky = scripted((request, draw) => {
      const key = JSON.stringify(request);
      if (!draw.includes("ablation") || failed.has(key)) return "team0";
      failed.add(key);
      throw new Retry(new ModelError("outage", "Busy."));
    });
  const run = await plantedRun(`${folder.path}/flaky`, { n: 10, model: flaky });
  assert.equal(found(await run.attribute({ calls: 90 }), "not measured").length, 5);
  assert.equal(flaky.requests.length, 10 + 90);
  assert.match(run.notices.at(-1)!, /stopped after 3 of 8 sentences/);

  const capped = await plantedRun(`${folder.path}/capped`, { n: 10, budget: { calls: 86 } }); // 36 are for the test.
  assert.equal(found(await capped.attribute(), "not measured").length, 5);
  assert.equal(capped.spent.calls, 50);
  await assert.rejects(capped.prune(), /cap of 86 calls/);
  const raised = await plantedRun(`${folder.path}/capped`, { n: 10 });
  await raised.prune();
  assert.deepEqual(kept(raised), HELPFUL);
});

Deno.test("an effect is a change in the metric's own aggregate, and groups widen its interval", async () => {
  using folder = scratch();
  const effect = async (name: string, options: any) =>
    rows(await (await plantedRun(`${folder.path}/${name}`, options)).attribute())[0];
  const prompt = `${HELPFUL[0]} ${IDLE[1]}`;
  const squared = {
    ...exactMatch(),
    aggregate: (all: any[]) => (all.filter(({ score }) => score).length / all.length) ** 2,
  };
  near((await effect("squared", { task: { prompt, metric: squared } })).effect, 0.6 ** 2 - 0.4 ** 2);
  const groups = items("calibration", 50).map((example) => ({ ...example, group: example.target }));
  const [alone, grouped] = [await effect("alone", { prompt }), await effect("grouped", { prompt, data: data(groups) })];
  assert.deepEqual([alone.finding, grouped.finding], ["helpful", "unclear"]);
  assert.ok(grouped.low < 0);
});

Deno.test("of two sentences that stand in for each other one stays, and the tie becomes the best", async () => {
  using folder = scratch();
  const model = plantedModel(), prompt = `${HELPFUL[0]} ${IDLE[1]}\n- Always send topic0 to team0.\n- ${IDLE[2]}`;
  const run = await plantedRun(folder.path, { prompt, model });
  assert.deepEqual(rows(await run.attribute()).map(({ effect }) => effect), [0, 0, 0, 0]);
  const { summary } = await run.prune();
  assert.deepEqual([run.best.prompt, run.best.parents, run.best.score], [HELPFUL[0], [0], run.candidates[0].score]);
  assert.deepEqual([summary.candidate, summary.best, summary.tokens], [1, true, {
    before: 19,
    after: 7,
    saved: 12,
    estimated: false,
  }]);
  assert.equal((await run.test()).candidate, 1);
  await exportRun(run);
  assert.equal(Deno.readTextFileSync(`${folder.path}/prompt.txt`), HELPFUL[0]);
  assert.match(Deno.readTextFileSync(`${folder.path}/report.html`), /What each sentence of[^]*less 3 of 4 sentences/);

  const before = [journalOf(folder.path), model.requests.length];
  assert.deepEqual([(await run.prune()).summary, (await loadRun(folder.path)).pruning(0).summary], [summary, summary]);
  assert.deepEqual([journalOf(folder.path), model.requests.length], before);
  await run.prune({ keep: ["your time"] });
  assert.equal(run.best.prompt, `${HELPFUL[0]} ${IDLE[1]}`);
});

Deno.test("small losses cannot add up past the tolerance, and a pruned loser does not become the best", async () => {
  using folder = scratch();
  const run = await plantedRun(folder.path, { prompt: HELPFUL.join(" ") });
  assert.deepEqual([(await run.prune()).summary.candidate, run.steps.length], [0, 1]);
  await run.propose(`${HELPFUL[0]} ${IDLE[1]}`);
  assert.deepEqual([(await run.prune({ candidate: 1 })).summary.best, run.candidates[2].prompt], [false, HELPFUL[0]]);
  await run.prune({ tolerance: 0.3 });
  near(run.best.score!, 0.8);
});

Deno.test("each node is ablated, but never a placeholder, and no node is left empty", async () => {
  using folder = scratch();
  const task = workflow({
    metric: exactMatch(),
    nodes: {
      notes: { prompt: `${IDLE[1]} ${IDLE[2]}` },
      team: { needs: ["notes"], prompt: `${HELPFUL[0]} Mind {notes}. ${HARMFUL[0]}\n{input}` },
    },
  });
  const run = await plantedRun(folder.path, { task });
  const effects = await run.attribute({ node: "team" });
  assert.deepEqual(rows(effects).map(({ finding }) => finding), ["helpful", "required", "harmful", "required"]);
  await run.prune({ node: "team" });
  await run.prune({ node: "notes" });
  assert.deepEqual(run.best.prompts, { notes: IDLE[1], team: `${HELPFUL[0]} Mind {notes}.\n{input}` });
});

Deno.test("a lucky calibration does not make idle sentences look helpful", async () => {
  using folder = scratch();
  const lucky = scripted((request, draw) => {
    const { content } = request.messages.at(-1);
    return draw.includes("calibration") || seeded(JSON.stringify(request))() < 0.5 ? `team${content.at(-1)}` : "no";
  });
  const run = await plantedRun(folder.path, { model: lucky, prompt: IDLE.join(" ") });
  assert.deepEqual([run.best.score, found(await run.attribute(), "helpful")], [1, []]);
});

Deno.test("the coloured prompt is the prompt, as text, and only a finding is filled", async () => {
  using folder = scratch();
  const prompt = `${HELPFUL[0]}\n- <img src=x onerror=alert(1)> & so on.\n- ${HARMFUL[0]}`;
  const run = await plantedRun(folder.path, { prompt });
  for (
    const [table, filled] of [[await run.attribute(), [HELPFUL[0], HARMFUL[0]]], [await run.prune(), null]] as const
  ) {
    const { document } = parseHTML(shown(table)["text/html"]), drawn = document.querySelector("[style*=pre-wrap]")!;
    assert.equal(drawn.textContent.replace(/ \[[^\]]*\]/g, ""), prompt);
    assert.equal(document.querySelector("img"), null);
    if (filled) {
      assert.deepEqual(
        [...drawn.querySelectorAll("[style*=background]")].map((span) => span.textContent),
        filled,
      );
    }
    assert.match(
      drawn.textContent,
      filled ? /helps \+20\.0 \(.*unclear 0\.0 .*harms −20\.0/s : /kept.*cut.*cut: harmful/s,
    );
  }
});

Deno.test("wrong options are refused by name before anything is spent", async () => {
  using folder = scratch();
  const run = await plantedRun(folder.path, { n: 10 });
  await assert.rejects(run.attribute({ candidate: 3 }), /no candidate 3/);
  await assert.rejects(run.attribute({ node: "x" }), /No node "x".*main/);
  await assert.rejects(run.attribute({ calls: NaN }), /'calls' must be a whole number/);
  await assert.rejects(run.prune({ tolerance: 5 }), /'tolerance' must be a score/);
  await assert.rejects(run.prune({ keep: ["absent"] }), /Cannot keep "absent"/);
  assert.throws(() => run.attribution(), /no result of attribute\(\)/);
  assert.equal(run.spent.calls, 10);
});

Deno.test("two prompts go head to head on any model", async () => {
  const prompts = { old: `${HELPFUL[0]} ${HELPFUL[1]} ${HARMFUL[0]}`, new: HELPFUL[0] };
  const options = { task: { prompt: "Route it.", metric: exactMatch() }, examples: items("item", 50), prompts };
  const [own] = rows(await headToHead({ ...options, model: plantedModel() }));
  assert.deepEqual([own.first, own.firstScore, own.secondScore, own.better, own.worse, own.p], [
    "old",
    0.6,
    0.6,
    10,
    10,
    1,
  ]);
  near(own.low, -own.high);
  const other = scripted(({ messages }) => messages[0].content === prompts.new ? "team0" : "no");
  const [theirs] = rows(await headToHead({ ...options, model: other }));
  assert.deepEqual([theirs.gain, theirs.low > 0], [0.2, true]);
  await assert.rejects(headToHead({ ...options, model: other, prompts: { old: "A." } }), /must name two prompts/);
  await assert.rejects(headToHead({ ...options, model: other, prompts: { a: "A.", b: " " } }), /It is empty/);
});
