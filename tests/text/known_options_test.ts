// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as library from "reflectory";
import { scripted, toy, toyTask } from "../support/scripted.ts";

const run = await library.loadRun("outputs/recorded/flare-tickets");
const paper = await library.reflectorPaper();

/** A function, the arguments before its options, a slip, and the option that was meant. */
const SLIPS: [keyof typeof library, unknown[], string, string][] = [
  ["exactMatch", [], "normalise", "normalize"],
  ["tokenF1", [], "extractor", "extract"],
  ["multipleChoice", [], "letter", "letters"],
  ["mathEquivalence", [], "tolerence", "tolerance"],
  ["wasserstein", [], "scale", "scaled"],
  ["judge", [], "rubrik", "rubric"],
  ["toolCall", [], "free_text", "freeText"],
  ["retrievalAndGeneration", [], "wieght", "weight"],
  ["bm25", [["A text."]], "k", "k1"],
  ["embeddings", [["A text."]], "cacheFile", "cache"],
  ["blameTable", [run], "candidates", "candidate"],
  ["errorTable", [run], "splits", "split"],
  ["sharedTable", [run], "similar", "similarity"],
  ["explore", [run], "candidat", "candidate"],
  ["heatmapChart", [paper.results], "colum", "column"],
  ["readExamples", [[]], "targets", "target"],
  ["split", [[]], "size", "sizes"],
  ["expectedCalls", [[]], "keeps", "keep"],
  ["workflow", [], "node", "nodes"],
  ["layered", [toyTask], "hiden", "hidden"],
  ["retrievalWorkflow", [], "corpos", "corpus"],
  ["rewriteThenAnswer", [toyTask], "context", "withContext"],
  ["constraintsMet", [], "lose", "loose"],
  ["contrastTable", [{}], "comon", "common"],
  ["followExample", [run], "examples", "example"],
  ["openRun", ["never-made"], "optimiser", "optimizer"],
  ["evaluate", [], "example", "examples"],
  ["headToHead", [], "modle", "model"],
  ["embedded", [], "thread", "threads"],
  ["embedder", [], "modle", "model"],
  ["violinChart", [paper.results], "colum", "column"],
  ...([
    "alignmentChart",
    "contrastChart",
    "identityChart",
    "convergenceChart",
    "costChart",
    "curveChart",
    "deltaChart",
    "gainChart",
    "lengthChart",
    "radarChart",
    "rankChart",
    "sweepChart",
    "transferChart",
  ] as const).map((chart): typeof SLIPS[number] => [chart, [paper.results], "titel", "title"]),
];

Deno.test("a function refuses an unknown option, and names the nearest", async () => {
  for (const [name, before, slip, meant] of SLIPS) {
    const call = async () => await (library[name] as any)(...before, { [slip]: 1 });
    await assert.rejects(call, new TypeError(`${name}() has no option '${slip}'. Did you mean '${meant}'?`));
  }
});

Deno.test("a chart's title in place of its options is refused, and a paper still serves as a caption", () => {
  assert.throws(() => library.gainChart(paper.results, "Gains" as any), /takes its options as an object.*"Gains"/);
  assert.equal(
    library.gainChart(paper.results, paper).svg,
    library.gainChart(paper.results, { source: paper.source }).svg,
  );
});

Deno.test("so do the optimizers, the models, a task and a node", async () => {
  const open = (task: object) =>
    library.evaluate({ task, examples: [{ id: "1", input: "a" }], model: scripted(toy) } as any);
  const optimizers = ["bootstrapFewShot", "flare", "gepa", "gtbp", "paretoSearch", "raceSearch"] as const;
  const cases: [() => unknown, string, string][] = [
    ...optimizers.map((
      name,
    ): typeof cases[number] => [() => library[name]({ seeed: 1, iteratons: 1 } as any), "seeed", ""]),
    [() => library.raceSearch({ iteratons: 1 } as any), "iteratons", "iterations"],
    [() => library.defineOptimizer("mine", () => {}, { setting: 1 } as any), "setting", "settings"],
    [() => library.endpoint({ model: "m", baseUrl: "http://127.0.0.1" } as any), "baseUrl", "baseURL"],
    [() => library.defineModel({ name: "m", send: () => "", concurency: 1 } as any), "concurency", "concurrency"],
    [() => open({ ...toyTask, max_tokens: 5 }), "max_tokens", "maxTokens"],
    [
      () => library.workflow({ metric: toyTask.metric, nodes: { a: { prompt: "A", need: [] } } } as any),
      "need",
      "needs",
    ],
  ];
  for (const [call, slip, meant] of cases) {
    await assert.rejects(
      async () => await call(),
      RegExp(`no option '${slip}'\\. ${meant && `Did you mean '${meant}'`}`),
    );
  }
});
