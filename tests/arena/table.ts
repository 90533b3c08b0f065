import { mean, sum } from "simple-statistics";
import { digest } from "../../lib/text/digest.ts";
import { counted } from "../../lib/text/numbers.ts";
import type { Cell } from "./cell.ts";
import { difference } from "./difference.ts";
import type { Entrant } from "./entrant.ts";

/** An entrant, and its cell for each task where it has one. */
interface Row extends Pick<Entrant, "name" | "league"> {
  cells: (Cell | undefined)[];
}

/** The scores, their differences and the costs, as Markdown tables. */
export function tables(
  cells: readonly Cell[],
  tasks: readonly string[],
  entrants: readonly Pick<Entrant, "name" | "league">[],
): string {
  checkComparable(cells);
  const rows = entrants.toSorted((a, b) => a.league.localeCompare(b.league)).map(({ name, league }) => ({
    name,
    league,
    cells: tasks.map((task) => cells.find((cell) => cell.task === task && cell.entrant === name)),
  }));
  return [
    "Test score, out of 100:",
    grid(rows, tasks, ({ scores }) => 100 * mean(scores), 1),
    "Differences of means, over the tasks that both entrants have finished:",
    differences(rows),
    "Tokens of a test call, with its reply:",
    grid(rows, tasks, ({ spent: { test } }) => (test.inputTokens + test.outputTokens) / test.calls, 0),
    "Calls spent on the search:",
    grid(rows, tasks, ({ spent: { search } }) => search.task.calls + search.reflector.calls, 0),
    ...changes(rows),
  ].join("\n\n");
}

/** One measure of every cell. A mean is shown only when it is over every task, so that its column can be compared. */
function grid(rows: Row[], tasks: readonly string[], measure: (cell: Cell) => number, digits: number): string {
  const lines = rows.map(({ name, league, cells }) => {
    const values = cells.map((cell) => cell && measure(cell));
    const overall = values.every((value) => value !== undefined) ? mean(values).toFixed(digits) : "";
    return [league, name, ...values.map((value) => value?.toFixed(digits) ?? "not run"), overall];
  });
  return markdown(["League", "Entrant", ...tasks, "Mean"], lines);
}

/** Each entrant against the seed, and against those before it in its league. */
function differences(rows: Row[]): string {
  const lines = rows.flatMap((first, i) =>
    rows.slice(0, i)
      .filter((second) => second.league === first.league || second.name === "seed")
      .map((second) => comparison(first, second))
      .filter((line) => line !== undefined)
  );
  return markdown(
    ["Entrant", "Against", "Tasks", "Difference", "95% interval", "Clearly higher", "Clearly lower"],
    lines,
  );
}

function comparison(first: Row, second: Row): string[] | undefined {
  const pairs = first.cells.flatMap((cell, i) => cell && second.cells[i] ? [[cell, second.cells[i]] as const] : []);
  if (pairs.length === 0) return undefined;
  const { gain, low, high } = difference(pairs);
  const byTask = pairs.map((pair) => difference([pair]));
  return [
    first.name,
    second.name,
    `${pairs.length}`,
    points(gain),
    `${points(low)} to ${points(high)}`,
    `${byTask.filter(({ low }) => low > 0).length}`,
    `${byTask.filter(({ high }) => high < 0).length}`,
  ];
}

/** How each kind of change fared, over the searches that kept count. */
function changes(rows: Row[]): string[] {
  const records = rows.flatMap(({ cells }) => cells.map((cell) => cell?.changes)).filter((one) => one !== undefined);
  const kinds = Map.groupBy(records.flatMap((record) => Object.entries(record)), ([kind]) => kind);
  const lines = [...kinds].map(([kind, counts]) => {
    const total = (field: "tries" | "wins") => `${sum(counts.map(([, count]) => count[field]))}`;
    return [kind, total("tries"), total("wins")];
  });
  if (lines.length === 0) return [];
  return [
    `The default's changes, in ${counted(records.length, "cell")}:`,
    markdown(["Kind", "Tried", "Beat the best prompt"], lines),
  ];
}

/** Refuses cells that did not meet on equal terms. */
function checkComparable(cells: readonly Cell[]): void {
  for (const cell of cells) {
    const sameTask = cells.find(({ task }) => task === cell.task)!;
    const others = { model: cells[0], terms: cells[0], draw: cells[0], seedPrompt: sameTask, ids: sameTask };
    for (const [field, other] of Object.entries(others) as [keyof typeof others, Cell][]) {
      if (digest(cell[field]) === digest(other[field])) continue;
      const [first, second] = [other, cell].map(({ task, entrant }) => `${task}/${entrant}`);
      throw new Error(`Cannot compare ${first} with ${second}, as they differ in '${field}'. Delete the stale one.`);
    }
  }
}

function points(share: number): string {
  return `${share < 0 ? "" : "+"}${(100 * share).toFixed(1)}`;
}

function markdown(header: string[], lines: string[][]): string {
  const widths = header.map((title, i) => Math.max(title.length, ...lines.map((line) => line[i].length)));
  const rule = widths.map((width) => "-".repeat(width));
  const padded = [header, rule, ...lines].map((line) => line.map((text, i) => text.padEnd(widths[i])));
  return padded.map((line) => `| ${line.join(" | ")} |`).join("\n");
}
