import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { rowsOf } from "../../analysis/rows.ts";
import { type Caption, checkCaption } from "../../charts/caption.ts";
import { type Figure, figure, type Panel } from "../../charts/figure.ts";
import { byIteration, type Series } from "../../charts/iterations.ts";
import type { ConvergenceRow } from "./convergence.ts";

/**
 * The four panels of the GTBP paper's Figure 4, from `convergenceTable(run)`. Where the metric is not a distance
 * between distributions, the first two show the batch's score and the number of claims.
 */
export function convergenceChart(iterates: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("convergenceChart()", caption);
  const { source, title = "GTBP by iteration" } = caption;
  const rows = rowsOf<ConvergenceRow>(iterates, "iteration", "score", "distance", "words", "mostEdits", "budget");
  const series = (column: keyof ConvergenceRow, scale = 1): Series =>
    rows.map((row) => [row.iteration, row[column] === null ? null : scale * row[column]]);
  const whole = (column: keyof ConvergenceRow) => ({
    tickFormat: "d",
    ticks: Math.min(5, Math.max(1, ...rows.map((row) => row[column] ?? 0))),
  });
  const share = { domain: [0, 100] };
  const allowed = Plot.line(series("budget"), { curve: "step", stroke: "#555", strokeDasharray: "5 3" });
  const first: Record<string, Panel> = rows.some(({ distance }) => distance !== null)
    ? {
      "(a) Wasserstein distance on the batch": byIteration(series("distance")),
      "(b) Rank match on the batch (%)": byIteration(series("rankMatch", 100), share),
    }
    : {
      "(a) Score on the batch (%)": byIteration(series("score", 100), share),
      "(b) Claims in all prompts": byIteration(series("claims"), whole("claims")),
    };
  const panels = {
    ...first,
    "(c) Words in all prompts": byIteration(series("words")),
    "(d) Most claims edited in one prompt": byIteration(series("mostEdits"), whole("budget"), allowed),
  };
  return figure(Object.entries(panels).map(([title, panel]) => ({ ...panel, title })), {
    title,
    source,
    columns: 2,
    note: "Each batch is a fresh draw, scored before the update. The dashed line in (d) is the edit budget.",
  });
}
