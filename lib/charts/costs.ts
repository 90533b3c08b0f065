import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { type CostRow, meanCost } from "../analysis/costs.ts";
import { distinct, rowsOf } from "../analysis/rows.ts";
import { type Caption, checkCaption } from "./caption.ts";
import { COLORS, type Figure, figure, type Panel, widest } from "./figure.ts";

const compact = (n: number) => n.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });

/** Each optimizer's test score beside its cost in tokens, a row of panels for each task, from `costTable(study)`. */
export function costChart(costs: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("costChart()", caption);
  const { source, title = "Scores, and what they cost" } = caption;
  const rows = rowsOf<CostRow>(costs, "optimizer", "task", "score", "trainingTokens", "inferenceTokens");
  const labels = 12 + widest(distinct(rows, "optimizer"));
  const panels = distinct(rows, "task").flatMap((task) => {
    const own = rows.filter((row) => row.task === task);
    const optimizers = distinct(own, "optimizer");
    const heading = `${task}: ${own[0].lowerIsBetter ? "distance ↓" : "score ↑"}`;
    return ([
      ["score", heading, (n: number) => n.toFixed(4)],
      ["trainingTokens", "Tokens to train", compact],
      ["inferenceTokens", "Tokens for one answer", compact],
    ] as const).map(([column, title, write], i): Panel => {
      const bars = optimizers.map((optimizer) => ({ optimizer, value: meanCost(own, optimizer, task, column) }));
      const marginLeft = i === 0 ? labels : 16;
      const room = i === 0 ? Math.max(220, widest(distinct(rows, "task"), 14) + 70) : 170;
      const bar = { x: ({ value }: typeof bars[number]) => value ?? 0, y: "optimizer" };
      return {
        title,
        width: marginLeft + room + 52,
        height: 24 * optimizers.length + 14,
        marginLeft,
        marginRight: 52,
        marginTop: 4,
        marginBottom: 10,
        x: { axis: null, domain: [0, Math.max(1e-9, ...bars.map(bar.x))] },
        y: {
          domain: optimizers,
          label: null,
          tickSize: 0,
          padding: 0.25,
          tickFormat: (name: string) => i === 0 ? name : "",
        },
        marks: [
          Plot.barX(bars, { ...bar, fill: i === 0 ? COLORS[0] : "#aaa" }),
          Plot.ruleX([0]),
          Plot.text(bars, {
            ...bar,
            text: ({ value }) => value === null ? "not given" : write(value),
            dx: 5,
            textAnchor: "start",
          }),
        ],
      };
    });
  });
  const note =
    "Tokens are input and output together. Each panel has its own scale, from zero, and its arrow points to better.";
  return figure(panels, { title, source, note, columns: 3 });
}
