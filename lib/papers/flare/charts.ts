import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { distinct, rowsOf } from "../../analysis/rows.ts";
import { type Caption, checkCaption } from "../../charts/caption.ts";
import {
  CENTRED,
  COLORS,
  DASHES,
  type Figure,
  figure,
  type Panel,
  scoreDomain,
  SYMBOLS,
  widest,
} from "../../charts/figure.ts";
import { type DeltaRow, deltaRows, type SweepPoint } from "./tables.ts";

const GREY = "#555555";

/** The FLARE paper's Figure 1: the test score by the size of the validation set, in a panel for each model. */
export function sweepChart(sweep: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("sweepChart()", caption);
  const { source, title = "Test score by validation size" } = caption;
  const rows = rowsOf<SweepPoint>(sweep, "llm", "validation_size", "method", "micro_f1_mean", "micro_f1_sd");
  const methods = distinct(rows, "method").sort((a, b) =>
    +(a === "Baseline") - +(b === "Baseline") || a.localeCompare(b)
  );
  const legend = methods.map((label, i) => ({
    label,
    color: label === "Baseline" ? GREY : COLORS[i % COLORS.length],
    dash: DASHES[i % DASHES.length],
    symbol: SYMBOLS[i % SYMBOLS.length],
  }));
  const edge = (side: number) => (row: SweepPoint) => row.micro_f1_mean + side * (row.micro_f1_sd ?? 0);
  const domain = scoreDomain([...rows.map(edge(-1)), ...rows.map(edge(1))]);
  const models = distinct(rows, "llm");
  const panels = models.map((llm): Panel => ({
    title: llm,
    width: models.length > 1 ? 430 : 620,
    height: 330,
    marginLeft: 50,
    marginBottom: 44,
    x: {
      ...CENTRED,
      label: "Validation examples (log scale)",
      type: "log",
      inset: 14,
      ticks: distinct(rows, "validation_size"),
      tickFormat: "d",
    },
    y: { ...CENTRED, label: "Test score (%)", domain, nice: true, grid: true },
    marks: [0, 1].flatMap((layer) =>
      legend.flatMap(({ label, color, dash, symbol }) => {
        const own = rows.filter((row) => row.llm === llm && row.method === label);
        const at = { x: "validation_size", y: "micro_f1_mean", sort: "validation_size", stroke: color };
        if (layer === 0) {
          return Plot.areaY(own, { x: at.x, sort: at.x, y1: edge(-1), y2: edge(1), fill: color, fillOpacity: 0.14 });
        }
        return [
          Plot.line(own, { ...at, strokeWidth: 1.8, strokeDasharray: dash }),
          Plot.dot(own, { ...at, symbol, r: 4, fill: color }),
        ];
      })
    ),
  }));
  const note = "Lines are means over seeds, and bands reach one SD each way.";
  return figure(panels, { title, source, note, legend });
}

/** Each optimizer's test score before and after, from a table in the columns of `deltaTable()`. */
export function deltaChart(deltas: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("deltaChart()", caption);
  const { source, title = "Test score before and after" } = caption;
  const rows = deltaRows(deltas);
  const after = (side: number) => (row: DeltaRow) => row.optimized_mean + side * (row.optimized_sd ?? 0);
  const domain = scoreDomain(rows.flatMap((row) => [row.unoptimized_mean, after(-1)(row), after(1)(row)]));
  const groups = [...Map.groupBy(rows, ({ dataset, llm }) => `${dataset}, ${llm}`)];
  const marginLeft = 16 + widest(distinct(rows, "optimizer"));
  const change = ({ optimized_mean, unoptimized_mean }: DeltaRow) => optimized_mean - unoptimized_mean;
  const panels = groups.map(([name, own]): Panel => ({
    title: name,
    width: marginLeft + (groups.length > 1 ? 340 : 500),
    height: 50 + 26 * own.length,
    marginLeft,
    marginRight: 56,
    marginTop: 6,
    marginBottom: 44,
    x: { ...CENTRED, label: "Test score (%)", domain, nice: true, ticks: 6, grid: true },
    y: { label: null, domain: distinct(own, "optimizer"), tickSize: 0 },
    marks: [
      Plot.ruleY(own, {
        y: "optimizer",
        x1: after(-1),
        x2: after(1),
        stroke: COLORS[0],
        strokeWidth: 9,
        strokeOpacity: 0.3,
      }),
      Plot.ruleY(own, { y: "optimizer", x1: "unoptimized_mean", x2: "optimized_mean", stroke: GREY }),
      Plot.dot(own, { y: "optimizer", x: "unoptimized_mean", r: 5, stroke: GREY, fill: "#fff" }),
      Plot.dot(own, { y: "optimizer", x: "optimized_mean", r: 4, symbol: "square", fill: COLORS[0] }),
      Plot.text(own, {
        y: "optimizer",
        frameAnchor: "right",
        dx: 44,
        text: (row: DeltaRow) => `${change(row) < -0.05 ? "−" : "+"}${Math.abs(change(row)).toFixed(1)}`,
      }),
    ],
  }));
  return figure(panels, {
    title,
    source,
    columns: 2,
    note: "Marks are means over seeds, and bars reach one SD each way.",
    legend: [
      { label: "Seed prompt", color: GREY, symbol: "circle", hollow: true },
      { label: "Optimized", color: COLORS[0], symbol: "square" },
    ],
  });
}
