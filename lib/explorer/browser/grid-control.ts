import { clamp, type PackedRun } from "./data.ts";
import { cellView } from "./examples.ts";
import type { Folds } from "./folds.ts";
import { cellWidth, GRID, gridChart, gridOf } from "./grid.ts";
import { onKeys, pointIn } from "./input.ts";

/**
 * Makes the grid answer the mouse and the keys, and returns the function that shows a candidate in it. Only the rows in sight are drawn:
 * the picture stays in place while an empty box of the full height scrolls behind it.
 */
export function gridControl(
  run: PackedRun,
  root: ShadowRoot,
  folds: Folds,
  select: (id: number) => void,
): (id: number) => void {
  const find = <T extends HTMLElement>(selector: string) => root.querySelector<T>(selector)!;
  const scroller = find(".grid");
  const svg = find(".grid svg");
  const readout = find(".cell");
  const frontOnly = find<HTMLInputElement>(".front-only");
  const whole = gridOf(run);
  const inSight = 10;
  let grid = whole;
  let selected = run.first;
  let column: number | undefined;
  let revealed: string | undefined;
  const top = () => Math.round(scroller.scrollTop / GRID.row);
  const rowOf = (id: number) => grid.rows.findIndex((row) => row.id === id);

  const draw = () => {
    const rows = grid.rows.slice(top(), top() + inSight);
    svg.innerHTML = gridChart(run, { ...grid, rows }, scroller.clientWidth || 800, { selected, column }).markup;
    const range = `Rows ${top() + 1} to ${top() + rows.length} of ${grid.rows.length}: scroll for the rest`;
    find(".range").textContent = grid.rows.length > inSight ? range : "";
  };
  const show = (id: number) => {
    selected = id;
    const row = rowOf(id);
    const height = (rows: number) => `${GRID.row * rows}px`;
    find(".rows").style.height = height(grid.rows.length);
    scroller.style.height = height(Math.min(inSight, grid.rows.length));
    svg.style.height = scroller.style.height;
    // A resize shows the same cell again, and must not undo the reader's scrolling.
    const cell = `${id} ${row} ${column}`;
    if (row >= 0 && cell !== revealed) scroller.scrollTop = GRID.row * clamp(top(), row - inSight + 1, row);
    revealed = cell;
    draw();
    folds.fill(readout, column !== undefined && row >= 0 && cellView(run, folds, grid.rows[row], grid.columns[column]));
  };
  const go = (row: number, to: number | undefined) => {
    column = to === undefined ? to : clamp(to, 0, grid.columns.length - 1);
    select(grid.rows[clamp(row, 0, grid.rows.length - 1)].id);
  };

  scroller.addEventListener("scroll", draw);
  svg.addEventListener("click", (event) => {
    const { x, y } = pointIn(svg, event);
    const to = Math.floor((x - GRID.label) / cellWidth(grid, scroller.clientWidth));
    go(top() + Math.floor(y / GRID.row), to < 0 ? undefined : to);
  });
  onKeys(scroller, (key) => {
    const moves: Record<string, [number, number]> = {
      ArrowUp: [-1, 0],
      ArrowDown: [1, 0],
      PageUp: [-inSight, 0],
      PageDown: [inSight, 0],
      ArrowLeft: [0, -1],
      ArrowRight: [0, 1],
      Home: [0, -Infinity],
      End: [0, Infinity],
    };
    if (!(key in moves)) return false;
    // A candidate with no row lies between two.
    const [down, across] = moves[key];
    const next = grid.rows.filter(({ id }) => id < selected).length;
    go(next + down - Number(down > 0 && rowOf(selected) < 0), across === 0 ? column : (column ?? -1) + across);
    return true;
  });
  frontOnly.addEventListener("change", () => {
    grid = { ...whole, rows: whole.rows.filter(({ state }) => !frontOnly.checked || state === "front") };
    show(selected);
  });
  return show;
}
