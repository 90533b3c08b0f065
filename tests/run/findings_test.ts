// deno-lint-ignore-file no-explicit-any
// What a verdict says under each condition that could mislead. claims_test.ts has the rates.
import assert from "node:assert/strict";
import { exportRun, headToHead, judge, labelSet, loadRun, ModelError, openStudy, split } from "reflectory";
import { verdictView } from "../../lib/display/verdict.ts";
import { levelOf } from "../../lib/run/verdict.ts";
import { escape } from "../../lib/text/html.ts";
import { choosing, chosen, dataWith, rows } from "../support/conditions.ts";
import { families } from "../support/families.ts";
import { near } from "../support/near.ts";
import { completion, scratch, scripted, serve, toyTask } from "../support/scripted.ts";

const numberOf = ({ messages }: any) => Number(messages[1].content.match(/\d+/)[0]);
const isNew = ({ messages }: any) => messages[0].content !== "old";
/** The right answer if the example's number is under a bound. */
const upTo = (request: any, bound: number) =>
  numberOf(request) >= bound ? "wrong" : numberOf(request) % 2 ? "yes" : "no";
const improving = (request: any) => upTo(request, isNew(request) ? 90 : 70);

Deno.test("unscored examples are counted by side, and a gain must survive the winner's own", async () => {
  using folder = scratch();
  const failing = (side: boolean) =>
    scripted((request) => {
      if (isNew(request) === side && numberOf(request) >= 10 && numberOf(request) < 18) {
        throw new ModelError("overflow", "Too long");
      }
      return upTo(request, isNew(request) ? 78 : 70);
    });
  const own = await (await chosen(`${folder.path}/a`, { model: failing(true) })).test();
  assert.deepEqual([own.finding, own.unscoredBy, own.p], ["no evidence", { seed: 0, best: 8 }, 1]);
  assert.ok(own.low! < 0 && own.gain! > 0.08);
  assert.match(own.sentence, /once the new prompt's unscored examples count as wrong/);
  const theirs = await (await chosen(`${folder.path}/b`, { model: failing(false) })).test();
  assert.deepEqual([theirs.finding, theirs.unscoredBy], ["gain", { seed: 8, best: 0 }]);
  const pooled = await (await chosen(`${folder.path}/c`, { model: failing(true), metric: labelSet() })).test();
  assert.deepEqual([pooled.finding, pooled.method], ["no evidence", "bootstrap"]);
});

for (const first of ["v1", undefined]) {
  Deno.test(`the seed's stored replies of ${first ?? "no named model"} are not paired with another's`, async () => {
    using folder = scratch();
    let model = first;
    await using server = serve((body) => completion(upTo(body, model === "v2" ? 90 : 60), {}, { model }));
    const shared = { model: server.model(), cache: `${folder.path}/replies.sqlite` };
    await (await chosen(`${folder.path}/before`, { ...shared, prompt: "old" })).test();
    model = "v2";
    const verdict = await (await chosen(`${folder.path}/after`, shared)).test();
    assert.deepEqual([verdict.seed, verdict.best, verdict.n, server.requests.length], [0.9, 0.9, 100, 302]);
    assert.equal(/answered as "v1" and as "v2"/.test(verdict.notices!.join()), first !== undefined);
  });
}

Deno.test("if each prompt keeps getting a model of its own, there is no verdict until that ends", async () => {
  using folder = scratch();
  let isRouted = true;
  const model = scripted((request) => ({
    text: improving(request),
    model: isRouted && isNew(request) ? "big" : "small",
  }));
  const run = await chosen(folder.path, { model });
  assert.deepEqual([(await run.test()).finding, run.verdict!.n], ["no verdict", 0]);
  assert.match(run.verdict!.notices!.join(), /different models/);
  isRouted = false;
  assert.deepEqual([(await run.retry()).verdict!.finding, run.verdict!.look], ["gain", 1]);
});

Deno.test("a judge that changes is a change of model too, in a run and head to head", async () => {
  using folder = scratch();
  let model = "strict";
  const reflector = scripted(() => ({ text: `Grade: ${model === "strict" ? "IN" : ""}CORRECT`, model }));
  const shared = { reflector, model: scripted(({ messages }) => messages[0].content), cache: `${folder.path}/cache` };
  const duel = (b: string) =>
    headToHead({
      ...shared,
      task: { prompt: "old", metric: judge() },
      examples: rows("a", 20),
      prompts: { a: "old", b },
    });
  await (await chosen(`${folder.path}/before`, { ...shared, metric: judge(), prompt: "old" })).test();
  await duel("other");
  model = "kind";
  assert.equal((await (await chosen(`${folder.path}/after`, { ...shared, metric: judge() })).test()).gain, 0);
  assert.equal((await duel("new")).get("gain"), 0);
});

Deno.test("an empty reply with no reason is retried and never stored, and the two prompts take turns", async () => {
  using folder = scratch();
  await using server = serve((body) =>
    server.requests.length % 50 < 3
      ? completion(server.requests.length % 2 ? "" : null, { finish_reason: null })
      : improving(body)
  );
  const verdict = await (await chosen(folder.path, { model: server.model({ concurrency: 1 }) })).test();
  assert.deepEqual([verdict.seed, verdict.best, verdict.unscored], [0.7, 0.9, 0]);
  const asked = server.requests.filter(({ messages }) => messages[1].content.startsWith("test"));
  const order = [...new Set(asked.map((body) => 2 * numberOf(body) + Number(isNew(body))))];
  assert.deepEqual(order, [...Array(200).keys()]);
});

Deno.test("a gain that rests on near-duplicates of the search's examples is not claimed", async () => {
  using folder = scratch();
  const data = split(families(60, 2)),
    seen = new Set([...data.train, ...data.calibration].map(({ id }) => id.slice(0, -2)));
  const model = scripted((request) => {
    const { id, target } = families(60, 2).find(({ input }) => input === request.messages[1].content)!;
    return isNew(request) && seen.has(id.slice(0, -2)) ? target : "wrong";
  });
  const verdict = await (await chosen(folder.path, { model, data })).test();
  assert.deepEqual([verdict.finding, verdict.leaked], ["no evidence", Math.round(verdict.gain! * 40)]);
  assert.match(verdict.sentence, /once near-duplicates are left out/);
});

Deno.test("all further looks together may err 5% of the time", () => {
  assert.deepEqual([1, 2].map((look) => levelOf(look)), [0.95, 0.975]);
  near(Array.from({ length: 9999 }, (_, i) => 1 - levelOf(i + 2)).reduce((a, b) => a + b), 0.05, 1e-5);
});

Deno.test("looks are counted over forks and runs that share the cache and most of the test set", async () => {
  using folder = scratch();
  const shared = { model: scripted(improving), cache: `${folder.path}/replies.sqlite` }, looks = [];
  const parent = await chosen(`${folder.path}/parent`, shared);
  for (const prompt of ["b", "c"]) {
    const fork = await parent.fork(`${folder.path}/${prompt}`, { at: 0, optimizer: choosing(prompt) });
    looks.push((await (await fork.finish()).test()).look);
  }
  looks.push((await parent.test()).look);
  const others = { same: rows("test", 100), part: rows("test", 70), apart: rows("other", 100) };
  for (const [name, test] of Object.entries(others)) {
    looks.push((await (await chosen(`${folder.path}/${name}`, { ...shared, data: dataWith(test) })).test()).look);
  }
  assert.deepEqual(looks, [1, 2, 3, 3, 4, 1]); // The same prompt on the same examples has had no further chance.
  assert.match(parent.verdict!.sentence, /99.2% interval.*third look/);
});

Deno.test("a study's runs on one test set share a look evenly", async () => {
  using folder = scratch();
  const task = { ...toyTask, prompt: "old" };
  const study = await openStudy(folder.path, {
    optimizers: { a: choosing("a"), b: choosing("b") },
    tasks: { one: { task, data: dataWith(rows("test", 30)) }, two: { task, data: dataWith(rows("other", 30)) } },
    model: scripted(improving),
    passes: 1,
  });
  await study.finish();
  assert.deepEqual(
    study.runs.map(({ run: { verdict } }) => [verdict!.look, verdict!.level]),
    Array(4).fill([1, 0.975]),
  );
  assert.match(study.runs[0].run.verdict!.sentence, /one of a study's 2 runs/);
});

const payments = dataWith(rows("test", 150, (i) => ({ target: i % 20 ? "fine" : "fraud" })));
const isFraud = (request: any) => numberOf(request) % 20 === 0;
const wary = (request: any, alarms: number) => isFraud(request) || numberOf(request) < alarms ? "fraud" : "fine";

Deno.test("always giving the common label is no gain, and every view says so with each label's recall", async () => {
  using folder = scratch();
  const model = scripted((request) => isNew(request) ? "fine" : wary(request, 50));
  const run = await chosen(folder.path, { model, data: payments }), verdict = await run.test();
  assert.deepEqual([verdict.finding, verdict.majority, verdict.labels![1]], [
    "no evidence",
    142 / 150,
    { label: "fraud", n: 8, seed: 1, best: 0 },
  ]);
  assert.match(verdict.sentence, /not clearly better than always answering the majority label, "fine" \(94.7%\)/);
  assert.match(verdict.notices!.join(), /"fraud" has collapsed: its recall goes from 100.0% to 0.0% on 8 examples/);
  assert.deepEqual((await loadRun(folder.path)).verdict, verdict);
  await exportRun(run);
  const { text, html } = verdictView(verdict), report = Deno.readTextFileSync(`${folder.path}/report.html`);
  for (const said of [verdict.sentence, ...verdict.notices!]) {
    assert.ok(text.includes(said) && html.markup.includes(escape(said)) && report.includes(escape(said)), said);
  }
  assert.match(text, /fraud +100.0% to +0.0%/);
});

Deno.test("fewer false alarms are a gain, even below the majority's score, and a lost label is named", async () => {
  using folder = scratch();
  const calmer = scripted((request) => wary(request, isNew(request) ? 15 : 50));
  const gain = await (await chosen(`${folder.path}/a`, { model: calmer, data: payments })).test();
  assert.match(gain.sentence + gain.notices, /^The gain is real:.*Always answering "fine"/);
  const test = rows("test", 90, (i) => ({ target: "abc"[i % 9 ? i % 2 : 2] }));
  const model = scripted((request) => isNew(request) ? "ab"[numberOf(request) % 2] : "c");
  const lost = await (await chosen(`${folder.path}/b`, { model, data: dataWith(test) })).test();
  assert.match(lost.sentence, /^The gain is real, but a label has collapsed/);
});

Deno.test("a verdict says how many groups it rests on", async () => {
  using folder = scratch();
  const judged = async (groups: number) => {
    const data = dataWith(rows("test", 100, (i) => ({ group: `${i % groups}` })));
    return await (await chosen(`${folder.path}/${groups}`, { model: scripted(improving), data })).test();
  };
  const few = await judged(4);
  assert.match(few.sentence + few.notices, /100 held-out examples in 4 independent groups.*rests on only 4/);
  assert.match((await judged(1)).sentence, /^No verdict: .* in 1 independent group, but an interval needs two/);
});
