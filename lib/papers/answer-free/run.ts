import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Meter, total } from "../../models/meter.ts";
import { displayAs } from "../../output/kernel.ts";
import { inSession } from "../../run/session.ts";
import { appendLines, readLines } from "../../store/lines.ts";
import { lock } from "../../store/lock.ts";
import { spendingSchema } from "../../store/schema.ts";
import { experiment } from "./experiment.ts";
import { readFindings, type Rewriting, writeFindings } from "./findings.ts";
import { checkRewriting, type RewritingOptions } from "./options.ts";
import { findingsView, findingView } from "./views.ts";
import { screen } from "../../display/screen.ts";

/**
 * Rewrites questions from answer-free context, and has models answer them in every condition. The findings follow from
 * the cached replies alone, so calling it again resumes it, and pays only for what is new.
 */
export async function runRewriting(folder: string, options: RewritingOptions): Promise<Rewriting> {
  const setup = checkRewriting(options);
  const { rewriter, judge, models, embedder, budget, cache = join(folder, "replies.sqlite"), signal } = setup;
  mkdirSync(folder, { recursive: true });
  using _ = lock(folder, `The experiment in ${folder} is already at work, in this process or another.`);
  const log = join(folder, "spending.jsonl");
  const spent = total(readLines(log, (line) => spendingSchema.parse(line), true));
  const meter = new Meter(budget, spent, (change) => appendLines(log, [change]));
  const questions = await inSession(
    { meter, cache, signal, watch: screen.watch() },
    (session) => experiment({ ...setup, session }),
  );
  writeFindings(folder, {
    rewriter: rewriter.name,
    judge: judge.name,
    embedder: embedder?.name,
    models: models.map(({ name }) => name),
    spent: meter.spent,
    questions,
  });
  return await loadRewriting(folder);
}

/** Reads a finished rewriting experiment, or a copy that `save()` wrote, with no model and no key. */
// deno-lint-ignore require-await
export async function loadRewriting(folder: string): Promise<Rewriting> {
  const rewriting = readFindings(folder);
  for (const finding of rewriting.questions) displayAs(finding, findingView);
  return displayAs(rewriting, findingsView);
}
