// deno-lint-ignore-file no-explicit-any
import assert from "node:assert/strict";
import * as library from "reflectory";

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
  ...([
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

Deno.test("metrics, retrievers, tables and charts refuse an unknown option, and name the nearest", async () => {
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
