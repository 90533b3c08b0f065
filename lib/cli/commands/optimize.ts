import { callLength, estimateView, tally, turnsNotice } from "../../display/run.ts";
import { stepSummary } from "../../display/step.ts";
import { verdictView } from "../../display/verdict.ts";
import { exportRun, openRun, SearchFailed } from "../../mod.ts";
import { printable, progressBar, Terminal } from "../../output/terminal.ts";
import { firstInterrupt } from "../command.ts";
import { HELP, readFlags } from "../flags.ts";
import { jobOf } from "../job.ts";

/** Improves a prompt, tests it, and writes the result. */
export async function optimize(args: string[]): Promise<void> {
  const flags = readFlags(args);
  const terminal = new Terminal();
  if (flags.help) return console.log(HELP);
  const { folder, options, remarks } = await jobOf(flags, firstInterrupt());
  const run = await openRun(folder, options);
  for (const remark of remarks) terminal.say(remark);
  if (run.steps.length > 0) terminal.say(`Resuming ${folder} after iteration ${run.iterations}.`);
  const estimate = run.estimate();
  if (estimate.calls.most > 0) terminal.say(estimateView(estimate).text);
  run.on((event) => {
    if (event.kind === "progress") terminal.bar(progressBar(event));
    if (event.kind === "step") terminal.say(stepSummary(event.step));
  });

  if (flags.retry) await run.retry();
  await run.finish().catch(async (error) => {
    if (error instanceof SearchFailed) terminal.say(`Wrote ${(await exportRun(run)).join(", ")}.`);
    throw error;
  });
  await exportRun(run); // Should the test fail, the prompt is there all the same.
  const verdict = await run.test();
  const files = await exportRun(run);
  const remarksAfter = [tally(run), callLength(run), `Wrote ${files.join(", ")}.`, turnsNotice(run.best)];
  terminal.say(remarksAfter.filter(Boolean).join("\n"));

  const { n, unscored, seed, best, gain, low, high, finding, sentence, majority, labels, notices } = verdict;
  const { best: { prompt }, stopReason, iterations, spent: { calls } } = run;
  if (!flags.json) return console.log("%s", printable(`\n${prompt}\n\n${verdictView(verdict).text}`));
  terminal.say(verdictView(verdict).text);
  const test = { n, unscored, seed, best, gain, low, high, finding, sentence, majority, labels };
  console.log("%s", JSON.stringify({ prompt, stopReason, iterations, calls, test, notices }));
}
