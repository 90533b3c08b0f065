import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { mean } from "simple-statistics";
import { ROOT } from "../support/cli.ts";
import { tableRows } from "../support/markdown-table.ts";
import { ENTRANTS } from "./entrants/all.ts";
import { readCells } from "./results.ts";

const cells = readCells(`${ROOT}/outputs/recorded/arena`);

/** The first table of a page, with its header and without bold marks. */
function firstTable(page: string): string[][] {
  const [table] = readFileSync(`${ROOT}/${page}`, "utf8").match(/(^\|.*\n)+/m)!;
  return tableRows(table.replaceAll("**", ""));
}

function score(task: string, entrant: string, digits: number): string {
  const cell = cells.find((one) => one.task === task.toLowerCase() && one.entrant === entrant);
  return cell ? (100 * mean(cell.scores)).toFixed(digits) : "not run";
}

Deno.test("the README's scores are the recorded ones, for every task that the default has finished", () => {
  const [header, ...lines] = firstTable("README.md"), tasks = header.slice(2);
  const entrants = ["seed", "pasted", "gepa", "joint", "turns", "miprov2", "joint-turns"];
  assert.deepEqual(
    lines.map((line) => line.slice(2)),
    entrants.map((entrant) => tasks.map((task) => score(task, entrant, 0))),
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
    Object.fromEntries(ENTRANTS.map(({ name }) => [name, tasks.map((task) => score(task, name, 1))])),
  );
});
