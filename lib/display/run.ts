import { batchChart } from "../charts/iterations.ts";
import { progressChart } from "../charts/progress.ts";
import type { Spending } from "../models/meter.ts";
import { isScored } from "../program/outcome.ts";
import { copiedSpans } from "../reflection/copies.ts";
import { demonstrationsOf, type RunCandidate } from "../run/candidates.ts";
import type { Estimate, EstimateRange } from "../run/estimate.ts";
import { type RunRecord, testOf } from "../run/record.ts";
import { badge, card, type Content, line, quotation, topic, type View } from "../text/html.ts";
import { counted } from "../text/numbers.ts";
import { promptBlock, standing } from "./step.ts";
import { notesView } from "../explorer/browser/notes.ts";
import { proposalsText } from "./proposals.ts";

/** A run so far: its chart, its tallies and its best prompt. A report has the length and the notes elsewhere. */
export function runView(run: RunRecord, inReport: boolean = false): View {
  const { optimizer, model, reflector } = run.settings;
  const { best } = run;
  const length = callLength(run);
  const models = model.name + (reflector.name === model.name ? "" : `, rewritten by ${reflector.name}`);
  const title = `${optimizer.name} on ${models}: ${counted(run.iterations, "iteration")}`;
  return {
    text: [title, tally(run), standing(best), turnsNotice(best), length].filter(Boolean).join("\n"),
    html: card(
      title,
      runChart(run),
      line(tally(run)),
      topic(best.score === null ? "Now." : "Best so far.", standing(best)),
      !inReport && length && line(length),
      prompt(best, run),
      !inReport && notesView(run.notes),
    ),
  };
}

/** Calibration scores by iteration; or the batches' scores, if the optimizer chooses without calibrating. */
export function runChart(run: RunRecord): Content {
  const { candidates, steps } = run;
  return steps.every(({ chosen }) => candidates[chosen].score !== null) ? progressChart(run) : batchChart(run);
}

/** How the proposals fared, and what they cost. */
export function tally(run: RunRecord): string {
  return `${proposalsText([run])} ${spending(run.spent)}`;
}

/** That a prompt is not the whole result, if it is not. */
export function turnsNotice({ turns }: RunCandidate): string {
  if (turns === 0) return "";
  return `This prompt was scored with ${counted(turns, "example turn")} after it. The result is messages.json: ` +
    "prompt.txt alone will not get this score.";
}

/** The mean tokens of a test example under a prompt, if the test counted them. */
export function tokensOf(run: RunRecord, side: "seed" | "best"): { input: number; output: number } | undefined {
  const test = testOf(run);
  const tally = test?.cost?.[side].task;
  const n = test?.[side].flat().filter(isScored).length;
  if (!tally || tally.unmetered > 0 || !n) return undefined;
  return { input: Math.round(tally.input / n), output: Math.round(tally.output / n) };
}

/** The tokens that an example takes under the best prompt and under the seed, if the test counted them. */
export function callLength(run: RunRecord): string {
  const [before, after] = (["seed", "best"] as const).map((side) => tokensOf(run, side)?.input);
  if (!before || !after || run.best.id === 0) return "";
  return `In the test, an example took ${counted(after, "input token")}, against ${
    before.toLocaleString("en")
  } under the seed.`;
}

/** One candidate. */
export function candidateView(candidate: RunCandidate, run: RunRecord): View {
  return {
    text: [candidate.prompt, turnsNotice(candidate)].filter(Boolean).join("\n\n"),
    html: card(standing(candidate), prompt(candidate, run)),
  };
}

function prompt(candidate: RunCandidate, { data, settings, candidates }: RunRecord): Content {
  const shown = demonstrationsOf(candidates, candidate.id);
  const passages = copiedSpans(candidate.prompt, data.train.filter(({ id }) => shown.has(id)));
  // Words that a demonstration shares with another example are no copy of that one.
  const rest = passages.reduce((text, passage) => text.replace(passage.text, "\n"), candidate.prompt);
  const copies = copiedSpans(rest, data.train.filter(({ id }) => !shown.has(id)), settings.task.prompt);
  return [
    promptBlock(candidate),
    candidate.turns > 0 && line(badge("turns", "plain"), ` ${turnsNotice(candidate)}`),
    copies.slice(0, 10).map(({ example, text }) =>
      line(badge("copied", "bad"), " ", quotation(text), ` is in training example ${example}.`)
    ),
    copies.length > 10 && line(`It shares words with ${copies.length - 10} more.`),
  ];
}

/** What has been spent, in a sentence. */
export function spending({ calls, tokens, dollars, minutes, unmetered, unpriced }: Spending): string {
  const money = dollars > 0 ? `, ${unpriced > 0 ? "at least " : ""}${cash(dollars)}` : "";
  const unknown = unmetered > 0 ? ` (${counted(unmetered, "call")} gave no count)` : "";
  return `Spent: ${counted(calls, "call")}, ${unmetered > 0 ? "at most " : ""}${
    counted(tokens, "token")
  }${unknown}${money}, ${minutes.toFixed(1)} minutes.`;
}

/** An amount of money. */
export function cash(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 4 : 2)}`;
}

/** What a run will take. */
export function estimateView(
  { iterations = 0, calls, tokens, dollars, warnings }: Omit<Estimate, "iterations"> & Partial<Estimate>,
  work: string = `${counted(iterations, "iteration")} and the test`,
): View {
  const span = ({ least, most }: EstimateRange, write = (n: number) => n.toLocaleString("en")) =>
    least === most ? write(least) : `${write(least)} to ${write(most)}`;
  const money = !dollars
    ? " (no price is set)"
    : dollars.most > 0
    ? `, and about ${span(dollars, cash)}`
    : ", at no charge";
  const rough = (n: number) => n.toLocaleString("en", { maximumSignificantDigits: 2 });
  const text = `${work} will take ${span(calls)} calls, with about ${span(tokens, rough)} tokens${money}.`;
  return {
    text: [text, ...warnings.map((warning) => `Warning: ${warning}`)].join("\n"),
    html: card("Estimate", line(text), warnings.map((warning) => line(badge("warning", "bad"), ` ${warning}`))),
  };
}
