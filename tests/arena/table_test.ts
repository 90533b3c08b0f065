import assert from "node:assert/strict";
import { tableRows } from "../support/markdown-table.ts";
import { replying } from "../support/scripted.ts";
import { type Cell, runCell } from "./cell.ts";
import { difference } from "./difference.ts";
import { pasted, seed, turns } from "./entrants/baselines.ts";
import { joint } from "./entrants/joint.ts";
import { tables } from "./table.ts";
import { TOY, toyVenue } from "./toy.ts";

const base = await runCell(toyVenue(replying("team0")), "toy", TOY, seed);

/** A cell of 100 rows, which are right from `from` to before `to`. */
function cell(task: string, entrant: string, from: number, to: number): Cell {
  return { ...base, task, entrant, scores: Array.from({ length: 100 }, (_, i) => Number(from <= i && i < to)) };
}

/** The lines of the nth table, without its header. */
function linesOf(text: string, n: number): string[][] {
  return tableRows(text.split("\n\n")[2 * n + 1]).slice(1);
}

Deno.test("an interval is paired, and narrows over tasks, as the normal approximation has it", () => {
  // A gain on 20 rows of 100 and a loss on none has a standard error of 0.04. Unpaired, it would be 0.07.
  const pair = [cell("a", "x", 0, 60), cell("a", "y", 0, 40)] as const;
  for (const tasks of [1, 4]) {
    const { gain, low, high } = difference(Array(tasks).fill(pair));
    const margin = 1.96 * 0.04 / Math.sqrt(tasks);
    assert.equal(gain, 0.2);
    assert.ok(Math.abs(low - (0.2 - margin)) < 0.011 && Math.abs(high - (0.2 + margin)) < 0.011, `${low} to ${high}`);
  }
});

Deno.test("a mean needs every task, and a difference is over the tasks that both have", () => {
  const cells = [
    cell("a", "seed", 0, 40),
    cell("b", "seed", 0, 60),
    cell("c", "seed", 0, 50),
    cell("a", "pasted", 0, 70),
    cell("b", "pasted", 0, 45),
    cell("c", "pasted", 20, 73),
    cell("b", "turns", 0, 90),
  ];
  const text = tables(cells, ["a", "b", "c"], [turns, seed, pasted]);
  assert.deepEqual(linesOf(text, 0), [
    ["text", "seed", "40.0", "60.0", "50.0", "50.0"],
    ["text", "pasted", "70.0", "45.0", "53.0", "56.0"],
    ["turns", "turns", "not run", "90.0", "not run", ""],
  ]);
  assert.deepEqual(linesOf(text, 1).map((line) => line.toSpliced(4, 1)), [
    ["pasted", "seed", "3", "+6.0", "1", "1"],
    ["turns", "seed", "1", "+30.0", "1", "0"],
  ]);
  assert.deepEqual(linesOf(text, 2)[0], ["text", "seed", "25", "25", "25", "25"]);
});

Deno.test("the kinds of change are summed over the searches that are shown", () => {
  const cells = [
    { ...cell("a", "joint", 0, 40), changes: { opening: { tries: 2, wins: 1 }, rules: { tries: 3, wins: 0 } } },
    { ...cell("b", "joint", 0, 60), changes: { rules: { tries: 1, wins: 1 } } },
    { ...cell("c", "joint", 0, 60), changes: { rules: { tries: 9, wins: 9 } } },
    cell("a", "seed", 0, 40),
  ];
  const text = tables(cells, ["a", "b"], [seed, joint]);
  assert.match(text, /changes, in 2 cells:/);
  assert.deepEqual(linesOf(text, 4), [["opening", "2", "1"], ["rules", "4", "1"]]);
  assert.doesNotMatch(tables(cells, ["a"], [seed]), /changes/);
});

Deno.test("cells that met on other terms, rows or seeds are not compared", () => {
  const changes: Partial<Cell>[] = [
    { terms: { ...base.terms, calls: 1 } },
    { ids: { ...base.ids, test: base.ids.test.toReversed() } },
    { seedPrompt: "Another." },
    { draw: "development" },
  ];
  for (const change of changes) {
    const cells = [cell("a", "seed", 0, 40), { ...cell("a", "pasted", 0, 70), ...change }];
    assert.throws(() => tables(cells, ["a"], [seed, pasted]), RegExp(`differ in '${Object.keys(change)}'`));
  }
});
