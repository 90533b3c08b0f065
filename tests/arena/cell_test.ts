import assert from "node:assert/strict";
import { CapReached } from "reflectory";
import { mean } from "simple-statistics";
import { ReplyCache } from "../../lib/models/cache.ts";
import { type ChatRequest, ModelError } from "../../lib/models/model.ts";
import { fence, isReflection, replying, scripted, toy, toyExamples } from "../support/scripted.ts";
import { runCell } from "./cell.ts";
import { drawRows } from "./draw.ts";
import type { Entrant } from "./entrant.ts";
import { pasted, seed, turns } from "./entrants/baselines.ts";
import { joint } from "./entrants/joint.ts";
import { race } from "./entrants/race.ts";
import { Ledger } from "./ledger.ts";
import { rowOf, TEAMS, TOY, TOY_TERMS, toyVenue } from "./toy.ts";

const asking = (content: string, temperature?: number): ChatRequest => ({
  messages: [{ role: "user", content }],
  temperature,
});

/** The toy's model. As the race's reflector, it writes the rule for the first failure of its last turn. */
function forRace(request: ChatRequest): string {
  if (!isReflection(request)) return toy(request);
  const [, topic] = request.messages.at(-1)!.content!.match(/on topic(\d)/)!;
  return fence(`topic${topic}=team${topic}`);
}

Deno.test("the two draws have their exact sizes and share no input, though the data repeat some", () => {
  const examples = [...toyExamples(120), ...toyExamples(120).map((row) => ({ ...row, id: `again ${row.id}` }))];
  const [arena, development] = (["arena", "development"] as const).map((draw) => drawRows(examples, TOY_TERMS, draw));
  const parts = [arena, development].flatMap(({ train, calibration, test }) => [train, calibration, test]);
  assert.deepEqual(parts.map(({ length }) => length), [24, 10, 20, 24, 10, 20]);
  assert.equal(new Set(parts.flat().map(({ input }) => input)).size, 108);
  assert.deepEqual(drawRows(examples, TOY_TERMS, "arena"), arena);
});

Deno.test("a repeated request is free, a new sample is not, and both roles share the budget", async () => {
  const model = replying("yes");
  const ledger = new Ledger(model, new ReplyCache(), 3);
  await ledger.ask("task", asking("a"), "1");
  await ledger.ask("task", asking("a", 0), "2");
  await ledger.ask("reflector", asking("b", 1), "1");
  await ledger.ask("reflector", asking("b", 1), "2");
  await assert.rejects(ledger.ask("task", asking("c"), "1"), CapReached);
  assert.equal((await ledger.ask("task", asking("a"), "3")).text, "yes");
  assert.deepEqual([ledger.spent.task.calls, ledger.spent.reflector.calls, model.requests.length], [1, 2, 3]);
});

Deno.test("the seed is scored row by row, and a reply that was cut off is wrong", async () => {
  const cell = await runCell(toyVenue(scripted(toy)), "toy", TOY, seed);
  assert.deepEqual(cell.scores, cell.ids.test.map((id) => Number(rowOf(id).target === "team0")));
  assert.deepEqual(cell.spent.test, { calls: 20, inputTokens: 400, outputTokens: 100, cutOff: 0, overflows: 0 });
  assert.ok(cell.scores.includes(1));
  const cut = await runCell(toyVenue(replying({ text: "team0", finish: "length" })), "toy", TOY, seed);
  assert.deepEqual([mean(cut.scores), cut.spent.test.cutOff], [0, 20]);
});

Deno.test("the same training rows are pasted and sent as turns, and a cell names them by id alone", async () => {
  const [inline, chat] = [replying("team0"), replying("team0")];
  const cells = [await runCell(toyVenue(inline), "toy", TOY, pasted), await runCell(toyVenue(chat), "toy", TOY, turns)];
  const ids = cells[0].ids.train.slice(0, 6);
  const rows = ids.map(rowOf);
  const [{ messages: [system, ...rest], format }] = inline.requests;
  assert.deepEqual(
    system.content.split("\n\n"),
    [TOY.task.prompt, ...rows.map(({ input, target }) => `Input: ${input}\nOutput: ${target}`)],
  );
  assert.deepEqual([rest.length, format.labels], [1, TEAMS]);
  assert.deepEqual(
    chat.requests[0].messages.slice(1, -1).map(({ content }: { content: string }) => content),
    rows.flatMap(({ input, target }) => [input, target]),
  );
  for (const cell of cells) {
    assert.deepEqual(cell.prompt, { instruction: TOY.task.prompt, demonstrations: ids });
    assert.doesNotMatch(JSON.stringify(cell), /item \d/);
  }
});

Deno.test("the race spends the budget and no more, and meets no test row until it has ended", async () => {
  const model = scripted(forRace);
  const cell = await runCell(toyVenue(model), "toy", TOY, race);
  const { task, reflector } = cell.spent.search;
  assert.deepEqual([task.calls + reflector.calls, model.requests.length], [90, 110]);
  assert.equal(reflector.calls, model.requests.filter(isReflection).length);
  const searched = JSON.stringify(model.requests.slice(0, 90));
  assert.deepEqual(cell.ids.test.filter((id) => searched.includes(rowOf(id).input)), []);
  const known = cell.ids.test.map((id) => Number(cell.prompt.instruction.includes(`=${rowOf(id).target}`)));
  assert.deepEqual(cell.scores, known);
  assert.notEqual(cell.prompt.instruction, TOY.task.prompt);
});

Deno.test("the default keeps to its preset's limit when a rewrite is cut off, as on the embedded model", async () => {
  const isRewrite = ({ format }: ChatRequest) => !(format && "labels" in format);
  const model = scripted((request) => isRewrite(request) ? { text: "```\nIf", finish: "length" } : toy(request));
  const { changes } = await runCell(toyVenue(model, { terms: { ...TOY_TERMS, calls: 70 } }), "toy", TOY, joint);
  const limits = model.requests.filter(isRewrite).map(({ maxTokens }: ChatRequest) => maxTokens);
  assert.deepEqual(new Set(limits), new Set([400]));
  assert.deepEqual(changes!.definitions, { tries: 1, wins: 0 });
});

Deno.test("a search that was broken off pays for no reply twice, and ends as an unbroken one", async () => {
  const cache = new ReplyCache();
  let answered = 0;
  const failing = scripted((request) => {
    if (answered === 40) throw new ModelError("fatal", "The model is gone.");
    answered++;
    return forRace(request);
  });
  await assert.rejects(runCell(toyVenue(failing, { cache }), "toy", TOY, race), /The model is gone/);
  const model = scripted(forRace);
  const resumed = await runCell(toyVenue(model, { cache }), "toy", TOY, race);
  assert.equal(model.requests.length, 110 - 40);
  assert.deepEqual(resumed, await runCell(toyVenue(scripted(forRace)), "toy", TOY, race));
});

Deno.test("no cell comes of a swallowed failure, missing replies or a demonstration from calibration", async () => {
  const entering = (enter: Entrant["enter"], model = replying("team0")) =>
    runCell(toyVenue(model), "toy", TOY, { name: "odd", league: "text", enter });
  const down = scripted(() => Promise.reject(new ModelError("fatal", "The model is gone.")));
  await assert.rejects(
    entering(async (contest) => {
      await contest.models.task.chat(asking("a")).catch(() => {});
      return { instruction: "", demonstrations: [], replies: contest.endSearch().map(() => ""), settings: {} };
    }, down),
    /The model is gone/,
  );
  await assert.rejects(
    entering(async (contest) => ({ ...await seed.enter(contest), replies: [] })),
    /odd gave 0 replies to 20 test rows/,
  );
  await assert.rejects(
    entering(async (contest) => ({ ...await seed.enter(contest), demonstrations: [contest.calibration[0].id] })),
    /not a training row/,
  );
});
