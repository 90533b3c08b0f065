import { type Html, html } from "../../text/html.ts";
import { percent } from "../../text/numbers.ts";
import type { PackedCandidate, PackedRun } from "./data.ts";
import { kindOf, marks, PALETTE, stroke, xy } from "./marks.ts";
import { scoredOf } from "./wording.ts";

/** In pixels: a row's height, and the room for its label. */
export const GRID = { row: 18, label: 186 };

/** The calibrated candidates, and the calibration examples from the easiest to the hardest. */
export interface ExampleGrid {
  rows: PackedCandidate[];
  columns: number[];
}

export function gridOf({ candidates, evaluations, columns }: PackedRun): ExampleGrid {
  const rows = candidates.filter(({ calibration }) => calibration !== undefined);
  const tallies = Array.from({ length: columns }, (_, example) => ({ example, sum: 0, n: 0 }));
  for (const { examples, scores } of rows.map(({ calibration }) => evaluations[calibration!])) {
    examples.forEach((example, row) => {
      tallies[example].sum += scores[row] ?? 0;
      tallies[example].n += Number(scores[row] !== null);
    });
  }
  tallies.sort((a, b) => b.sum / (b.n || 1) - a.sum / (a.n || 1));
  return { rows, columns: tallies.map(({ example }) => example) };
}

export function cellWidth({ columns }: ExampleGrid, width: number): number {
  return Math.min(48, (width - GRID.label - 2) / columns.length);
}

/** A cell's colour: blue for right, orange for wrong, paler for part marks, and grey for unscored. */
export function shade(score: number | null): string {
  if (score === null) return `${PALETTE.grey}70`;
  if (score === 0) return PALETTE.orange;
  if (score === 1) return `${PALETTE.blue}b0`;
  const byQuarter = [`${PALETTE.orange}a8`, `${PALETTE.orange}58`, `${PALETTE.blue}40`, `${PALETTE.blue}70`];
  return byQuarter[Math.ceil(4 * score) - 1];
}

/** Some rows of the grid, with a path for each colour. An example that was not asked leaves its cell blank. */
export function gridChart(
  run: PackedRun,
  grid: ExampleGrid,
  width: number,
  { selected, column }: { selected: number; column?: number },
): Html {
  const cell = cellWidth(grid, width);
  const gap = cell >= 4 ? 1 : 0;
  const box = (column: number, row: number, margin: number = 0) => {
    const corner = { x: GRID.label + column * cell - margin, y: row * GRID.row + 2 - margin };
    const across = (cell - gap + 2 * margin).toFixed(2);
    return `M${xy(corner)}h${across}v${GRID.row - 4 + 2 * margin}h-${across}z`;
  };
  const columns = new Map(grid.columns.map((example, i) => [example, i]));
  const paths = new Map<string, string>();
  grid.rows.forEach(({ calibration }, row) => {
    const { examples, scores } = run.evaluations[calibration!];
    scores.map(shade).forEach((color, i) =>
      paths.set(color, (paths.get(color) ?? "") + box(columns.get(examples[i])!, row))
    );
  });
  const at = grid.rows.findIndex(({ id }) => id === selected);
  // deno-fmt-ignore
  const layers = [
    at >= 0 && html`<rect y="${at * GRID.row}" width="${width}" height="${GRID.row}" opacity="0.13"/>`,
    grid.rows.map((candidate, row) => rowLabel(run, candidate, row * GRID.row, row === at)),
    [...paths].map(([color, path]) => html`<path class="cells" d="${path}" fill="${color}"/>`),
    at >= 0 && column !== undefined && stroke(box(column, at, 1), "currentColor", 2),
  ];
  return html`${layers}`;
}

function rowLabel(run: PackedRun, candidate: PackedCandidate, y: number, bold: boolean): Html {
  const { id, state, score } = candidate;
  const text = (x: number, anchor: string, text: string | number) =>
    html`<text x="${x}" y="${y + 13}" text-anchor="${anchor}">${text}</text>`;
  const parts = [
    marks(kindOf(run, candidate), [{ x: 10, y: y + GRID.row / 2 }], 4),
    text(20, "start", id === 0 ? "seed" : id),
    text(96, "end", state === "dropped" ? state : percent(score)),
    text(100, "start", `on ${scoredOf(run, candidate)}`),
    state === "front" && text(150, "start", "front"),
  ];
  return html`<g class="row" font-size="12" font-weight="${bold ? "bold" : "normal"}">${parts}</g>`;
}
