/**
 * Reflectory improves a prompt from labelled examples, one visible step at a time, and says whether the gain is real.
 *
 * @module
 */
export * from "./entries/analysis.ts";
export * from "./entries/benchmarks.ts";
export * from "./entries/charts.ts";
export * from "./entries/core.ts";
export * from "./entries/optimizers.ts";
export * from "./entries/papers.ts";
