import assert from "node:assert/strict";
import * as library from "reflectory";

// The released types, which the type check holds us to.
export type { Benchmark, BenchmarkName, Budget, Example, Figure, FunctionNode, Input } from "reflectory";
export type { Message, Metric, MetricFunction, Model, ModelNode, Optimizer, Retriever } from "reflectory";
export type { Rewriting, RewritingOptions, Run, RunEvent, RunOptions, RunRecord, Score } from "reflectory";
export type { Splits, Step, Strategy, Study, StudyOptions, StudyRecord, Task, Verdict } from "reflectory";

const RELEASED = `
  CapReached afcPaper alignmentChart authorship bestPractices bm25 bootstrapFewShot candidateTable constraintsMet
  contrastChart contrastMeans contrastTable convergenceChart convergenceTable correlation costChart costTable
  curveChart curveTable deltaChart deltaTable differenceTable embedded embedder embeddings endpoint evaluate
  exactMatch expectedCalls exportRun fateTable fewShot flare followExample friedmanTest gainChart gepa groupChart
  gtbp gtbpPaper heatmapChart identityChart judge labelSet layered leadTable leakTable loadBenchmark loadRewriting
  loadRun loadStudy mathEquivalence multipleChoice openRun openStudy outcomeTable paretoSearch powerTable provenance
  published radarChart rankChart rankMatch rankTable ratioTable readExamples reflectorPaper resultTable
  retrievalAndGeneration retrievalWorkflow rewriteQuestion rewriteThenAnswer rounded roundsTable runRewriting
  significanceTable split strategies sweepChart sweepTable syntheticRewrite tokenF1 toolCall transferChart
  versusTable violinChart wasserstein wideTable workflow zeroShot
`;

Deno.test("every released name is still exported", () => {
  assert.deepEqual(RELEASED.trim().split(/\s+/).filter((name) => !(name in library)), []);
});
