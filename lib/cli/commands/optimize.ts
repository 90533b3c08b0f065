import { briefEstimate, diagnosisView } from "../../display/diagnosis.ts";
import { callLength, tally, turnsNotice } from "../../display/run.ts";
import { stepSummary } from "../../display/step.ts";
import { verdictView } from "../../display/verdict.ts";
import { CapReached, exportRun, openRun } from "../../mod.ts";
import { printable, Terminal } from "../../output/terminal.ts";
import { inWords } from "../../run/diagnosis/oddity.ts";
import { firstInterrupt } from "../command.ts";
import { dryRun } from "../dry-run.ts";
import { readFlags } from "../flags.ts";
import { HELP } from "../help.ts";
import { RunProgress } from "../progress.ts";
import { jobOf } from "../job.ts";
import { knownGrades } from "../known.ts";

/** Improves a prompt, tests it, and writes the result. */
export async function optimize(args: string[]): Promise<void> {
  const flags = readFlags(args);
  const terminal = new Terminal();
  if (flags.help) return console.log(HELP);
  const job = await jobOf(flags, firstInterrupt());
  const { folder, options, remarks } = job;
  const known = await knownGrades(flags, options.data);
  if (flags["dry-run"]) {
    const { data, text } = dryRun(job);
    for (const remark of remarks) terminal.say(remark);
    return console.log("%s", flags.json ? JSON.stringify(data) : printable(text));
  }
  const run = await openRun(folder, options);
  for (const remark of remarks) terminal.say(remark);
  if (run.steps.length > 0) terminal.say(`Resuming ${folder} after iteration ${run.iterations}.`);
  const estimate = run.estimate();
  if (estimate.calls.most > 0) terminal.say(briefEstimate(estimate, run.data));
  const progress = new RunProgress(run, estimate, options.budget);
  run.on((event) => {
    if (event.kind === "progress") terminal.bar(progress.bar(event));
    if (event.kind !== "step") return;
    progress.step(event.step.kind === "search");
    terminal.say(`${stepSummary(event.step)} [${progress.standing()}]`);
    const revised = progress.revised();
    if (revised) {
      terminal.say(`By the usage so far, it will take more than was estimated. ${briefEstimate(revised, run.data)}`);
    }
  });

  for (const note of flags.note ?? []) await run.note(note);
  if (known) terminal.say((await run.agreement(known)).sentence);
  if (run.steps.length === 0) {
    // Under a cap that leaves no room, the search will say so.
    const found = await run.diagnose().catch((error) => {
      if (error instanceof CapReached) return run.diagnose({ examples: 0 });
      throw error;
    });
    const oddities = found.oddities.filter((oddity) => !run.notices.includes(inWords(oddity)));
    terminal.say(diagnosisView({ ...found, oddities }, oddities.length < found.oddities.length).text);
  }
  const searchAndTest = async () => {
    if (flags.retry) await run.retry();
    await run.finish();
    await exportRun(run); // Should the process be killed in the test, the prompt is there all the same.
    progress.test();
    return await run.test();
  };
  const verdict = await searchAndTest().catch(async (error) => {
    // What was found so far is worth having. But on a full disk, say, the first error is the one to tell.
    const files = run.steps.length > 0 ? await exportRun(run).catch(() => []) : [];
    if (files.length > 0) terminal.say(`Wrote ${files.join(", ")}.`);
    throw error;
  });
  const files = await exportRun(run);
  const remarksAfter = [tally(run), callLength(run), `Wrote ${files.join(", ")}.`, turnsNotice(run.best)];
  terminal.say(remarksAfter.filter(Boolean).join("\n"));

  const { n, unscored, seed, best, gain, low, high, finding, sentence, majority, labels, inUse, notices } = verdict;
  const { best: { prompt, prompts }, settings: { task }, stopReason, iterations, spent: { calls } } = run;
  if (!flags.json) return console.log("%s", printable(`\n${prompt}\n\n${verdictView(verdict).text}`));
  terminal.say(verdictView(verdict).text);
  const test = { n, unscored, seed, best, gain, low, high, finding, sentence, majority, labels, inUse };
  console.log(
    "%s",
    JSON.stringify({ prompt, ...task.app && { prompts }, stopReason, iterations, calls, test, notices }),
  );
}
