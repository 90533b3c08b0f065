// Not quick: it makes whole grids of runs.
// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import * as fc from "fast-check";
import { loadStudy, openStudy, paretoSearch, resultTable, split, workflow } from "reflectory";
import { masking } from "../../lib/run/mask.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { holm } from "../../lib/statistics/significance.ts";
import {
  fence,
  isReflection,
  journalOf,
  parentOf,
  refusal,
  scratch,
  scripted,
  serve,
  toy,
  toyExamples,
  toyRun,
  toyTask,
} from "../support/scripted.ts";

const strategy = (name: any, iterations = 2) => paretoSearch({ strategy: name, iterations });
const data = split(toyExamples());
const toyStudy = (folder: string, options: any = {}) =>
  openStudy(folder, {
    optimizers: [strategy("failures-only"), strategy("natural-mix"), strategy("no-examples")],
    tasks: { toy: { task: toyTask, data } },
    model: scripted(toy),
    ...options,
  });
const rows = (study: any) => resultTable(study).objects() as any[];
const filesIn = (folder: string): string[] =>
  [...Deno.readDirSync(folder)].flatMap(({ name, isFile }) =>
    isFile ? [join(folder, name)] : filesIn(join(folder, name))
  );

Deno.test("a study's runs are ordinary runs, with three test passes", async () => {
  using a = scratch(), b = scratch();
  const study = await (await toyStudy(a.path, { seeds: [0, 1] })).finish();
  assert.deepEqual(rows(study).map(({ optimizer, seed }) => `${optimizer} ${seed}`), [
    ...["failures-only 0", "natural-mix 0", "no-examples 0", "failures-only 1", "natural-mix 1", "no-examples 1"],
  ]);
  const alone = await toyRun(b.path, { optimizer: strategy("natural-mix"), seed: 1 });
  await (await alone.finish()).test({ passes: 3, rescore: true });
  const { run } = study.runs[4], untested = (folder: string) => journalOf(folder).trim().split("\n").slice(0, -1);
  assert.deepEqual(untested(run.folder), untested(b.path));
  const [shared, own] = [run.verdict!, alone.verdict!];
  assert.deepEqual([shared.seed, shared.best, shared.passes], [own.seed, own.best, 3]);
  assert.ok(shared.level > own.level, "the study's runs share one look at the test set");
  assert.deepEqual(rows(await loadStudy(a.path)), rows(study));
});

Deno.test("runs share the seed's scores and one limit on concurrency, and the estimate bounds the calls", async () => {
  using folder = scratch();
  let open = 0, most = 0;
  await using server = serve(async (body) => {
    most = Math.max(most, ++open);
    await sleep(1);
    open--;
    return toy(body);
  });
  const study = await toyStudy(folder.path, { model: server.model({ concurrency: 3 }) }), { calls } = study.estimate();
  assert.equal(server.requests.length, 0);
  await study.finish();
  assert.equal(most, 3);
  const underSeed = (examples: any) =>
    server.requests.filter(({ messages: [first, last] }) =>
      first.content === toyTask.prompt && examples.some(({ input }: any) => input === last.content)
    ).length;
  assert.deepEqual([underSeed(data.calibration), underSeed(data.test)], [30, 3 * 30]);
  assert.ok(calls.least <= server.requests.length && server.requests.length <= calls.most);
  assert.deepEqual([study.estimate().calls.most, study.estimate().runs], [0, 0]);
});

Deno.test("the estimate is exact where the work is fixed", async () => {
  using folder = scratch();
  const model = scripted(toy), optimizers = [strategy("failures-only", 0), strategy("natural-mix", 0)];
  const first = await toyStudy(folder.path, { model, optimizers }), { least } = first.estimate().calls;
  await first.finish();
  assert.equal(model.requests.length, least);
  const wider = await toyStudy(folder.path, { model, optimizers: [...optimizers, strategy("llm-judge", 0)] });
  const more = wider.estimate().calls.least;
  await wider.finish();
  assert.deepEqual([more, model.requests.length], [60, least + 60]);
});

Deno.test("a study that was stopped resumes to the same journals, and a finished one sends nothing", async () => {
  using a = scratch(), b = scratch();
  let failing = true;
  await using server = serve((body) => failing && server.requests.length > 150 ? refusal(401) : toy(body));
  await assert.rejects((await toyStudy(a.path, { model: server.model() })).finish(), /401/);
  failing = false;
  const resumed = await (await toyStudy(a.path, { model: server.model() })).finish();
  const whole = await (await toyStudy(b.path, { model: server.model() })).finish(), sent = server.requests.length;
  assert.deepEqual(
    resumed.runs.map(({ run }) => journalOf(run.folder)),
    whole.runs.map(({ run }) => journalOf(run.folder)),
  );
  await (await toyStudy(a.path, { model: server.model() })).finish();
  assert.equal(server.requests.length, sent);
});

Deno.test("one run's cap does not stop another that waits for the same reply", async () => {
  using folder = scratch();
  const model = scripted(toy), cache = join(folder.path, "shared.sqlite");
  const capped = await toyRun(join(folder.path, "a"), { model, cache, budget: { calls: 70 } });
  const free = await toyRun(join(folder.path, "b"), { model, cache });
  const [first, second] = await Promise.allSettled([capped.scoreSeed(), free.scoreSeed()]);
  assert.deepEqual([first.status, second.status, model.requests.length], ["rejected", "fulfilled", 30]);
});

Deno.test("a seed that won is scored again as in the paper: its first pass is shared, and the noise is flagged", async () => {
  using a = scratch(), b = scratch();
  const noisy = (request: any, draw: string) => {
    const { content } = request.messages.at(-1);
    return seeded(content, draw)() < 0.5 ? `team${content.at(-1)}` : "unknown";
  };
  const options = { model: scripted(noisy), optimizers: [strategy("failures-only", 0), strategy("natural-mix", 0)] };
  const [one, other] = rows(await (await toyStudy(a.path, options)).finish());
  assert.equal(one.baseline, other.baseline);
  assert.ok(one.gain !== 0 && one.score !== other.score);
  assert.deepEqual([one.changed, one.iteration, one.acr, one.bcr, one.low, one.holm], [false, 0, 0, 0, null, null]);
  assert.equal(rows(await (await toyStudy(b.path, { ...options, rescore: false })).finish())[0].gain, 0);
});

Deno.test("a result's row agrees with its run, and its cost with the requests sent", async () => {
  using folder = scratch();
  const model = scripted(toy),
    optimizers = { mine: { optimizer: paretoSearch({ iterations: 1, children: 1 }), tags: { k: 2 } } };
  const study = await (await toyStudy(folder.path, { model, optimizers, passes: 1 })).finish(), [row] = rows(study);
  const { run } = study.runs[0], topic = run.best.prompt.at(-1);
  const fixed = data.test.filter(({ target }) => target === `team${topic}`).length;
  assert.deepEqual([row.k, row.fixed, row.lost, row.acr, row.iteration], [2, fixed, 0, 0, 1]);
  assert.ok(Math.abs(row.gain - 100 * fixed / 30) < 1e-9);
  assert.deepEqual([row.parentImprovements, row.bestImprovements, row.asked, row.parsed, row.accepted], [
    1,
    1,
    1,
    1,
    1,
  ]);
  assert.deepEqual([row.calls, row.tokens], [model.requests.length - 60, 25 * (model.requests.length - 60)]);
});

Deno.test("a study's p-values are adjusted by Holm", async () => {
  using folder = scratch();
  const results = rows(
    await (await toyStudy(folder.path, { optimizers: [strategy("failures-only", 5), strategy("natural-mix", 1)] }))
      .finish(),
  );
  assert.deepEqual(results.map((row) => row.holm), holm(results.map(({ p }) => p)));
  assert.equal(results[0].holm, 2 * results[0].p);
  for (const { p, low } of results) assert.equal(p < 0.05, low > 0);
});

Deno.test("a saved study gives the same table, and holds no example, reply, feedback or address", async () => {
  using folder = scratch();
  const examples = toyExamples().map((example) => ({ ...example, input: `sentinel words about the ${example.input}` }));
  await using server = serve((body) => {
    if (!isReflection(body)) return toy(body).replace("unknown", "sentinel reply");
    const quoted = body.messages[0].content.match(/Input: (.*)/)?.[1] ?? "";
    return `A sentinel thought.\n${
      fence(`${parentOf({ messages: [{ content: `instruction:\n${toy(body)}` }] })} As in: ${quoted.toUpperCase()}!`)
    }`;
  });
  const task = { ...toyTask, template: "{input}", description: undefined, turns: undefined };
  const study = await toyStudy(join(folder.path, "own"), {
    model: server.model(),
    tasks: { toy: { task, data: split(examples) } },
  });
  await (await study.finish()).save(join(folder.path, "copy"));
  const text = filesIn(join(folder.path, "copy")).map((file) => Deno.readTextFileSync(file)).join();
  assert.doesNotMatch(text, /sentinel|127\.0\.0\.1|feedback/i);
  assert.match(text, /As in: \[8 words of example \d+\]!/);
  const copy = await loadStudy(join(folder.path, "copy")), butWords = ({ words: _, ...row }: any) => row;
  assert.deepEqual(rows(copy).map(butWords), rows(study).map(butWords));
  assert.equal(rows(copy)[0].copied, 2);

  await study.save(join(folder.path, "copy")); // Saving again replaces the copy, but never a run.
  await assert.rejects(study.save(join(folder.path, "own")), /would replace the run/);
  assert.match(journalOf(study.runs[0].run.folder), /sentinel/);
});

Deno.test("a passage that a function fetched is masked too", async () => {
  using folder = scratch();
  const passage = "The sentinel mill on the river grinds dark rye.";
  const nodes = { context: { run: () => passage }, answer: { needs: ["context"], prompt: "Name the team." } };
  const study = await toyStudy(join(folder.path, "own"), {
    optimizers: [strategy("no-examples", 1)],
    tasks: { toy: { task: workflow({ nodes, metric: toyTask.metric }), data } },
    model: scripted((request) => isReflection(request) ? fence(`Recall: ${passage}`) : "team0"),
  });
  await (await study.finish()).save(join(folder.path, "copy"));
  const [{ run }] = (await loadStudy(join(folder.path, "copy"))).runs;
  assert.match(run.candidates[1].prompt, /^Recall: \[9 words of example \d+\]\.$/);
});

Deno.test("no six words in a row of an example survive masking, and other text is untouched", () => {
  const words = (least: number) =>
    fc.array(fc.constantFrom("ant", "Bee", "cat", "dé", "7x"), { minLength: least, maxLength: 14 });
  fc.assert(
    fc.property(words(6), words(0), words(0), fc.nat(8), (source, before, after, start) => {
      const mask = masking([{ id: "a", input: { question: source.join(" ") } }]);
      const masked = mask(`Keep this. ${[...before, ...source.slice(start), ...after].join(", ")} And this.`);
      assert.match(masked, /^Keep this\. .*And this\.$/);
      for (let i = 0; i + 6 <= source.length; i++) assert.ok(!masked.includes(source.slice(i, i + 6).join(", ")));
    }),
    { seed: 0 },
  );
  assert.equal(
    masking([{ id: "a", input: "x", target: ["the old mill"] }])("See The Old Mill."),
    "See [3 words of example a].",
  );
});

Deno.test("a bad study is refused by name, before anything is written", async () => {
  using folder = scratch();
  const place = join(folder.path, "study"),
    refused = (options: any, message: RegExp) => assert.rejects(toyStudy(place, options), message);
  await refused({ optimizers: [] }, /must name an optimizer/);
  await refused(
    { optimizers: [paretoSearch(), paretoSearch({ batch: 3 })] },
    /Two runs would share the folder toy\/failures-only/,
  );
  await refused({ seeds: [1, 1] }, /each seed once/);
  await refused({ budget: { dollars: 5 } }, /budget/);
  await refused({ passes: 0 }, /'passes' must be 1 or more/);
  await refused(
    { tasks: { toy: { task: toyTask, data }, bad: { task: { ...toyTask, prompt: "" }, data } } },
    /on bad, seed 0/,
  );
  assert.ok(!existsSync(place));
  await assert.rejects(loadStudy(place), /There is no study/);
  const odd = await toyStudy(place, { tasks: { "../../up": { task: toyTask, data } } });
  assert.ok(odd.runs.every(({ run }) => run.folder.startsWith(place)));
});
