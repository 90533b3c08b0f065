import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import type { CurvePoint } from "../analysis/curve.ts";
import { rowsOf } from "../analysis/rows.ts";
import { type Caption, checkCaption } from "./caption.ts";
import { CENTRED, COLORS, DASHES, type Figure, figure, scoreDomain, SYMBOLS } from "./figure.ts";

/** A run's calibration and test scores by iteration, from its `curveTable()`. */
export function curveChart(curve: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("curveChart()", caption);
  const { source, title = "Each candidate's calibration and test score" } = caption;
  const rows = rowsOf<CurvePoint>(curve, "iteration", "calibration", "test", "best");
  const last = Math.max(1, ...rows.map(({ iteration }) => iteration));
  const best = rows.filter(({ best }) => best);
  const series = (["calibration", "test"] as const).map((y, i) => {
    return { y, label: i ? "Test" : "Calibration", color: COLORS[i], dash: DASHES[i], symbol: SYMBOLS[i] };
  });
  const panel = {
    width: 620,
    height: 300,
    marginLeft: 50,
    marginBottom: 44,
    marginTop: 24,
    x: { ...CENTRED, label: "Iteration", domain: [0, last], inset: 24, ticks: Math.min(last, 10), tickFormat: "d" },
    y: {
      ...CENTRED,
      label: "Score (%)",
      nice: true,
      grid: true,
      inset: 8,
      domain: scoreDomain(rows.flatMap(({ calibration, test }) => [calibration, test ?? calibration])),
    },
    marks: [
      Plot.ruleX(best, { x: "iteration", strokeOpacity: 0.3 }),
      Plot.text(best, { x: "iteration", text: () => "chosen", frameAnchor: "top", dy: -15 }),
      series.map(({ y, color, dash, symbol }) => {
        const known = rows.filter((row) => row[y] !== null);
        const at = { x: "iteration", y, stroke: color };
        return [
          Plot.line(known, { ...at, strokeWidth: 1.8, strokeDasharray: dash }),
          Plot.dot(known, { ...at, symbol, r: 4, fill: color }),
        ];
      }),
    ],
  };
  const note = "The prompt was chosen by calibration alone; the test scores were taken afterwards.";
  return figure(panel, { title, source, note, legend: series });
}
