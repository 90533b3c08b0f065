import assert from "node:assert/strict";
import { rmSync, writeFileSync } from "node:fs";
import * as fc from "fast-check";
import { loadRun, openRun, split } from "reflectory";
import { type Example, SPLITS } from "../../lib/examples/example.ts";
import { extendSplits } from "../../lib/examples/extend.ts";
import { checkSplits } from "../../lib/examples/split.ts";
import { topicServer } from "../program/apps.ts";
import { finished, start } from "../support/cli.ts";
import { journalOf, scratch } from "../support/scripted.ts";
import { topicExamples, topicModel, topicReflector, topicRun, topicTask } from "../support/topics.ts";

/** Rows on four topics that the first run has not seen, with ids that it has. */
const later = topicExamples(12, 480).filter(({ input }) => /topic(8|9|1\d)/.test(input)).map((row, i) => ({
  ...row,
  id: `${i}`,
}));

Deno.test("old rows keep their side and id, every new row is used once, and no group is divided", () => {
  const rowsOf = (from: number, count: number, groups: number): Example[] =>
    Array.from(
      { length: count },
      (_, i) => ({
        id: `${i}`,
        input: `r${from + i}`,
        target: `t${i % 3}`,
        group: groups ? `g${(from + i) % groups}` : undefined,
      }),
    );
  fc.assert(
    fc.property(
      fc.integer({ min: 12, max: 60 }),
      fc.nat(60),
      fc.integer({ min: 1, max: 60 }),
      fc.constantFrom(0, 10, 40),
      (size, from, count, groups) => {
        const old = split(rowsOf(0, size, groups)), given = rowsOf(from, count, groups);
        const { data, added } = extendSplits(old, given);
        checkSplits(data);
        const named = (rows: readonly Example[]) => rows.map(({ id, input }) => [id, input]);
        for (const name of SPLITS) assert.deepEqual(named(data[name].slice(0, old[name].length)), named(old[name]));
        const all = SPLITS.flatMap((name) => data[name]),
          inputs = new Set([...rowsOf(0, size, 0), ...given].map(({ input }) => input));
        assert.deepEqual([all.length, new Set(all.map(({ id }) => id)).size, added], [
          inputs.size,
          inputs.size,
          inputs.size - size,
        ]);
      },
    ),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("new rows are dealt in the old proportions, but for marked ones and near-duplicates; a target can be corrected", () => {
  const sentence = "My parcel was left outside in the rain and the box has fallen apart";
  const first = split(topicExamples(8, 80), { sizes: [40, 10, 30] });
  const old = { ...first, train: [...first.train.slice(1), { id: "x", input: sentence, target: "red" }] };
  const { data } = extendSplits(old, later);
  assert.deepEqual(SPLITS.map((name) => data[name].length), [120, 30, 90]);
  const more = extendSplits(old, [
    { id: "near", input: `${sentence}!!`, target: "red" },
    { id: "marked", input: "Something new", target: "red", split: "test" },
    { ...old.test[0], id: "again", target: "pink", split: "train" },
  ]);
  assert.deepEqual([more.data.train.at(-1)!.id, more.data.test.at(-1)!.id, more.added, more.corrected], [
    "near",
    "marked",
    2,
    1,
  ]);
  assert.deepEqual(more.data.test[0], { ...old.test[0], target: "pink" });
});

Deno.test("an extension goes on from the best prompt, counts earlier looks, and is judged against that prompt too", async () => {
  using folder = scratch();
  const [v1, v2, v3] = ["v1", "v2", "v3"].map((name) => `${folder.path}/${name}`);
  const model = topicModel(), reflector = topicReflector(12);
  const first = await (await topicRun(v1, { model, reflector })).finish();
  await first.note("Mind the topic.");
  assert.equal((await first.test()).look, 1);
  await assert.rejects(first.extend(v2, { examples: first.data.test }), /all of these examples already/);
  await assert.rejects(first.extend(v1, { examples: later }), /folder of its own/);

  const second = await first.extend(v2, { examples: later });
  model.requests.length = 0;
  await second.scoreSeed();
  assert.deepEqual([second.best.prompt, second.notes.length], [first.best.prompt, 1]);
  assert.ok(
    model.requests.every(({ messages }) => /topic(8|9|1\d)/.test(messages.at(-1).content)),
    "old rows are cached",
  );
  const { calls } = second.estimate(), before = second.spent.calls;
  const { look, seed, best, inUse } = await (await second.finish()).test();
  assert.ok(second.spent.calls - before <= calls.most);
  assert.deepEqual([look, seed, best, inUse!.finding, inUse!.score], [2, 0, 1, "gain", 60 / second.data.test.length]);
  assert.match(inUse!.sentence, /^Against the prompt in use, the gain is real.*97.5% interval/);
  assert.equal(second.best.prompt.match(/The conversation so far|Examples of the task/g)!.length, 1);

  const journal = journalOf(v2);
  await (await (await first.extend(v2, { examples: later })).finish()).test();
  const options = { task: topicTask, model, reflector };
  assert.deepEqual((await loadRun(v2)).verdict!.inUse, inUse);
  assert.equal(journalOf(v2), journal);

  // With no cache in common, the looks are still counted, and a split that moves a row is refused.
  rmSync(`${v1}/replies.sqlite`);
  const data = extendSplits(second.data, [{ id: "z", input: "new on topic1 today", target: "green" }]).data;
  await assert.rejects(
    openRun(v3, { ...options, data: { ...data, train: data.test, test: data.train }, extend: v2 }),
    /must stay there/,
  );
  await openRun(v3, { ...options, data, extend: v2 });
  const third = await openRun(v3, { ...options, data });
  await third.scoreSeed();
  assert.partialDeepStrictEqual(await third.test(), { look: 3, inUse: { finding: "unchanged" } });
});

Deno.test("--extend takes the task and the model from the run, and the whole file or only its new rows", async () => {
  using folder = scratch();
  await using server = topicServer(({ messages }) => messages[0].role === "user" ? "```\nBe good.\n```" : undefined);
  const optimize = async (out: string, rows: object[], ...more: string[]) => {
    writeFileSync(`${folder.path}/rows.json`, JSON.stringify(rows));
    const file = [`${folder.path}/rows.json`, "--input", "input", "--target", "target"];
    return await finished(
      start("optimize", [...file, "--iterations", "2", "--json", "--out", `${folder.path}/${out}`, ...more]),
    );
  };
  const old = topicExamples(8, 90), extend = ["--extend", `${folder.path}/v1`];
  assert.equal((await optimize("v1", old, "--prompt", "Name the team.", "--base-url", server.url)).code, 0);
  for (const [out, rows] of [["whole", [...later, ...old]], ["new", later]] as const) {
    const { err, out: json } = await optimize(out, [...rows], ...extend);
    assert.match(
      err,
      /with 160 new examples and 0 corrected[^]*The prompt in use is candidate 1[^]*Against the prompt in use/,
    );
    assert.equal(JSON.parse(json).test.inUse.finding, "gain");
    const [before, after] = [await loadRun(`${folder.path}/v1`), await loadRun(`${folder.path}/${out}`)];
    assert.deepEqual(after.data.test.slice(0, 30), before.data.test);
  }
  assert.equal((await optimize("none", old, ...extend)).code, 2);
});
