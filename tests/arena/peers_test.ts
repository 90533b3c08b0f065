// Not quick: it installs Python packages.
// The real gepa and DSPy, on a scripted model. They are installed in .venv-bench on first use.
import assert from "node:assert/strict";
import type { Benchmark } from "reflectory";
import { slotF1 } from "../../lib/benchmarks/graders/slots.ts";
import { labelSet } from "../../lib/metrics/labels.ts";
import { type ChatRequest, ModelError } from "../../lib/models/model.ts";
import { lacks } from "../support/needs.ts";
import { fence, isReflection, scripted, toy } from "../support/scripted.ts";
import { type Cell, runCell } from "./cell.ts";
import { drawRows } from "./draw.ts";
import { gepa, gepaUnfenced, mipro } from "./entrants/peers.ts";
import { serveContest } from "./peers/server.ts";
import { rowOf, TEAMS, TOY, TOY_TERMS, toyVenue } from "./toy.ts";

const venv = await Promise.try(() => new Deno.Command("python3", { args: ["-c", "import ensurepip"] }).output())
  .catch(() => undefined);
const ignore = lacks("python3 with venv", venv?.success);

const searchCalls = ({ spent: { search } }: Cell) => search.task.calls + search.reflector.calls;
const fieldsOf = ({ format }: ChatRequest) => (format as { schema: { properties: object } }).schema.properties;

Deno.test("the server scores no test row, and refuses a setting that it would ignore", async () => {
  const answers: [number, string][] = [];
  const { ids } = await runCell(toyVenue(scripted(toy)), "toy", TOY, {
    name: "curious",
    league: "text",
    async enter(contest) {
      await using server = serveContest(contest);
      const post = async (route: string, body: object) => {
        const response = await fetch(server.url + route, { method: "POST", body: JSON.stringify(body) });
        answers.push([response.status, await response.text()]);
      };
      for (const { id, target } of TOY.examples) await post("/score", { id, reply: target });
      await post("/v1/chat/completions", { model: "task", messages: [{ role: "user", content: "a" }], top_p: 0.5 });
      await post("/end-search", {});
      return { instruction: "", demonstrations: [], replies: Array(20).fill(""), settings: {} };
    },
  });
  const scored = TOY.examples.filter((_, i) => answers[i][0] === 200).map(({ id }) => id);
  assert.deepEqual(new Set(scored), new Set([...ids.train, ...ids.calibration]));
  const [[status, refusal], [, test]] = answers.slice(-2);
  assert.equal(status, 400);
  assert.match(refusal, /top_p/);
  assert.deepEqual(JSON.parse(test), ids.test.map((id) => ({ text: rowOf(id).input, message: rowOf(id).input })));
});

/** As gepa's reflector, it adds the first wrong topic to the instruction, and echoes the end of the request. */
function forGepa(request: ChatRequest): string {
  if (!isReflection(request)) return toy(request);
  const text = request.messages[0].content!;
  const [rules] = text.match(/Name the team.*/)!;
  const [, topic] = text.match(/right answer is "team(\d)/)!;
  return fence(`${rules} topic${topic}=team${topic}\n${text.split("\n\n").at(-2)}`);
}

Deno.test("gepa searches to the end of the budget, and its best is what is tested", { ignore }, async () => {
  const model = scripted(forGepa);
  const venue = toyVenue(model);
  const cell = await runCell(venue, "toy", TOY, gepa);
  assert.deepEqual([searchCalls(cell), model.requests.length], [90, 110]);
  const [rules, echo] = cell.prompt.instruction.split("\n");
  assert.ok(rules.length > TOY.task.prompt.length);
  assert.match(echo, /^\[\d+ words of the peer's template\]\.$/);
  assert.deepEqual(cell.scores, cell.ids.test.map((id) => Number(rules.includes(`=${rowOf(id).target}`))));
  const { format, maxTokens } = model.requests.find(isReflection);
  assert.deepEqual([format, maxTokens, model.requests[0].format.labels], [{ fenced: true }, 2048, TEAMS]);

  assert.deepEqual(await runCell(venue, "toy", TOY, gepa), cell);
  assert.equal(model.requests.length, 110);
});

Deno.test(
  "unfenced, gepa's reflector is held to nothing, and a rewrite keeps its own code block",
  { ignore },
  async () => {
    const block = "\nFor example:\n```\na team\n```\nThat is all.";
    const model = scripted((request) => {
      const reply = forGepa(request);
      return isReflection(request) ? fence(reply.match(/Name the team.*/)![0] + block) : reply;
    });
    const cell = await runCell(toyVenue(model), "toy", TOY, gepaUnfenced);
    assert.ok(cell.prompt.instruction.endsWith(block), cell.prompt.instruction);
    assert.deepEqual([model.requests.find(isReflection).format, model.requests[0].format.labels], [undefined, TEAMS]);
  },
);

Deno.test("a reflector that fails is not taken for gepa finding nothing", { ignore }, async () => {
  const model = scripted((request) => {
    if (isReflection(request)) throw new ModelError("fatal", "The model is gone.");
    return toy(request);
  });
  await assert.rejects(runCell(toyVenue(model), "toy", TOY, gepa), /The model is gone/);
});

/** In DSPy's JSON, it knows the topics that an earlier turn shows. As the proposer, it numbers its replies. */
function forDspy(field: string, valueOf: (team: string) => unknown) {
  let proposals = 0;
  return (request: ChatRequest) => {
    const fields = Object.keys(fieldsOf(request));
    if (!fields.includes(field)) return JSON.stringify({ [fields[0]]: `Proposal ${++proposals}.` });
    const topics = request.messages.slice(1).flatMap(({ content }) => content!.match(/(?<=on topic)\d/) ?? []);
    const asked = topics.pop()!;
    return JSON.stringify({ [field]: valueOf(`team${topics.includes(asked) ? asked : 0}`) });
  };
}

const { prompt } = TOY.task;
const kinds: [kind: string, field: string, valueOf: (team: string) => unknown, benchmark: Benchmark][] = [
  ["one label", "label", (team) => team, TOY],
  ["several labels", "label_list", (team) => [team], {
    task: { prompt, labels: TEAMS, severalLabels: true, metric: labelSet() },
    examples: TOY.examples.map((row) => ({ ...row, target: [row.target] })),
  }],
  ["fields", "team", (team) => team, {
    task: { prompt, schema: { type: "object", properties: { team: { type: ["string", "null"] } } }, metric: slotF1() },
    examples: TOY.examples.map((row) => ({ ...row, target: { team: row.target } })),
  }],
];

for (const [kind, field, valueOf, benchmark] of kinds) {
  Deno.test(`MIPROv2 spends the budget on ${kind}, and DSPy sends its test`, { ignore }, async () => {
    const model = scripted(forDspy(field, valueOf));
    const venue = toyVenue(model, { terms: { ...TOY_TERMS, calls: 125 } });
    const cell = await runCell(venue, "toy", benchmark, mipro);
    assert.deepEqual([searchCalls(cell), model.requests.length], [125, 145]);
    // Three calls for each of six instructions, three on the rows, and their summary.
    assert.equal(cell.spent.search.reflector.calls, 22);
    const shown = cell.prompt.demonstrations.map((id) => rowOf(id).target);
    assert.equal(shown.length, TOY_TERMS.shown);
    assert.deepEqual(cell.scores, cell.ids.test.map((id) => Number(["team0", ...shown].includes(rowOf(id).target))));
    const held = JSON.stringify(fieldsOf(model.requests.at(-1)));
    assert.ok(held.includes(kind === "fields" ? '"oneOf":' : JSON.stringify(TEAMS)), held);

    if (kind !== "one label") return;
    assert.deepEqual(await runCell(venue, "toy", benchmark, mipro), cell);
    assert.equal(model.requests.length, 145);
  });
}

Deno.test("a test reply that DSPy cannot read is wrong, and is not asked for again", { ignore }, async () => {
  const lost = drawRows(TOY.examples, TOY_TERMS, "arena").test.find(({ target }) => target === "team0")!;
  const readable = forDspy("label", (team) => team);
  const isLost = (request: ChatRequest) => request.messages.at(-1)!.content!.includes(`${lost.input}`);
  const model = scripted((request) => isLost(request) ? { text: '{"la', finish: "length" } : readable(request));
  const cell = await runCell(toyVenue(model), "toy", TOY, mipro);
  assert.equal(cell.scores[cell.ids.test.indexOf(lost.id)], 0);
  assert.deepEqual([cell.spent.test.calls, cell.spent.test.cutOff, model.requests.filter(isLost).length], [20, 1, 1]);
});
