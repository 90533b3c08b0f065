import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { mean } from "simple-statistics";
import { ROOT } from "../support/cli.ts";
import { tableRows } from "../support/markdown-table.ts";
import { difference } from "./difference.ts";
import { ENTRANTS } from "./entrants/all.ts";
import { readCells } from "./results.ts";
import { HELD_OUT, TUNING } from "./terms.ts";

const cells = readCells(`${ROOT}/outputs/recorded/arena`);

/** The first table of a page, with its header and without bold marks. */
function firstTable(page: string): string[][] {
  const [table] = readFileSync(`${ROOT}/${page}`, "utf8").match(/(^\|.*\n)+/m)!;
  return tableRows(table.replaceAll("**", ""));
}

const EITHER_GEPA = ["gepa", "gepa-unfenced"];

/** The highest-scoring cell that one of these entrants has on a task. */
function best(task: string, entrants: string[]) {
  return cells
    .filter((cell) => cell.task === task.toLowerCase() && entrants.includes(cell.entrant))
    .sort((a, b) => mean(b.scores) - mean(a.scores)).at(0);
}

function score(task: string, entrants: string[], digits: number): string {
  const cell = best(task, entrants);
  return cell ? (100 * mean(cell.scores)).toFixed(digits) : "not run";
}

Deno.test("the README's scores are the recorded ones, for every task that the default has finished", () => {
  const [header, ...lines] = firstTable("README.md"), tasks = header.slice(2);
  const rows = [["seed"], ["pasted"], EITHER_GEPA, ["joint"], ["turns"], ["miprov2"], ["joint-turns"]];
  assert.deepEqual(
    lines.map((line) => line.slice(2)),
    rows.map((entrants) => tasks.map((task) => score(task, entrants, 0))),
  );
  assert.deepEqual(
    new Set(tasks.map((task) => task.toLowerCase())),
    new Set(cells.filter(({ entrant }) => entrant === "joint").map(({ task }) => task)),
  );
});

Deno.test("the manual gives the score of every recorded cell", () => {
  const [header, ...lines] = firstTable("docs/measurements/arena.md"), tasks = header.slice(2, -1);
  assert.deepEqual(new Set(tasks), new Set(cells.map(({ task }) => task)));
  assert.deepEqual(
    Object.fromEntries(lines.map(([, entrant, ...scores]) => [entrant, scores.slice(0, -1)])),
    Object.fromEntries(ENTRANTS.map(({ name }) => [name, tasks.map((task) => score(task, [name], 1))])),
  );
});

Deno.test("the manual's leads over the better gepa on each task are the recorded ones", () => {
  const manual = readFileSync(`${ROOT}/docs/measurements/arena.md`, "utf8");
  for (const tasks of [[...TUNING, ...HELD_OUT], HELD_OUT]) {
    const lead = difference(tasks.map((task) => [best(task, ["joint"])!, best(task, EITHER_GEPA)!] as const));
    const [gain, low, high] = [lead.gain, lead.low, lead.high].map((share) => (100 * share).toFixed(1));
    const figure = `${gain} points (${low} to ${high})`;
    assert.ok(manual.includes(figure), `The manual lacks "${figure}".`);
  }
});
