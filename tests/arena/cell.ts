import type { Benchmark, Metric, Model } from "reflectory";
import type { ReplyCache } from "../../lib/models/cache.ts";
import { type Draw, drawRows } from "./draw.ts";
import type { Contest, Entrant, Entry, League } from "./entrant.ts";
import { Ledger, type Role, type Spent } from "./ledger.ts";
import { publishable } from "./publishable.ts";
import type { Terms } from "./terms.ts";
import { VERSIONS } from "./versions.ts";

/** One entrant's result on one task. It holds no text of any row. */
export interface Cell {
  task: string;
  entrant: string;
  league: League;
  draw: Draw;
  model: Pick<Model, "name" | "identity">;
  terms: Terms;
  seedPrompt: string;
  settings: Record<string, unknown>;
  versions: Record<string, string>;
  prompt: { instruction: string; demonstrations: string[] };
  changes?: Entry["changes"];
  spent: { search: Record<Role, Spent>; test: Spent };
  ids: Record<"train" | "calibration" | "test", string[]>;
  /** In the order of `ids.test`. */
  scores: number[];
}

/** What the cells of one arena share. */
export interface Venue {
  model: Model;
  cache: ReplyCache;
  terms: Terms;
  draw: Draw;
}

/** Lets an entrant search and then answer the test, and scores its replies. */
export async function runCell(venue: Venue, name: string, benchmark: Benchmark, entrant: Entrant): Promise<Cell> {
  const { model, cache, terms, draw } = venue;
  const { train, calibration, test } = drawRows(benchmark.examples, terms, draw);
  // The peers can only raise the mean of the rows' scores, so nobody is judged by a pooled one.
  const metric = { ...benchmark.task.metric as Metric, aggregate: undefined };
  const searching = new Ledger(model, cache, terms.calls);
  const testing = new Ledger(model, cache, test.length);
  let ledger = searching;
  const inRole = (role: Role): Model => ({
    ...model,
    chat: (request, options) => ledger.ask(role, request, options?.draw ?? ""),
  });
  const contest: Contest = {
    task: { ...benchmark.task, metric, maxTokens: terms.answerTokens },
    train,
    calibration,
    terms,
    models: { task: inRole("task"), reflector: inRole("reflector") },
    endSearch() {
      ledger = testing;
      return test.map(({ input }) => input);
    },
  };

  const entry = await entrant.enter(contest).finally(() => Promise.all([searching.settle(), testing.settle()]));
  if (entry.replies.length !== test.length) {
    throw new Error(`${entrant.name} gave ${entry.replies.length} replies to ${test.length} test rows`);
  }
  const stray = entry.demonstrations.find((id) => !train.some((example) => example.id === id));
  if (stray) throw new Error(`${entrant.name} shows ${stray}, which is not a training row`);
  const scores = await Promise.all(test.map(async (row, i) => (await metric.score(entry.replies[i], row)).score));

  const instruction = publishable(entry, benchmark.task, [...train, ...calibration, ...test]);
  return {
    task: name,
    entrant: entrant.name,
    league: entrant.league,
    draw,
    model: { name: model.name, identity: model.identity },
    terms,
    seedPrompt: benchmark.task.prompt,
    settings: entry.settings,
    versions: { ...VERSIONS, ...entry.versions },
    prompt: { instruction, demonstrations: entry.demonstrations },
    ...entry.changes && { changes: entry.changes },
    spent: { search: searching.spent, test: testing.spent.task },
    ids: { train: idsOf(train), calibration: idsOf(calibration), test: idsOf(test) },
    scores,
  };
}

function idsOf(rows: readonly { id: string }[]): string[] {
  return rows.map(({ id }) => id);
}
