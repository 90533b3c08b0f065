import { intervalChart } from "../charts/progress.ts";
import type { Verdict } from "../store/verdict.ts";
import { badge, card, type Content, fold, line, table, type View } from "../text/html.ts";
import { counted, percent, points } from "../text/numbers.ts";

/** A table of more labels than this is folded away. */
const OPEN_LABELS = 12;

/** The verdict, its notices and its figures. */
export function verdictView(verdict: Verdict): View {
  const { sentence, inUse, notices = [], labels = [] } = verdict;
  return {
    text: [
      sentence,
      ...inUse ? [inUse.sentence] : [],
      ...notices.map((notice) => `Note: ${notice}`),
      ...measuresOf(verdict).map(([name, value, meaning]) => `  ${name.padEnd(22)} ${value.padStart(6)}  ${meaning}`),
      ...labels.length > 0 ? ["Recall, from the seed to the best:"] : [],
      ...labels.map(({ label, n, seed, best }) =>
        `  ${label.padEnd(22)} ${percent(seed).padStart(6)} to ${percent(best).padStart(6)}  on ${
          counted(n, "example")
        }`
      ),
    ].join("\n"),
    html: card(
      ["Verdict ", findingBadge(verdict)],
      line(sentence),
      inUse && line(inUse.sentence),
      noticeLines(notices),
      verdictFigures(verdict),
    ),
  };
}

/** The finding in a word or two. */
export function findingBadge({ finding }: Verdict): Content {
  return badge(finding, finding === "gain" ? "good" : finding === "loss" ? "bad" : "plain");
}

/** The interval, the measures behind it, and each label's recall. */
export function verdictFigures(verdict: Verdict): Content {
  const { gain, low, high, method, labels = [] } = verdict;
  const rows = measuresOf(verdict);
  const recalls = labels.map(({ label, n, seed, best }) => [label, `${n}`, percent(seed), percent(best)]);
  const recallTable = table(["label", "examples", "recall of the seed", "recall of the best"], recalls);
  return [
    method && intervalChart(gain!, low!, high!),
    rows.length > 0 && table(["measure", "value", "meaning"], rows),
    labels.length > OPEN_LABELS ? fold("Each label's recall", recallTable) : labels.length > 0 && recallTable,
  ];
}

function measuresOf(verdict: Verdict): string[][] {
  const { finding, majority, labels = [] } = verdict;
  const rows = finding === "unchanged" ? [] : [
    ["Calibration gain", points(verdict.calibrationGain), "what the search saw"],
    ["Calibration gap", points(verdict.calibrationGap), "the calibration gain less the held-out gain"],
    ["Beneficial corrections", percent(verdict.beneficial), "of the seed's wrong answers became right"],
    ["Adverse corrections", percent(verdict.adverse), "of the seed's right answers became wrong"],
  ];
  if (majority !== undefined) {
    rows.push([
      "Majority label",
      percent(majority),
      `the score of always answering ${JSON.stringify(labels[0].label)}`,
    ]);
  }
  return rows;
}

/** Each notice as a paragraph. */
export function noticeLines(notices: Iterable<string>): Content {
  return [...notices].map((notice) => line(badge("note", "plain"), ` ${notice}`));
}
