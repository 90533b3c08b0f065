import { intervalChart } from "../charts/progress.ts";
import { targetText } from "../examples/example.ts";
import type { Agreement } from "../run/agreement.ts";
import type { ChangedRow, SideBySide, SideResult } from "../run/compare/finding.ts";
import { badge, card, fold, line, table, type View } from "../text/html.ts";
import { counted, percent } from "../text/numbers.ts";
import { cash } from "./run.ts";
import { scoreBadge } from "./tables.ts";
import { noticeLines } from "./verdict.ts";
import { shortened } from "../text/cut.ts";

/** The most changed rows in a text, and in a page. */
const IN_TEXT = 10;
const IN_PAGE = 200;

const SIDES = ["side", "model", "score", "1,000 inputs cost", "tokens an input"];

function sideRow(
  { name, models, score, dollarsPerThousand: dollars, tokensPerThousand: tokens }: SideResult,
): string[] {
  const each = tokens === null ? "–" : Math.round(tokens / 1000).toLocaleString("en");
  return [name, models.join(", "), percent(score), dollars === null ? "–" : cash(dollars), each];
}

function tallyOf({ changed }: SideBySide): string {
  const lower = changed.filter(({ a, b }) => b.score < a.score).length;
  return `${counted(changed.length, "example")} changed: ${lower} for the worse, and ${
    changed.length - lower
  } for the better.`;
}

const short = (text: string) => shortened(text.replace(/\s+/g, " "), 80);
const scored = ({ output, score }: ChangedRow["a"]) => `${JSON.stringify(short(output))} (${Number(score.toFixed(2))})`;

/** Two sides: the finding, what each costs, and the rows that changed. */
export function comparisonView(result: SideBySide): View {
  const { finding, sentence, notices, a, b, gain, low, high, changed } = result;
  const sides = [SIDES, sideRow(a), sideRow(b)];
  const widths = SIDES.map((_, i) => Math.max(...sides.map((row) => row[i].length)));
  const rows = changed.slice(0, IN_PAGE).map((row) => {
    return [
      row.id,
      row.input,
      targetText(row.target),
      scoreBadge(row.a.score),
      row.a.output,
      scoreBadge(row.b.score),
      row.b.output,
    ];
  });
  const tint = finding === "worse" ? "bad" : finding === "better" || finding === "no worse" ? "good" : "plain";
  return {
    text: [
      sentence,
      ...notices.map((notice) => `Note: ${notice}`),
      ...sides.map((row) => `  ${row.map((cell, i) => cell.padEnd(widths[i])).join("  ")}`.trimEnd()),
      tallyOf(result),
      ...changed.slice(0, IN_TEXT).map((row) =>
        `  ${row.id}: ${JSON.stringify(short(row.input))}: ${scored(row.a)} to ${scored(row.b)}`
      ),
      ...changed.length > IN_TEXT ? [`  and ${changed.length - IN_TEXT} more`] : [],
    ].join("\n"),
    html: card(
      ["Comparison ", badge(finding, tint)],
      line(sentence),
      noticeLines(notices),
      low !== null && intervalChart(gain!, low, high!, "Change"),
      table(SIDES, sides.slice(1)),
      rows.length > 0
        ? fold(tallyOf(result), table(["id", "input", "target", a.name, "", b.name, ""], rows))
        : line(tallyOf(result)),
    ),
  };
}

/** The same in a few lines of Markdown, for a pull request. */
export function comparisonMarkdown(result: SideBySide): string {
  const { finding, sentence, notices, a, b, changed } = result;
  const grid = (head: string[], rows: string[][]) =>
    [head.map(prose), head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
  const rows = changed.slice(0, IN_TEXT).map((row) =>
    [row.id, short(row.input), short(targetText(row.target)), scored(row.a), scored(row.b)].map(code)
  );
  return [
    `### Reflectory: ${finding}`,
    prose(sentence),
    ...notices.map((notice) => `Note: ${code(notice)}`),
    grid(SIDES, [a, b].map((side) => sideRow(side).map((cell, i) => i < 2 ? code(cell) : prose(cell)))),
    tallyOf(result),
    ...rows.length > 0 ? [grid(["id", "input", "target", a.name, b.name], rows)] : [],
  ].join("\n\n") + "\n";
}

function prose(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>|~$&@#!]/g, "\\$&");
}

/** Only in a code span does a host make no link, mention or emoji of a text. */
function code(text: string): string {
  const plain = text.replace(/\s+/g, " ").replace(/\\(?=\\*\|)/g, "\\\\").replaceAll("|", "\\|");
  const fence = "`".repeat(1 + Math.max(0, ...(plain.match(/`+/g) ?? []).map(({ length }) => length)));
  return plain.trim() ? `${fence} ${plain} ${fence}` : "";
}

/** A judge's agreement with known grades. */
export function agreementView({ sentence, disagreements }: Agreement): View {
  const rows = disagreements.slice(0, IN_PAGE).map(({ id, input, output, known, given, feedback }) => {
    return [id, input, output, scoreBadge(known), scoreBadge(given), feedback];
  });
  const head = ["id", "input", "reply", "known", "judge", "its reason"];
  return {
    text: sentence,
    html: card("The judge", line(sentence), rows.length > 0 && fold("Where it differs", table(head, rows))),
  };
}
