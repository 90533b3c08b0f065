import type { Transfer } from "../models/download.ts";
import { CellOutput, displayAs, inKernel, interruptSignal } from "../output/kernel.ts";
import { type Bar, progressBar, Terminal, transferBar } from "../output/terminal.ts";
import { findingsView, findingView } from "../papers/answer-free/views.ts";
import type { Screen, Subject, Watch } from "../run/screen.ts";
import { badge, card, type Content, type Html, html, line, type View } from "../text/html.ts";
import { ablationView } from "./ablation.ts";
import { candidateView, estimateView, runChart, runView, verdictView } from "./run.ts";
import { stepSummary, stepView } from "./step.ts";
import { completion, studyView } from "./study.ts";
import { scoresView } from "./tables.ts";

/** Joins a run to a notebook. Outside one, only its notices are shown, and a study's progress. */
export const screen: Screen = {
  present: (value, subject) => displayAs(value, () => viewOf(subject)),
  watch(run) {
    if (inKernel()) return live((latest) => [run && runChart(run), line(latest)]);
    return {
      hear: (event) => event.kind === "notice" && new Terminal().say(event.message),
      close: () => Promise.resolve(),
    };
  },
  follow(study, estimate) {
    const { html, text } = estimateView(estimate), terminal = new Terminal();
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

function viewOf(subject: Subject): View {
  switch (subject.kind) {
    case "run":
      return runView(subject.run);
    case "study":
      return studyView(subject.study);
    case "step":
      return stepView(subject.step, subject.run);
    case "candidate":
      return candidateView(subject.candidate, subject.run);
    case "findings":
      return findingsView(subject.findings);
    case "finding":
      return findingView(subject.finding);
    case "ablation":
      return ablationView(subject.result);
    case "verdict":
      return verdictView(subject.verdict);
    case "estimate":
      return estimateView(subject.estimate);
    case "scores":
      return scoresView(subject.scores, subject.examples);
  }
}

/** A bar under a heading that follows the steps. At the end only the notices stay, as the result shows the rest. */
function live(heading: (latest: string) => Content): Watch {
  const output = new CellOutput(), notices = new Set<string>();
  let drawn: Content, latest = "", bar: Bar | undefined;
  const noticed = () => [...notices].map((notice) => line(badge("note", "plain"), ` ${notice}`));
  return {
    signal: interruptSignal(),
    hear(event) {
      if (event.kind === "notice") notices.add(event.message);
      if (event.kind === "progress") bar = progressBar(event);
      if (event.kind === "step") [drawn, latest] = [undefined, stepSummary(event.step)];
      output.update(() => ({
        text: latest,
        html: card("", drawn ??= heading(latest), noticed(), bar && barView(bar)),
      }));
    },
    close: () =>
      notices.size === 0
        ? output.clear()
        : output.update(() => ({ text: [...notices].join("\n"), html: card("", noticed()) })),
  };
}

function barView({ label, share, detail }: Bar): Html {
  return line(html`<progress value="${share}" max="1"></progress>`, ` ${label}: ${detail}`);
}

/** Shows a download's progress, in a notebook or a terminal. */
export function transferProgress(): (transfer: Transfer) => void {
  const terminal = new Terminal();
  let output: CellOutput | undefined;
  return (transfer) => {
    const bar = transferBar(transfer);
    if (!inKernel()) return terminal.bar(bar);
    output ??= new CellOutput();
    if (bar.share < 1) output.update(() => ({ text: bar.label, html: barView(bar) }));
    else output.clear();
  };
}
