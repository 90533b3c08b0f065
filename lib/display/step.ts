import { compare, History } from "../optimizers/history.ts";
import { type Evaluation, isOutraced, type Step } from "../optimizers/step.ts";
import { promptsDiff } from "../output/diff.ts";
import type { Reflection } from "../reflection/reflector.ts";
import type { RunCandidate } from "../run/candidates.ts";
import type { RunRecord } from "../run/record.ts";
import { badge, block, card, type Content, html, line, table, topic, type View } from "../text/html.ts";
import { counted, percent } from "../text/numbers.ts";
import { propagationSummary, propagationView } from "./methods/gtbp.ts";
import { cautions, exchangeView } from "./reflection.ts";
import { everyOutcome, outcomesTable, scoreText } from "./tables.ts";
import { IN_USE } from "../run/candidates.ts";

/** A step in one line. */
export function stepSummary(step: Step): string {
  if (step.targets) return propagationSummary(step);
  const lost = step.evaluations.filter(isOutraced).map(({ candidate }) => candidate);
  const id = step.accepted.includes(step.chosen)
    ? step.chosen
    : step.accepted.find((id) => !lost.includes(id)) ?? step.accepted[0];
  const calibration = step.evaluations.find(({ purpose, candidate }) =>
    purpose === "calibration" && candidate === (id ?? candidate)
  );
  if (step.kind === "seed") return `The seed prompt scores ${scoreText(calibration!)}.`;
  if (step.kind === "retry") return `Unscored examples were asked again. The best is candidate ${step.chosen}.`;
  const best = step.chosen === id ? ", the best so far" : "";
  const result = calibration
    ? `scores ${scoreText(calibration)}${calibration.status === "dropped" ? ", and is dropped" : best}`
    : "was calibrated before";
  if (step.kind === "edit") {
    const own = step.candidates[0]?.change === IN_USE ? "The prompt in use" : "Your prompt";
    return `${step.note ? `${step.note} What is left` : own} is candidate ${id}, and ${result}.`;
  }
  const rewrites = step.reflections.filter(({ purpose }) => purpose === "rewrite");
  const parsed = `${rewrites.filter(({ failure }) => !failure).length} of ${
    counted(rewrites.length, "rewrite")
  } parsed`;
  const outcome = id === undefined
    ? `${parsed}; none was accepted.`
    : lost.includes(id)
    ? `${parsed}; ${counted(lost.length, "candidate")} fell behind in the race.`
    : `${parsed}; candidate ${id} ${result}.`;
  return `Iteration ${step.iteration}: ${step.note ?? outcome}`;
}

const TITLES = { review: "Review.", example: "Synthetic example.", start: "First prompt.", target: "Target." };

/** A step, in the order that it happened: parents, evidence, reflections, children, gate, calibration. */
export function stepView(step: Step, run: RunRecord, title: string = stepSummary(step)): View {
  if (step.targets) return propagationView(step, run, title);
  const { candidates, data } = run;
  const parents = step.parents.map((id) => candidates[id]);
  const [parent] = parents;
  const batch = step.evaluations.find(({ purpose }) => purpose === "batch");
  const calibrations = step.evaluations.filter(({ purpose }) => purpose === "calibration");
  const rewrites = step.reflections.filter(({ purpose }) => purpose === "rewrite");
  const opening = {
    seed: () => block(candidates[0].prompt),
    edit: () => promptsDiff(parent.prompts, candidates[step.accepted[0]].prompts),
    search: () => parents.map((parent) => [topic("Parent.", standing(parent)), promptBlock(parent)]),
    retry: () => null,
  }[step.kind]();
  // With no batch, the evidence is the parent's calibration.
  const source = batch ?? new History(run.steps).calibrations.get(parent?.id);
  const examples = batch && !batch.split ? data.train : data.calibration;
  const written = (opening: string, { id, words, prompts, change }: RunCandidate, from: RunCandidate) => [
    line(
      `${opening} candidate ${id}, of ${counted(words, "word")} (the parent has ${from.words})${
        change ? `, with ${change}` : ""
      }:`,
    ),
    promptsDiff(from.prompts, prompts),
  ];
  const reflected = (reflection: Reflection) => {
    const { purpose, candidate, evidence } = reflection;
    if (purpose === "judge") return [topic("The judge", `chose candidate ${candidate}.`), exchangeView(reflection)];
    if (purpose !== "rewrite") return [topic(TITLES[purpose]), exchangeView(reflection)];
    const shown = evidence.flatMap((id) => source?.outcomes.find(({ example }) => example === id) ?? []);
    return [
      topic(
        `Rewrite ${rewrites.indexOf(reflection) + 1}.`,
        `The reflector was shown ${counted(evidence.length, "example")}.`,
      ),
      shown.length > 0 && outcomesTable(shown, examples),
      exchangeView(reflection),
      candidate !== undefined && written("It wrote", candidates[candidate], parent),
      cautions(reflection),
    ];
  };
  const unexplained = step.kind === "search"
    ? step.candidates.filter(({ id }) => !rewrites.some(({ candidate }) => candidate === id))
    : [];
  return {
    text: title,
    html: card(
      title,
      opening,
      batch && [topic("Batch.", `On it, the parent scores ${scoreText(batch)}.`), everyOutcome(batch, examples)],
      step.reflections.map(reflected),
      unexplained.map(({ id, parents }) => written("This gave", candidates[id], candidates[parents[0] ?? 0])),
      step.trials.length > 0 && gate(step),
      step.kind === "search" && race(step, calibrations, run),
      calibrations.map((scores) => [
        step.kind !== "seed" && topic("Calibration.", `Candidate ${scores.candidate} scores ${scoreText(scores)}.`),
        everyOutcome(scores, data.calibration),
      ]),
    ),
  };
}

function gate({ trials, accepted, parents }: Step): Content {
  const result = (candidate: number, passed: boolean) =>
    !passed
      ? badge("no better", "bad")
      : accepted.includes(candidate)
      ? badge("accepted", "good")
      : badge("better, but outdone", "plain");
  const rows = trials.map((
    { candidate, examples, parent, child, passed },
  ) => [candidate, examples.join(", "), percent(parent), percent(child), result(candidate, passed)]);
  const rule = parents.length > 1
    ? "A merge must match the better of its parents on a few calibration examples."
    : "A child must beat its parent on its own group of examples.";
  return [topic("Gate.", rule), table(["candidate", "group", "parent", "child", "result"], rows)];
}

/** Scores on different numbers of examples cannot be compared, so each child stands beside its parent on its own. */
function race({ parents: [parent], iteration }: Step, calibrations: Evaluation[], run: RunRecord): Content {
  const runners = calibrations.filter(({ candidate }) => candidate !== parent);
  if (runners.every(({ outcomes }) => outcomes.length === run.data.calibration.length)) return null;
  const rival = new History(run.steps.filter((step) => step.iteration <= iteration)).calibrations.get(parent);
  const rows = runners.map((runner) => {
    const { parent, child, passed } = compare(rival ?? { outcomes: [] }, runner, {});
    const result = runner.status === "dropped"
      ? badge("dropped", "bad")
      : passed
      ? badge("ahead", "good")
      : badge("no better", "plain");
    return [runner.candidate, runner.n, percent(parent), percent(child), result];
  });
  return [
    topic("Race.", "A child answers calibration examples only as far as it takes to tell. Means are on those alone."),
    table(["candidate", "examples", "parent", "child", "result"], rows),
  ];
}

/** A candidate's prompt. One with demonstrations may run to pages, so it scrolls. */
export function promptBlock({ prompt, demonstrations }: RunCandidate): Content {
  return demonstrations ? html`<div style="max-height:26em;overflow:auto">${block(prompt)}</div>` : block(prompt);
}

/** Where a candidate stands, in a sentence. */
export function standing({ id, score, n, unscored, words, turns }: RunCandidate): string {
  const name = id === 0 ? "The seed prompt" : `Candidate ${id}`;
  const scored = `scores ${percent(score)} on ${counted(n, "calibration example")}${
    unscored > 0 ? ` (${unscored} more unscored)` : ""
  }`;
  const size = counted(words, "word") + (turns > 0 ? ` and ${counted(turns, "example turn")}` : "");
  return `${name} has ${size}, and ${score === null ? "has not been calibrated" : scored}.`;
}
