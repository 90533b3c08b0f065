import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { rowsOf } from "../../analysis/rows.ts";
import { type Caption, checkCaption } from "../../charts/caption.ts";
import { CENTRED, dotStyle, type Figure, figure, HALO, type Panel, PIXELS, widest } from "../../charts/figure.ts";
import { stylesOf } from "../../charts/styles.ts";
import type { RankRow } from "./ranks.ts";

type Measure = Exclude<keyof RankRow, "optimizer">;

function ranksIn(table: ColumnTable, measures: readonly Measure[]): RankRow[] {
  const rows = rowsOf<RankRow>(table, "optimizer", ...measures);
  const unranked = measures.find((measure) => rows.some((row) => row[measure] === null));
  if (unranked) throw new RangeError(`Cannot draw "${unranked}": no task has it for every optimizer`);
  return rows;
}

/** The end of an axis. A few rows of a larger table keep their ranks in that. */
function worstOf(rows: readonly RankRow[], measures: readonly Measure[]): number {
  return Math.ceil(Math.max(2, rows.length, ...rows.flatMap((row) => measures.map((measure) => row[measure]! - 1e-9))));
}

const AXES = [
  { measure: "gainRank", name: "Test gain", dy: -22 },
  { measure: "gapRank", name: "Calibration gap", dy: 26 },
  { measure: "parentRank", name: "Reflection effectiveness", dy: 26 },
] as const;

/**
 * The reflector paper's Figure 1, from a `rankTable()`: three mean ranks, with the best outermost. The axes run from
 * 9 to 2.5, as there, unless the ranks need others.
 */
export function radarChart(ranks: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("radarChart()", caption);
  const { source, title = "Strategy profiles" } = caption;
  const rows = ranksIn(ranks, AXES.map(({ measure }) => measure));
  const styleOf = stylesOf(rows.map(({ optimizer }) => optimizer));
  const lowest = Math.min(...rows.flatMap((row) => AXES.map(({ measure }) => row[measure]!)));
  const worst = worstOf(rows, AXES.map(({ measure }) => measure));
  const best = worst >= 9 && lowest >= 2.5 ? 2.5 : 1;
  const width = 680;
  const radius = 290;
  const top = 46;
  const hub = 16;
  const at = (axis: number, rank: number): [number, number] => {
    const reach = hub + (radius - hub) * (worst - rank) / (worst - best);
    const angle = 2 * Math.PI * axis / 3;
    return [width / 2 + reach * Math.sin(angle), top + radius - reach * Math.cos(angle)];
  };
  const ring = (rank: number) => AXES.map((_, axis) => at(axis, rank));
  const every = Math.ceil(worst / 10);
  const ticks = [...new Set([best, ...Array.from({ length: worst }, (_, i) => worst - i)])]
    .filter((rank) => rank === best || (rank > best + 0.4 * every && (worst - rank) % every === 0));
  const corners = (row: RankRow) => AXES.map(({ measure }, axis) => at(axis, row[measure]!));
  const closed = { curve: "linear-closed" } as const;
  const marks = [
    ticks.map((rank) =>
      Plot.line(ring(rank), { ...closed, stroke: rank === best ? "#999" : "#e2e2e2", strokeWidth: 1 })
    ),
    // The scale stands beside the plot, where no line crosses it, and points at each ring's top corner.
    ticks.map((rank) => {
      const [x, y] = at(0, rank);
      const margin = width / 2 - 0.66 * radius;
      return [
        Plot.line([[margin, y], [x, y]], { stroke: "#ccc", strokeWidth: 1, strokeDasharray: "1 3" }),
        Plot.text([[margin - 6, y]], { text: () => `rank ${rank}`, textAnchor: "end", fill: "#555" }),
      ];
    }),
    AXES.map(({ name, dy }, axis) => [
      Plot.line([at(axis, worst), at(axis, best)], { stroke: "#999", strokeWidth: 1 }),
      Plot.text([at(axis, best)], { text: () => name, dy, fontSize: 13, fontWeight: "bold" }),
    ]),
    rows.map((row) => {
      const { color, dash } = styleOf(row.optimizer);
      return Plot.line(corners(row), { ...closed, stroke: color, strokeWidth: 1.8, strokeDasharray: dash });
    }),
    rows.map((row) => Plot.dot(corners(row), { ...dotStyle(styleOf(row.optimizer)), r: 4.5 })),
  ];
  return figure({ width, height: top + 1.5 * radius + 48, margin: 0, x: PIXELS, y: PIXELS, marks }, {
    title,
    source,
    note:
      `Mean rank within tasks. Every axis runs from ${worst} at the centre to ${best} at the rim, so outer is better.`,
    legend: rows.map(({ optimizer }) => styleOf(optimizer)),
  });
}

const PANELS = [
  ["scoreRank", "Accuracy"],
  ["gapRank", "Calibration gap"],
  ["parentRank", "Reflection quality"],
] as const;

/** The reflector paper's Figure 2, from a `rankTable()`: three panels of mean ranks, each from best to worst. */
export function rankChart(ranks: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("rankChart()", caption);
  const { source, title = "Mean ranks" } = caption;
  const rows = ranksIn(ranks, PANELS.map(([measure]) => measure));
  const styleOf = stylesOf(rows.map(({ optimizer }) => optimizer));
  const marginLeft = 12 + widest(rows.map(({ optimizer }) => styleOf(optimizer).label));
  const worst = worstOf(rows, PANELS.map(([measure]) => measure));
  const panels = PANELS.map(([measure, title]): Panel => {
    const sorted = rows.toSorted((a, b) => Number((a[measure]! - b[measure]!).toFixed(9)));
    const place = { x: measure, y: "optimizer" };
    return {
      title,
      width: marginLeft + 205,
      height: 24 * rows.length + 50,
      marginLeft,
      marginRight: 34,
      marginTop: 4,
      marginBottom: 42,
      x: {
        domain: [1, worst],
        label: "Mean rank (1 is best)",
        ...CENTRED,
        ticks: Math.min(8, worst - 1),
        tickFormat: "d",
        insetLeft: 8,
      },
      y: {
        domain: sorted.map(({ optimizer }) => optimizer),
        label: null,
        tickSize: 0,
        tickFormat: (name: string) => styleOf(name).label,
      },
      marks: sorted.map((row) => {
        const { color, symbol } = styleOf(row.optimizer);
        return [
          Plot.ruleY([row], { y: "optimizer", x1: 1, x2: measure, stroke: color, strokeWidth: 2 }),
          Plot.dot([row], { ...place, symbol, r: 5, fill: color }),
          Plot.text([row], { ...place, ...HALO, text: () => row[measure]!.toFixed(1), dx: 10, textAnchor: "start" }),
        ];
      }),
    };
  });
  const families = Map.groupBy(rows.map(({ optimizer }) => styleOf(optimizer)), ({ family }) => family);
  const legend = [...families].flatMap(([label, [{ color, symbol }]]) => label ? [{ label, color, symbol }] : []);
  return figure(panels, {
    title,
    source,
    note: "Ranked within each task, with ties shared, and then averaged.",
    legend,
  });
}
