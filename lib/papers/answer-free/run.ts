import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { estimateView } from "../../display/run.ts";
import { Meter, total } from "../../models/meter.ts";
import { displayAs } from "../../output/kernel.ts";
import { inSession } from "../../run/session.ts";
import { appendLines, readLines } from "../../store/lines.ts";
import { lock } from "../../store/lock.ts";
import { spendingSchema } from "../../store/schema.ts";
import { estimate, type RewritingEstimate } from "./estimate.ts";
import { experiment } from "./experiment.ts";
import { readFindings, type Rewriting } from "./findings.ts";
import { claimFolder, replaceFindings } from "./folder.ts";
import { checkRewriting, type RewritingOptions } from "./options.ts";
import { findingsView, findingView } from "./views.ts";
import { screen } from "../../display/screen.ts";

/**
 * Rewrites questions from answer-free context, and has models answer them in every condition. The findings follow from
 * the cached replies alone, so calling it again resumes it, and pays only for what is new.
 */
export async function runRewriting(folder: string, options: RewritingOptions): Promise<Rewriting> {
  const setup = checkRewriting(options);
  const { remover, rewriter, judge, models, embedder, budget, cache = join(folder, "replies.sqlite"), signal } = setup;
  mkdirSync(folder, { recursive: true });
  using _ = lock(folder, `The experiment in ${folder} is already at work, in this process or another.`);
  const { former } = claimFolder(folder, setup);
  const log = join(folder, "spending.jsonl");
  const spent = total(readLines(log, (line) => spendingSchema.parse(line), true));
  const meter = new Meter(budget, spent, (change) => appendLines(log, [change]));
  await inSession({ meter, cache, signal, watch: screen.watch() }, async (session) => {
    if (former) session.notify("Version 0.1.0 began this experiment, so it goes on with that version's messages.");
    const questions = await experiment({ ...setup, session, former });
    const earlier = replaceFindings(folder, {
      rewriter: rewriter.name,
      remover: remover.name === rewriter.name ? undefined : remover.name,
      judge: judge.name,
      embedder: embedder?.name,
      models: models.map(({ name }) => name),
      spent: meter.spent,
      questions,
    });
    if (earlier) session.notify(`These findings lack some of the earlier ones, which are kept in ${earlier}.`);
  });
  return await loadRewriting(folder);
}

/** The calls, tokens and money that an experiment would take. It sends nothing. */
export function estimateRewriting(options: RewritingOptions): RewritingEstimate {
  return displayAs(estimate(checkRewriting(options)), (made) => estimateView(made, "The experiment"));
}

/** Reads a finished rewriting experiment, or a copy that `save()` wrote, with no model and no key. */
// deno-lint-ignore require-await
export async function loadRewriting(folder: string): Promise<Rewriting> {
  const rewriting = readFindings(folder);
  for (const finding of rewriting.questions) displayAs(finding, findingView);
  return displayAs(rewriting, findingsView);
}
