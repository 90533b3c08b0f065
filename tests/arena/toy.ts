// A small arena for the tests, around the toy task of tests/support/scripted.ts.
import { type Benchmark, exactMatch, type Model } from "reflectory";
import { ReplyCache } from "../../lib/models/cache.ts";
import { toyExamples, toyTask } from "../support/scripted.ts";
import type { Venue } from "./cell.ts";
import type { Terms } from "./terms.ts";

export const TOY_TERMS: Terms = { seed: 1, sizes: [24, 10, 20], calls: 90, shown: 6, answerTokens: 32 };

export const TEAMS = Array.from({ length: 8 }, (_, i) => `team${i}`);

export const TOY: Benchmark = { task: { ...toyTask, labels: TEAMS, metric: exactMatch() }, examples: toyExamples(160) };

export function toyVenue(model: Model, changes: Partial<Venue> = {}): Venue {
  return { model, cache: new ReplyCache(), terms: TOY_TERMS, draw: "arena", ...changes };
}

export function rowOf(id: string): { input: string; target: string } {
  return TOY.examples.find((example) => example.id === id) as { input: string; target: string };
}
