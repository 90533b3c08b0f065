import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import type { LengthRow } from "../analysis/across.ts";
import { distinct, rowsOf } from "../analysis/rows.ts";
import { type Caption, checkCaption } from "./caption.ts";
import { CENTRED, type Figure, figure, keysFor, type Panel, scoreDomain } from "./figure.ts";

/** Each candidate's calibration score against its length, a panel for each task, from `lengthTable()`. */
export function lengthChart(lengths: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("lengthChart()", caption);
  const { source, title = "Length against score" } = caption;
  const rows = rowsOf<LengthRow>(lengths, "run", "task", "optimizer", "words", "calibration", "best")
    .filter(({ calibration }) => calibration !== null)
    .map((row) => ({ ...row, score: 100 * row.calibration!, series: row.task === null ? row.run : row.optimizer }));
  if (rows.length === 0) throw new RangeError("No prompt in the table has a calibration score.");
  const legend = keysFor(distinct(rows, "series"));
  const tasks = distinct(rows, "task");
  const at = { x: "words", y: "score" };
  const panels = tasks.map((task): Panel => {
    const own = rows.filter((row) => row.task === task);
    return {
      title: task ?? undefined,
      width: tasks.length > 1 ? 400 : 620,
      height: 300,
      marginLeft: 56,
      marginRight: 20,
      marginBottom: 44,
      marginTop: 12,
      x: {
        ...CENTRED,
        label: "Words",
        domain: [0, Math.max(5, ...distinct(own, "words"))],
        nice: true,
        insetRight: 12,
        ticks: 5,
      },
      y: {
        ...CENTRED,
        label: "Calibration score (%)",
        domain: scoreDomain(distinct(own, "score")),
        nice: true,
        grid: true,
        inset: 12,
      },
      marks: legend.map(({ label, color, symbol, hollow }) => {
        const series = own.filter((row) => row.series === label);
        return [
          Plot.dot(series, { ...at, symbol, r: 4, stroke: color, fill: hollow ? "none" : color, fillOpacity: 0.7 }),
          Plot.dot(series.filter(({ best }) => best), { ...at, r: 10, stroke: color, strokeWidth: 1 }),
        ];
      }),
    };
  });
  const sizes = distinct(rows, "n");
  const note = "A mark for each calibrated prompt. A ring is a run's best, which was chosen on this score." +
    (sizes.length > 1 ? ` Scores are on ${Math.min(...sizes)} to ${Math.max(...sizes)} examples.` : "");
  return figure(panels, { title, source, note, legend, columns: 2 });
}
