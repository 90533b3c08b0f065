import { extname } from "node:path";
import * as Plot from "@observablehq/plot";
import { sum } from "simple-statistics";
import { displayAs, inKernel } from "../output/kernel.ts";
import { replaceFile } from "../store/files.ts";
import { picture } from "../text/html.ts";
import type { Caption } from "./caption.ts";
import { FONTS, toPanel, xmlText } from "./svg.ts";

/** A chart that stands alone. A cell that ends in one shows it. */
export interface Figure {
  svg: string;
  /** The picture as a PNG, at twice its size by default. The text is set in the system's fonts. */
  png(scale?: number): Promise<Uint8Array>;
  /** Writes a .svg or a .png file. */
  save(file: string): Promise<void>;
}

/** One plot of a figure. Its `title` is drawn above it. */
export type Panel = Omit<Plot.PlotOptions, "title"> & { width: number; height: number; title?: string };

/** An entry of a legend: a line, a symbol, or both. */
export interface LegendKey {
  label: string;
  color: string;
  /** A dash pattern, or "none" for a solid line. Without it, there is no line. */
  dash?: string;
  symbol?: Plot.SymbolName;
  hollow?: boolean;
}

/** What surrounds the panels. */
export interface FigureOptions extends Caption {
  title: string;
  /** How to read them. */
  note?: string;
  legend?: readonly LegendKey[];
  /** Panels in a row: all of them by default. */
  columns?: number;
}

/** Okabe and Ito's colours, which the colour-blind can tell apart. */
export const COLORS: readonly string[] = ["#0072b2", "#e69f00", "#009e73", "#8e4fa8", "#d55e00", "#56b4e9", "#555555"];

/** Shapes and dashes, for readers with no colour at all. */
export const SYMBOLS: readonly Plot.SymbolName[] = ["circle", "square", "triangle", "diamond", "cross", "star", "wye"];
/** See `SYMBOLS`. */
export const DASHES: readonly string[] = ["none", "7 3", "2 3", "9 3 2 3"];

/** A mark for each name. Up to 14 differ even without colour, and up to 49 with it. */
export function keysFor(names: readonly string[]): LegendKey[] {
  return names.map((label, i) => {
    const round = Math.floor(i / SYMBOLS.length);
    return {
      label,
      color: COLORS[(i + round) % COLORS.length],
      symbol: SYMBOLS[i % SYMBOLS.length],
      hollow: round % 2 === 1,
    };
  });
}

/** An axis with a plain label in its middle. */
export const CENTRED = { labelAnchor: "center", labelArrow: false } as const;

/** An axis whose values are pixels, for a drawing. */
export const PIXELS = { type: "identity", axis: null } as const;

/** The options of a dot that is drawn as its key is. */
export function dotStyle({ color, symbol, hollow }: LegendKey): Plot.DotOptions {
  return { symbol, stroke: color, fill: hollow ? "#fff" : color };
}

/** A domain that holds zero and all these values, with at least some room. */
export function domainWithZero(values: readonly (number | null)[], least: number = 1): [number, number] {
  const known = values.filter((value) => value !== null);
  const low = Math.min(0, ...known);
  const high = Math.max(0, ...known);
  const room = Math.max(least, (high - low) / 20);
  return [low - room, high + room];
}

/** The range of some scores, with a point to spare at each end. */
export function scoreDomain(scores: readonly number[]): [number, number] {
  return [Math.max(0, Math.min(...scores) - 1), Math.min(100, Math.max(...scores) + 1)];
}

/** Pearson's r at the end of a caption, if there is one. */
export function correlationSuffix(r: number | null): string {
  return r === null ? "" : `, r = ${r.toFixed(2).replace("-", "−")}`;
}

/** Keeps a text clear of the lines behind it. */
export const HALO = { fill: "currentColor", stroke: "#fff" } as const;

/** A generous guess at a label's width in pixels, as there is no browser to measure it. */
export function textWidth(text: string, size: number = 12): number {
  return size * sum([...text].map(letterWidth));
}

/** As a share of the font's size. Chinese, Japanese and Korean letters are square. */
function letterWidth(letter: string): number {
  if (/[ilj.,:;()' -]/.test(letter)) return 0.34;
  if (/[a-z\d]/.test(letter)) return 0.58;
  return letter < "\u2e80" ? 0.74 : 1;
}

/** The width of the longest of some labels. */
export function widest(labels: readonly string[], size?: number): number {
  return Math.max(...labels.map((label) => textWidth(label, size)));
}

const EDGE = 12;

/** Panels under one title and legend. */
export function figure(
  given: Panel | readonly Panel[],
  { title, source, note, legend = [], columns }: FigureOptions,
): Figure {
  const panels = [given].flat();
  const rows = [...Map.groupBy(panels, (_, i) => Math.floor(i / (columns ?? Infinity))).values()];
  const width = Math.ceil(Math.max(...rows.map((row) => sum(row.map(({ width }) => width)))));
  const parts: string[] = [];
  let y = 0;
  const write = (text: string, size: number, style: string) => {
    for (const line of wrapped(text.split(" "), (word) => textWidth(`${word} `, size), width)) {
      y += size + 4;
      parts.push(`<text y="${y - 4}" font-size="${size}" ${style}>${xmlText(line.join(" "))}</text>`);
    }
  };
  const place = (panel: Panel, x: number) => parts.push(toPanel({ ...panel, title: undefined }, x, y));
  write(title, 15, 'font-weight="bold"');
  if (source) write(source, 12, 'font-style="italic"');
  if (note) write(note, 12, 'fill="#555"');
  if (legend.length > 0) {
    const panel = legendPanel(legend, width);
    place(panel, 0);
    y += panel.height;
  }
  for (const row of rows) {
    const roomForTitles = row === rows[0] ? 24 : 34;
    y += row.some(({ title }) => title) ? roomForTitles : 4;
    let x = 0;
    for (const panel of row) {
      place(panel, x);
      const middle = x + (panel.width + (panel.marginLeft ?? 0) - (panel.marginRight ?? 0)) / 2;
      const style = 'font-size="13" font-weight="bold" text-anchor="middle"';
      if (panel.title) parts.push(`<text x="${middle}" y="${y - 5}" ${style}>${xmlText(panel.title)}</text>`);
      x += panel.width;
    }
    y += Math.max(...row.map(({ height }) => height));
  }
  const [across, down] = [width, Math.ceil(y)].map((side) => side + 2 * EDGE);
  const description = [title, source, note].filter(Boolean).join(". ");
  const body = parts.join("");
  const svg =
    `<svg xmlns="http://www.w3.org/2000/svg" width="${across}" height="${down}" viewBox="0 0 ${across} ${down}" ` +
    `font-family="${FONTS}" fill="#1b1e23" role="img"><title>${xmlText(description)}</title>` +
    `<rect width="100%" height="100%" fill="#fff"/><g transform="translate(${EDGE} ${EDGE})">${body}</g></svg>\n`;
  return displayAs(standalone(svg), ({ png }) => {
    const view = { html: picture(svg, description), text: description };
    if (!inKernel()) return view;
    // The package that draws a PNG is optional.
    return png(1.5).then((png) => ({ ...view, image: { svg, png, width: across } }), () => view);
  });
}

function standalone(svg: string): Figure {
  async function png(scale = 2): Promise<Uint8Array> {
    const { Resvg } = await import("@resvg/resvg-js");
    return new Resvg(svg, { fitTo: { mode: "zoom", value: scale } }).render().asPng();
  }
  async function save(file: string): Promise<void> {
    const kind = extname(file).toLowerCase();
    if (kind !== ".svg" && kind !== ".png") throw new RangeError(`A figure is saved as .svg or .png: received ${file}`);
    replaceFile(file, kind === ".png" ? await png() : svg);
  }
  return { svg, png, save };
}

/** Items in lines, none wider than `room` unless one item is. */
function wrapped<T>(items: readonly T[], widthOf: (item: T) => number, room: number): T[][] {
  const lines: T[][] = [];
  let left = 0;
  for (const item of items) {
    if (lines.length === 0 || widthOf(item) > left) {
      lines.push([]);
      left = room;
    }
    lines.at(-1)!.push(item);
    left -= widthOf(item);
  }
  return lines;
}

function legendPanel(legend: readonly LegendKey[], width: number): Panel {
  const sample = legend.some(({ dash }) => dash) ? 40 : 14;
  const own = ({ label }: LegendKey) => textWidth(label) + sample + 20;
  const column = Math.max(...legend.map(own));
  const oneLine = sum(legend.map(own)) <= width;
  const widthOf = oneLine ? own : () => column;
  const even = Math.ceil(legend.length / wrapped(legend, widthOf, width).length); // Several lines make even columns.
  const lines = wrapped(legend, () => 1, even);
  const height = 21 * lines.length + 12;
  const marks = lines.flatMap((line, row) =>
    line.flatMap((key, i) => {
      const { label, color, dash, symbol } = key;
      const x = sum(line.slice(0, i).map(widthOf));
      const y = 16 + 21 * row;
      return [
        dash && Plot.line([[x, y], [x + sample, y]], { stroke: color, strokeWidth: 1.8, strokeDasharray: dash }),
        symbol && Plot.dot([[x + sample / 2, y]], { ...dotStyle(key), r: 4.5 }),
        Plot.text([[x + sample + 5, y]], { text: () => label, textAnchor: "start" }),
      ].filter((mark) => typeof mark === "object");
    })
  );
  return { width, height, margin: 0, x: PIXELS, y: PIXELS, marks };
}
