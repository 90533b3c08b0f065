import { wordCount } from "../reflection/brief.ts";
import type { RunRecord, Standing } from "../run/record.ts";
import { percent } from "../run/verdict.ts";
import type { Reflection, Step } from "../workflow/step.ts";
import { diffView } from "./diff.ts";
import { badge, block, card, type Content, counted, fold, line, table, topic, type View } from "./html.ts";
import { everyOutcome, outcomesTable, scoreText } from "./tables.ts";

/** A step in one line. */
export function stepSummary(step: Step): string {
  const calibration = step.evaluations.find(({ purpose }) => purpose === "calibration");
  if (step.kind === "seed") return `The seed prompt scores ${scoreText(calibration!)}.`;
  if (step.kind === "retry") return `Unscored examples were asked again. The best is candidate ${step.chosen}.`;
  const [id] = step.accepted, best = step.chosen === id ? ", the best so far" : "";
  const result = calibration
    ? `scores ${scoreText(calibration)}${calibration.status === "dropped" ? ", and is dropped" : best}`
    : "was calibrated before";
  if (step.kind === "edit") return `Your prompt is candidate ${id}, and ${result}.`;
  const rewrites = step.reflections.filter(({ purpose }) => purpose === "rewrite");
  const parsed = `${rewrites.filter(({ failure }) => !failure).length} of ${
    counted(rewrites.length, "rewrite")
  } parsed`;
  const outcome = id === undefined ? `${parsed}; none was accepted.` : `${parsed}; candidate ${id} ${result}.`;
  return `Iteration ${step.iteration}: ${step.note ?? outcome}`;
}

/** A step, in the order that it happened: parent, evidence, reflections, children, gate, calibration. */
export function stepView(step: Step, run: RunRecord, title: string = stepSummary(step)): View {
  const { candidates, data } = run, parent = candidates[step.parents[0]];
  const batch = step.evaluations.find(({ purpose }) => purpose === "batch");
  const calibrations = step.evaluations.filter(({ purpose }) => purpose === "calibration");
  const rewrites = step.reflections.filter(({ purpose }) => purpose === "rewrite");
  const opening = {
    seed: () => block(candidates[0].prompt),
    edit: () => diffView(parent.prompt, candidates[step.accepted[0]].prompt),
    search: () => [topic("Parent.", standing(parent)), block(parent.prompt)],
    retry: () => null,
  }[step.kind]();
  const reflected = (reflection: Reflection) => {
    const { purpose, candidate, evidence, cut, failure, copies = [], messages, diagnosis } = reflection;
    const child = purpose === "rewrite" && candidate !== undefined && candidates[candidate];
    const shown = evidence.map((id) => batch?.outcomes.find(({ example }) => example === id)).filter((seen) =>
      seen !== undefined
    );
    return [
      topic(
        purpose === "judge" ? "The judge" : `Rewrite ${rewrites.indexOf(reflection) + 1}.`,
        purpose === "judge"
          ? `chose candidate ${candidate}.`
          : `The reflector was shown ${counted(evidence.length, "example")}.`,
      ),
      purpose === "rewrite" && shown.length > 0 && outcomesTable(shown, data.train),
      cut && line(badge("evidence cut", "plain"), ` ${cut}`),
      fold(
        "What the reflector was sent, and what it said",
        messages.map(({ role, content }) => [line(role === "user" ? "User:" : "Reflector:"), block(content)]),
      ),
      diagnosis && [line("Its diagnosis:"), block(diagnosis)],
      failure && line(badge("failed", "bad"), ` ${failure}`),
      child &&
      [
        line(
          `It wrote candidate ${child.id}, of ${counted(child.words, "word")} (the parent has ${
            wordCount(parent.prompt)
          }):`,
        ),
        diffView(parent.prompt, child.prompt),
      ],
      copies.map(({ example, text }) =>
        line(badge("copied", "bad"), ` “${text}” is from training example ${example}.`)
      ),
    ];
  };
  return {
    text: title,
    html: card(
      title,
      opening,
      batch && [topic("Batch.", `In training, it scores ${scoreText(batch)}.`), everyOutcome(batch, data.train)],
      step.reflections.map(reflected),
      step.trials.length > 0 && gate(step),
      calibrations.map((scores) => [
        step.kind !== "seed" && topic("Calibration.", `Candidate ${scores.candidate} scores ${scoreText(scores)}.`),
        everyOutcome(scores, data.calibration),
      ]),
    ),
  };
}

function gate({ trials, accepted }: Step): Content {
  const result = (candidate: number, passed: boolean) =>
    !passed
      ? badge("no better", "bad")
      : accepted.includes(candidate)
      ? badge("accepted", "good")
      : badge("better, but outdone", "plain");
  const rows = trials.map((
    { candidate, examples, parent, child, passed },
  ) => [candidate, examples.join(", "), percent(parent), percent(child), result(candidate, passed)]);
  return [
    topic("Gate.", "A child must beat its parent on its own group of examples."),
    table(["candidate", "group", "parent", "child", "result"], rows),
  ];
}

/** Where a candidate stands, in a sentence. */
export function standing({ id, score, n, unscored, words }: Standing): string {
  const name = id === 0 ? "The seed prompt" : `Candidate ${id}`;
  const scored = `scores ${percent(score)} on ${counted(n, "calibration example")}${
    unscored > 0 ? ` (${unscored} more unscored)` : ""
  }`;
  return `${name} has ${counted(words, "word")}, and ${score === null ? "has not been calibrated" : scored}.`;
}
