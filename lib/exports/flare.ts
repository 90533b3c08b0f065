export { expectedCalls } from "../examples/calls.ts";
export { embedder } from "../models/embedder.ts";
export { embeddings } from "../retrieval/embeddings.ts";
export { flare } from "../search/flare.ts";

export type { Retriever } from "../retrieval/retriever.ts";
