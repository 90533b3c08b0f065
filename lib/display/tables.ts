import type { ColumnTable } from "arquero";
import { type Example, inputText, SPLITS, type Splits, targetText } from "../examples/example.ts";
import { plain } from "../examples/table.ts";
import { isSuccess } from "../metrics/metric.ts";
import { isScored, type Outcome, outputText, type Scores } from "../program/outcome.ts";
import { badge, card, fold, type Html, line, table, type View } from "../text/html.ts";
import { counted, percent } from "../text/numbers.ts";

/** The first few examples. */
export function examplesView(examples: readonly Example[]): View {
  const text = counted(examples.length, "example");
  const rows = examples.slice(0, 6).map(({ id, input, target }) => [id, inputText(input), targetText(target)]);
  return { text, html: card(text, table(["id", "input", "target"], rows), more(examples.length - rows.length)) };
}

/** The sizes of the splits. */
export function splitsView(data: Splits): View {
  const uses = {
    train: "evidence for the reflector",
    calibration: "choosing the best prompt",
    test: "the verdict, and nothing else",
  };
  return {
    text: SPLITS.map((name) => `${data[name].length} ${name}`).join(", "),
    html: card(
      "Splits",
      table(["part", "examples", "used for"], SPLITS.map((name) => [name, data[name].length, uses[name]])),
    ),
  };
}

/** The first rows of an Arquero table. */
export function tableView(rows: ColumnTable): View {
  const names = rows.columnNames();
  const text = `${counted(rows.numRows(), "row")}: ${names.join(", ")}`;
  const first = rows.objects({ limit: 50 }) as Record<string, unknown>[];
  const writers = names.map((name) => writerFor(first.map((row) => row[name])));
  const shown = first.map((row) => names.map((name, i) => writers[i](row[name])));
  return {
    text,
    html: card(
      "",
      table(names.map(heading), shown),
      shown.length === 0 && line("No rows."),
      more(rows.numRows() - shown.length),
    ),
  };
}

/** A column's name in words, if it is written as code is. */
function heading(name: string): string {
  if (!/^[a-z][a-z\d]*([A-Z_][a-z\d]+)+$/.test(name)) return name;
  return name.replace(/[A-Z_]/g, (mark) => mark === "_" ? " " : ` ${mark.toLowerCase()}`);
}

/** Writes a column's numbers with the decimals that they need, or with about three digits if they need over three. */
function writerFor(column: readonly unknown[]): (value: unknown) => string {
  const needed = (value: unknown) =>
    typeof value === "number" ? value.toFixed(6).replace(/^[^.]*\.?|0+$/g, "").length : 0;
  const largest = Math.max(...column.map((value) => typeof value === "number" ? Math.abs(value) : 0));
  const exact = Math.max(...column.map(needed));
  const decimals = exact <= 3 ? exact : largest >= 10 ? 1 : largest > 1 ? 2 : 3;
  return (value) => {
    if (typeof value === "bigint") return String(value);
    if (value instanceof Date) return Number.isNaN(value.getTime()) ? "–" : String(plain(value));
    if (typeof value !== "number") return targetText(value ?? "–");
    const small = Math.abs(value) > 1e-12 && Math.abs(value) < 5e-4; // Such as a p-value, which is not zero.
    return small ? value.toExponential(0) : value.toFixed(decimals).replace(/^-(?=[0.]+$)/, "");
  };
}

/** A score with its sample size. */
export function scoreText({ score, n, outcomes }: Scores): string {
  return `${percent(score)} on ${counted(n, "example")}${
    outcomes.length > n ? ` (${outcomes.length - n} more unscored)` : ""
  }`;
}

/** A prompt's score, and its outcomes. */
export function scoresView(scores: Scores, examples: readonly Example[]): View {
  return { text: scoreText(scores), html: card(scoreText(scores), everyOutcome(scores, examples)) };
}

/** All the outcomes, folded away, the worst first. */
export function everyOutcome({ outcomes }: Scores, examples: readonly Example[]): Html {
  const rank = (outcome: Outcome) => isScored(outcome) ? outcome.score : -1;
  const shown = outcomes.toSorted((a, b) => rank(a) - rank(b)).slice(0, 50);
  return fold("The replies, worst first", outcomesTable(shown, examples), more(outcomes.length - shown.length));
}

/** Inputs, replies and feedback. */
export function outcomesTable(outcomes: readonly Outcome[], examples: readonly Example[]): Html {
  const rows = outcomes.map((outcome) => {
    const input = inputText(examples.find(({ id }) => id === outcome.example)!.input);
    if (!isScored(outcome)) return [outcome.example, input, "", scoreBadge(null), outcome.reason];
    return [outcome.example, input, outputText(outcome), scoreBadge(outcome.score), outcome.feedback];
  });
  return table(["id", "input", "reply", "score", "feedback"], rows);
}

/** One example's score, marked as right or wrong. Null is unscored. */
export function scoreBadge(score: number | null): Html {
  if (score === null) return badge("unscored", "plain");
  return badge(String(Number(score.toFixed(2))), isSuccess({ score }) ? "good" : "bad");
}

function more(hidden: number): Html | false {
  return hidden > 0 && line(`and ${hidden.toLocaleString("en")} more`);
}
