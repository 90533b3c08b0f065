import * as Plot from "@observablehq/plot";
import { distinct } from "../analysis/rows.ts";
import {
  CENTRED,
  COLORS,
  domainWithZero,
  dotStyle,
  type Figure,
  figure,
  type FigureOptions,
  type LegendKey,
  type Panel,
  widest,
} from "./figure.ts";

/** A difference with its interval, on a line of a panel. */
export interface IntervalRow extends Record<"gain" | "low" | "high" | "holm", number | null> {
  name: string;
  panel: string;
  /** The mark, if it is not that of a test by Holm. */
  key?: LegendKey;
}

const HOLDS: LegendKey = { label: "Holds after Holm's adjustment", color: COLORS[0], symbol: "circle" };
const FAILS: LegendKey = { ...HOLDS, label: "Does not", hollow: true };

/** Differences and their intervals against zero, in panels that share their lines and their scale. */
export function intervalPanels(given: readonly IntervalRow[], label: string, frame: FigureOptions): Figure {
  const rows = given.map((row) => ({ ...row, key: row.key ?? ((row.holm ?? 1) < 0.05 ? HOLDS : FAILS) }));
  const names = distinct(rows, "name");
  const titles = distinct(rows, "panel");
  const columns = frame.columns ?? Math.min(3, titles.length);
  const domain = domainWithZero(rows.flatMap(({ gain, low, high }) => [gain, low, high]));
  const legend = [...new Set([HOLDS, FAILS, ...distinct(rows, "key")])];
  const room = Math.max(240, 480 / columns, widest(titles, 14));
  const panels = titles.map((title, i): Panel => {
    const own = rows.filter((row) => row.panel === title);
    const first = i % columns === 0;
    const marginLeft = first ? 12 + widest(names) : 8;
    return {
      title,
      width: marginLeft + room + 16,
      height: 21 * names.length + 50,
      marginLeft,
      marginRight: 16,
      marginTop: 4,
      marginBottom: 42,
      x: { ...CENTRED, domain, label, ticks: 6 },
      y: { domain: names, label: null, tickSize: 0, grid: true, tickFormat: (name: string) => first ? name : "" },
      marks: [
        Plot.ruleX([0], { strokeDasharray: "3 3" }),
        Plot.ruleY(own, { y: "name", x1: "low", x2: "high", stroke: COLORS[0], strokeWidth: 2 }),
        legend.map((key) =>
          Plot.dot(own.filter((row) => row.key === key), { ...dotStyle(key), x: "gain", y: "name", r: 4 })
        ),
      ],
    };
  });
  return figure(panels, { ...frame, legend, columns });
}
