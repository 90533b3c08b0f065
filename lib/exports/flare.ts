export { curveTable } from "../analysis/curve.ts";
export { deltaTable, leadTable, sweepTable } from "../analysis/seeds.ts";
export { expectedCalls } from "../examples/calls.ts";
export { embedder } from "../models/embedder.ts";
export { embeddings } from "../retrieval/embeddings.ts";
export { flare } from "../search/flare.ts";
export { curveChart } from "../views/curve.ts";
export { deltaChart, sweepChart } from "../views/seeds.ts";
export { retrievalWorkflow } from "../workflow/retrieving.ts";

export type { Retriever } from "../retrieval/retriever.ts";
