import { FONTS } from "../charts/svg.ts";
import { diffView } from "../output/diff.ts";
import { block, card, type Html, html, line, picture, topic } from "../text/html.ts";
import { curveChart } from "./browser/curve.ts";
import { type PackedRun, textOf } from "./browser/data.ts";
import { GRID, gridChart, gridOf } from "./browser/grid.ts";
import { HEIGHT, legend } from "./browser/marks.ts";
import { treeChart, treeLayout } from "./browser/tree.ts";
import { caveat, nameOf, standingText, summary, tallyText } from "./browser/wording.ts";
import { notesView } from "./browser/notes.ts";

const WIDTH = 840;
const MARGIN = 14;
const ROWS = 12;

/** What shows where no script may run: the explorer's own charts as one picture, and one candidate's changes. */
export function stillView(run: PackedRun): Html {
  const candidate = run.candidates[run.first];
  const { parents, prompts, comparisons } = candidate;
  const changes = (parent: number) =>
    prompts.map((prompt, i) => {
      const before = run.candidates[parent].prompts[i];
      return before !== prompt &&
        [run.nodes.length > 1 && line(`${run.nodes[i]}:`), diffView(textOf(run, before), textOf(run, prompt))];
    });
  return card(
    run.title,
    line(summary(run), " ", caveat(run)),
    notesView(run.notes),
    picture(drawing(run), `The lineage of the candidates, their scores, and their results by example. ${summary(run)}`),
    topic(`${nameOf(candidate.id)}.`, standingText(run, candidate)),
    parents.length === 0 && prompts.map((prompt) => block(textOf(run, prompt))),
    parents.map((parent, i) => [line(tallyText(run, parent, comparisons[i])), changes(parent)]),
    line(html`<i>This is a still picture. To explore the run, trust the notebook or run this cell again.</i>`),
  );
}

function drawing(run: PackedRun): string {
  const half = WIDTH / 2 - 2 * MARGIN;
  const grid = gridOf(run);
  const all = grid.rows.length;
  const highest = new Set(grid.rows.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)).slice(0, ROWS));
  const rows = grid.rows.filter((row) => highest.has(row));
  const top = HEIGHT + 88;
  const height = all > 0 ? top + GRID.row * rows.length + MARGIN : top - 24;
  const at = (x: number, y: number, content: Html) => html`<g transform="translate(${x} ${y})">${content}</g>`;
  const titled = (x: number, y: number, title: string, chart: Html) =>
    at(x, y, html`<text y="-8" font-weight="bold" font-size="13">${title}</text>${chart}`);
  const which = all > ROWS ? `The ${ROWS} highest of ${all.toLocaleString("en")} calibrated candidates` : "Candidates";
  const keys = legend(run).map(({ mark, label }, i, entries) => {
    const x = entries.slice(0, i).reduce((x, { label }) => x + 34 + 5.8 * label.length, MARGIN);
    return at(x, HEIGHT + 36, html`${mark}<text x="22" y="12">${label}</text>`);
  });
  const parts = [
    titled(MARGIN, 28, "Lineage", treeChart(run, treeLayout(run), half, run.first).svg),
    titled(WIDTH / 2 + MARGIN, 28, "Calibration score", curveChart(run, half, run.first).svg),
    keys,
    all > 0 && titled(
      MARGIN,
      top,
      `${which} by example: blue is right, orange wrong, and the hardest are last`,
      gridChart(run, { ...grid, rows }, WIDTH - 2 * MARGIN, { selected: run.first }),
    ),
  ];
  // deno-fmt-ignore
  return html`<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}"
    color="#1b1e23" fill="currentColor" font-family="${FONTS}" font-size="12"><rect width="100%" height="100%"
    fill="#fff"/>${parts}</svg>`.markup;
}
