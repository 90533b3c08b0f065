import { from } from "arquero";
import { CellOutput, displayAs, inKernel, interruptSignal } from "../output/kernel.ts";
import { type Bar, progressBar, Terminal } from "../output/terminal.ts";
import type { Watch } from "../run/events.ts";
import type { RunRecord } from "../run/record.ts";
import type { Shown } from "../run/screen.ts";
import type { StudyScreen } from "../study/record.ts";
import { card, type Content, line, type View } from "../text/html.ts";
import { ablationView } from "./ablation.ts";
import { candidateView, estimateView, runChart, runView } from "./run.ts";
import { stepSummary, stepView } from "./step.ts";
import { completion, studyView } from "./study.ts";
import { scoresView } from "./tables.ts";
import { barView } from "./transfer.ts";
import { noticeLines, verdictView } from "./verdict.ts";
import "./notebook.ts";
import { diagnosisView } from "./diagnosis.ts";
import { agreementView, comparisonView } from "./comparison.ts";

/** Joins a run to a notebook. Outside one, only its notices are shown, and a study's progress. */
export const screen: StudyScreen = {
  runsOnAfterFailure: inKernel(),
  keepsReplies: inKernel(),
  present: (value, subject) => displayAs(value, () => viewOf(subject)),
  presentStudy: (study) => void displayAs(study, studyView),
  tabulate(result) {
    const { kind: _, prompts: __, rows, ...summary } = result;
    return displayAs(Object.assign(from(rows), { summary }), () => ablationView(result));
  },
  watch(run) {
    if (inKernel()) return live((latest) => [run && runChart(run), line(latest)]);
    return {
      hear: (event) => event.kind === "notice" && new Terminal().say(event.message),
      close: () => Promise.resolve(),
    };
  },
  follow(study, estimate) {
    const { html, text } = estimateView(estimate);
    const terminal = new Terminal();
    if (inKernel()) return live(() => [html, line(completion(study))]);
    terminal.say(text);
    return {
      hear(event) {
        if (event.kind === "notice") terminal.say(event.message);
        if (event.kind === "progress") {
          terminal.bar(progressBar({ ...event, label: `${completion(study)}. ${event.label}` }));
        }
      },
      close: () => Promise.resolve(terminal.clear()),
    };
  },
};

function viewOf(subject: Shown<RunRecord>): View {
  switch (subject.kind) {
    case "run":
      return runView(subject.run);
    case "step":
      return stepView(subject.step, subject.run);
    case "candidate":
      return candidateView(subject.candidate, subject.run);
    case "verdict":
      return verdictView(subject.verdict);
    case "diagnosis":
      return diagnosisView(subject.diagnosis);
    case "comparison":
      return comparisonView(subject.comparison);
    case "agreement":
      return agreementView(subject.agreement);
    case "estimate":
      return estimateView(subject.estimate);
    case "scores":
      return scoresView(subject.scores, subject.examples);
  }
}

/** A bar under a heading that follows the steps. At the end only the notices stay, as the result shows the rest. */
function live(heading: (latest: string) => Content): Watch {
  const output = new CellOutput();
  const notices = new Set<string>();
  let drawn: Content;
  let latest = "";
  let bar: Bar | undefined;
  return {
    signal: interruptSignal(),
    hear(event) {
      if (event.kind === "notice") notices.add(event.message);
      if (event.kind === "progress") bar = progressBar(event);
      if (event.kind === "step") [drawn, latest] = [undefined, stepSummary(event.step)];
      output.update(() => ({
        text: latest,
        html: card("", drawn ??= heading(latest), noticeLines(notices), bar && barView(bar)),
      }));
    },
    close: () =>
      notices.size === 0
        ? output.clear()
        : output.update(() => ({ text: [...notices].join("\n"), html: card("", noticeLines(notices)) })),
  };
}
