import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { distinct, rowsOf } from "../../analysis/rows.ts";
import { type Caption, checkCaption } from "../../charts/caption.ts";
import {
  CENTRED,
  COLORS,
  correlationSuffix,
  domainWithZero,
  type Figure,
  figure,
  HALO,
  keysFor,
  type LegendKey,
  type Panel,
  textWidth,
  widest,
} from "../../charts/figure.ts";
import { intervalPanels, type IntervalRow } from "../../charts/intervals.ts";
import { points } from "../../text/numbers.ts";
import { datasetName } from "./paper.ts";
import { agreement, type Contrast } from "./tables.ts";

/** Which contrasts a chart draws. */
export interface Choice extends Caption {
  contrasts?: readonly string[];
}

/** The rows of some contrasts, in their order. */
function chosen<Row extends Contrast>(
  table: ColumnTable,
  contrasts: readonly string[] | undefined,
  ...more: (keyof Row & string)[]
): Row[] {
  const rows = rowsOf<Row>(table, "contrast", "mode", "model", "dataset", "gain", ...more);
  const known = distinct(rows, "contrast");
  const unknown = contrasts?.find((name) => !known.includes(name));
  if (unknown) throw new RangeError(`The table has no contrast "${unknown}": it has ${known.join(", ")}`);
  return (contrasts ?? known).flatMap((name) => rows.filter(({ contrast }) => contrast === name))
    .map((row) => ({ ...row, dataset: datasetName(row.dataset) }));
}

/** The rows of each panel, by its title. */
function facets(rows: readonly Contrast[], byContrast = true): [string, Contrast[]][] {
  return [...Map.groupBy(rows, ({ contrast, mode }) => byContrast ? `${contrast}, ${mode}` : mode)];
}

function dots(
  rows: readonly Contrast[],
  legend: readonly LegendKey[],
  by: "dataset" | "model",
  x: string,
  y: string,
): Plot.Markish {
  return legend.map(({ label, color, symbol, hollow }) =>
    Plot.dot(rows.filter((row) => row[by] === label), {
      x,
      y,
      r: 3.5,
      symbol,
      stroke: color,
      strokeWidth: 1,
      fill: hollow ? "none" : color,
      fillOpacity: 0.6,
    })
  );
}

function namedDots(rows: readonly Contrast[], named: readonly string[]): Plot.Markish {
  const place = { x: "baseline", y: "score" };
  const own = rows.filter(({ model }) => named.includes(model));
  return [
    Plot.dot(rows, { ...place, r: 4, fill: "#777", fillOpacity: 0.5 }),
    Plot.dot(own, { ...place, r: 5, fill: COLORS[0] }),
    Plot.text(own, { ...place, ...HALO, text: "model", dy: -13, fontWeight: "bold" }),
  ];
}

const SQUARE = { width: 390, height: 380, marginLeft: 56, marginRight: 16, marginTop: 8, marginBottom: 44 };

/**
 * Each model and dataset as a point against the line of no change: the paper's Figures 2 and 4. With `named`, those
 * models' points are labelled, and the others are grey.
 */
export function identityChart(
  table: ColumnTable,
  options: Choice & { named?: readonly string[] } = {},
): Figure {
  checkCaption("identityChart()", options, ["contrasts", "named"]);
  const { contrasts = ["rewrite vs original"], named, source, title = "Accuracy under two conditions" } = options;
  const rows = chosen(table, contrasts, "baseline", "score");
  const by = distinct(rows, "dataset").length > 1 ? "dataset" : "model";
  const unknown = named?.find((name) => !rows.some(({ model }) => model === name));
  if (unknown) throw new RangeError(`The table has no model "${unknown}"`);
  const legend = named ? [] : keysFor(distinct(rows, by));
  const top = Math.min(100, 10 * Math.ceil(Math.max(...rows.flatMap((row) => [row.baseline, row.score])) / 10 + 0.1));
  const axis = { ...CENTRED, domain: [0, top], grid: true, ticks: 5, inset: 6 };
  const groups = facets(rows);
  const panels = groups.map(([title, own]): Panel => {
    const [first, second] = own[0].contrast.split(" vs ");
    return {
      ...SQUARE,
      ...groups.length === 1 && { width: 560, height: 520 },
      title,
      x: { ...axis, label: `${second} (%)` },
      y: { ...axis, label: `${first} (%)` },
      marks: [
        Plot.line([[0, 0], [top, top]], { strokeDasharray: "6 4", strokeWidth: 1 }),
        named ? namedDots(own, named) : dots(own, legend, by, "baseline", "score"),
      ],
    };
  });
  const note = "A point is one model on one dataset. Above the line, the first condition won.";
  return figure(panels, { title, source, note, legend, columns: 2 });
}

/** The outline of some values' Gaussian density, by Scott's bandwidth, from their least to their most. Its peak is 1. */
function outline(values: readonly number[]): [number, number][] {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (values.length < 3 || most - least < 1e-9) return [];
  const bandwidth = sampleStandardDeviation([...values]) * values.length ** -0.2;
  const places = Array.from({ length: 41 }, (_, i) => least + (most - least) * i / 40);
  const heights = places.map((x) => mean(values.map((value) => Math.exp(-(((x - value) / bandwidth) ** 2) / 2))));
  return places.map((x, i) => [x, heights[i] / Math.max(...heights)]);
}

/** Each condition's scores once, under its own name, with the baselines first. The last contrast to have one gives it. */
function asConditions(rows: readonly Contrast[]): Contrast[] {
  const side = (i: number, column: "baseline" | "score") =>
    rows.map((row) => ({ ...row, contrast: row.contrast.split(" vs ")[i], score: row[column] }));
  const keyOf = ({ contrast, rewriter, mode, model, dataset }: Contrast) =>
    JSON.stringify([contrast, rewriter, mode, model, dataset]);
  return [...new Map([...side(1, "baseline"), ...side(0, "score")].map((row) => [keyOf(row), row])).values()];
}

/** The spread of the differences, or of the scores, for each dataset, model or contrast: the paper's violins. */
export function violinChart(
  table: ColumnTable,
  options: Choice & { by?: "dataset" | "model" | "contrast"; column?: "gain" | "score" } = {},
): Figure {
  checkCaption("violinChart()", options, ["contrasts", "by", "column"]);
  const {
    contrasts = ["rewrite vs original+afc"],
    by = "dataset",
    column = "gain",
    source,
    title = `Spread by ${by}`,
  } = options;
  const given = chosen(table, contrasts, by, column);
  const rows = by === "contrast" && column === "score" ? asConditions(given) : given;
  const names = distinct(rows, by);
  const groups = facets(rows, by !== "contrast");
  const domain = domainWithZero(rows.map((row) => row[column]));
  const labels = 12 + widest(names);
  const write = (value: number) => column === "gain" ? points(value / 100) : value.toFixed(1);
  const panels = groups.map(([title, own], place): Panel => {
    const marginLeft = place % 2 === 0 ? labels : 8;
    const room = Math.max(groups.length > 1 ? 300 : 460, textWidth(title, 14));
    const marks = names.map((name, y) => {
      const values = own.filter((row) => row[by] === name).map((row) => row[column]);
      return values.length === 0 ? [] : [
        Plot.areaY(outline(values), {
          x: "0",
          y1: (at) => y - 0.42 * at[1],
          y2: (at) => y + 0.42 * at[1],
          fill: "#bcd7ea",
          stroke: COLORS[0],
          strokeWidth: 0.8,
        }),
        Plot.dot(values, { x: (value) => value, y, r: 1.8, fill: "#444" }),
        Plot.ruleX([mean(values)], { x: (value) => value, y1: y - 0.4, y2: y + 0.4, strokeWidth: 2 }),
        Plot.text([y], { y, text: () => write(mean(values)), frameAnchor: "right", dx: 44 }),
      ];
    });
    return {
      title,
      width: marginLeft + room + 56,
      height: 28 * names.length + 50,
      marginLeft,
      marginRight: 56,
      marginTop: 4,
      marginBottom: 42,
      x: {
        ...CENTRED,
        domain,
        grid: true,
        ticks: 6,
        label: column === "gain"
          ? "Difference (points)"
          : by === "contrast"
          ? "Score (%)"
          : "The first condition's score (%)",
      },
      y: {
        domain: [names.length - 0.5, -0.5],
        ticks: [...names.keys()],
        tickFormat: (i: number) => place % 2 === 0 ? names[i] : "",
        tickSize: 0,
        label: null,
      },
      marks: [Plot.ruleX([0], { strokeDasharray: "3 3" }), marks],
    };
  });
  const note = "A dot is one model on one dataset. The bar and the number are the mean. An outline needs three dots.";
  return figure(panels, { title, source, note, columns: 2 });
}

/** The rewrite's gain against its change in alignment with the context: the paper's Figure 8. */
export function alignmentChart(table: ColumnTable, options: Caption = {}): Figure {
  checkCaption("alignmentChart()", options);
  const { source, title = "Gain against alignment" } = options;
  const rows = chosen(table, ["rewrite vs original"], "alignment").filter(({ alignment }) => alignment !== null);
  if (rows.length === 0) throw new RangeError("The table has no alignment: give the experiment an 'embedder'");
  const legend = keysFor(distinct(rows, "dataset"));
  const groups = facets(rows, false);
  const x = {
    ...CENTRED,
    ticks: 6,
    domain: domainWithZero(rows.map(({ gain }) => gain)),
    label: "Rewrite less original (points)",
  };
  const y = {
    ...CENTRED,
    ticks: 6,
    domain: domainWithZero(rows.map(({ alignment }) => alignment), 0.01),
    label: "Change in cosine similarity to the context",
  };
  const panels = groups.map(([mode, own]): Panel => {
    const { bothRose, r } = agreement(own);
    return {
      ...SQUARE,
      marginLeft: 64,
      x,
      y,
      ...groups.length === 1 && { width: 620, height: 440 },
      title: `${mode}: both rose in ${bothRose} of ${own.length}${correlationSuffix(r)}`,
      marks: [
        Plot.rect([0], { x1: 0, y1: 0, x2: x.domain[1], y2: y.domain[1], fill: "#f2f2f2" }),
        Plot.ruleX([0]),
        Plot.ruleY([0]),
        dots(own, legend, "dataset", "gain", "alignment"),
      ],
    };
  });
  const note = "A point is one model on one dataset. A full shaded quadrant is not a correlation, so r is given too.";
  return figure(panels, { title, source, note, legend });
}

/** Each contrast with its paired 95% interval, in a panel for each model and mode. */
export function contrastChart(
  table: ColumnTable,
  options: Choice = {},
): Figure {
  checkCaption("contrastChart()", options, ["contrasts"]);
  const { contrasts, source, title = "Differences, with paired 95% intervals" } = options;
  const rows = chosen<Contrast & IntervalRow>(table, contrasts, "low", "high", "holm")
    .map((row) => ({ ...row, name: `${row.contrast}, ${row.dataset}`, panel: `${row.model}, ${row.mode}` }))
    .toSorted((a, b) => a.panel.localeCompare(b.panel, "en"));
  const note = "Each interval is for one comparison alone, and is missing if the answers vary too little. " +
    "Holm's adjustment allows for all the comparisons of the experiment.";
  return intervalPanels(rows, "Difference (points)", {
    title,
    source,
    note,
    columns: Math.min(2, distinct(rows, "panel").length),
  });
}
