import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { correlation, gridOf } from "../analysis/comparisons.ts";
import type { ResultRow } from "../analysis/results.ts";
import { distinct, rowsOf } from "../analysis/rows.ts";
import { counted, points } from "../text/numbers.ts";
import { type Caption, checkCaption } from "./caption.ts";
import {
  CENTRED,
  correlationSuffix,
  domainWithZero,
  type Figure,
  figure,
  keysFor,
  type LegendKey,
  widest,
} from "./figure.ts";
import { intervalPanels } from "./intervals.ts";
import { stylesOf } from "./styles.ts";

/** Each run's calibration gain against its test gain, from a table of results. */
export function transferChart(results: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("transferChart()", caption);
  const { source, title = "Calibration gain against test gain" } = caption;
  const rows = rowsOf<ResultRow>(results, "task", "calibrationGain", "gain", "changed")
    .filter(({ calibrationGain, gain }) => calibrationGain !== null && gain !== null);
  const domain = domainWithZero(rows.flatMap(({ calibrationGain, gain }) => [calibrationGain, gain]));
  const r = correlation(results);
  const legend = keysFor(distinct(rows, "task")).map((key) => ({ ...key, hollow: false }));
  const axis = { ...CENTRED, domain, grid: true, ticks: 8 };
  return figure({
    width: 560,
    height: 520,
    marginLeft: 54,
    marginBottom: 44,
    marginTop: 8,
    marginRight: 38,
    x: { ...axis, label: "Calibration gain (points)" },
    y: { ...axis, label: "Test gain (points)" },
    marks: [
      Plot.ruleX([0], { stroke: "#999" }),
      Plot.ruleY([0], { stroke: "#999" }),
      Plot.line(domain.map((end) => [end, end]), { strokeDasharray: "6 4", strokeWidth: 1 }),
      legend.map(({ label, color, symbol }) =>
        [true, false].map((changed) =>
          Plot.dot(rows.filter((row) => row.task === label && row.changed === changed), {
            x: "calibrationGain",
            y: "gain",
            r: 4.5,
            symbol,
            stroke: color,
            fill: changed ? color : "#fff",
            fillOpacity: 0.7,
          })
        )
      ),
    ],
  }, {
    title,
    source,
    legend,
    note: `${counted(rows.length, "run")}${correlationSuffix(r)}. Below the dashed line, ` +
      "calibration promised more than the test gave. Hollow marks kept the seed prompt. Equal runs share a mark.",
  });
}

const MEASURES: Record<string, string> = {
  gain: "Test gain (points)",
  calibrationGain: "Calibration gain (points)",
  gap: "Calibration gap (points)",
  score: "Test score (%)",
};

/** A column of the results, by default the test gain, for each optimizer and task. Seeds are averaged. */
export function heatmapChart(results: ColumnTable, options: Caption & { column?: string } = {}): Figure {
  checkCaption("heatmapChart()", options, ["column"]);
  const { column = "gain", source, title } = options;
  const { optimizers, tasks, at } = gridOf(results, column);
  const styleOf = stylesOf(optimizers);
  const changes = gridOf(results, ({ changed }) => Number(changed ?? true));
  const cells = optimizers
    .flatMap((optimizer) => tasks.map((task) => ({ optimizer, task, value: at(optimizer, task)! })))
    .filter(({ value }) => value !== null);
  const most = Math.max(1e-9, ...cells.map(({ value }) => Math.abs(value)));
  const signed = /gain$|^gap$/i.test(column);
  const marginLeft = 12 + widest(optimizers.map((name) => styleOf(name).label));
  const step = Math.max(420 / tasks.length, 64, widest(tasks) + 12);
  const place = { x: "task", y: "optimizer" };
  return figure({
    width: marginLeft + step * tasks.length + 12,
    height: 30 * optimizers.length + 36,
    marginLeft,
    marginTop: 28,
    marginRight: 12,
    marginBottom: 8,
    padding: 0.04,
    x: { domain: tasks, axis: "top", label: null, tickSize: 0, tickFormat: String },
    y: { domain: optimizers, label: null, tickSize: 0, tickFormat: (name: string) => styleOf(name).label },
    color: { type: "linear", domain: [-most, 0, most], range: ["#e08214", "#f7f7f7", "#08519c"] },
    marks: [
      Plot.cell(cells, { ...place, fill: "value" }),
      [true, false].map((dark) =>
        Plot.text(cells.filter(({ value }) => value > 0.6 * most === dark), {
          ...place,
          fill: dark ? "#fff" : "currentColor",
          text: ({ optimizer, task, value }: typeof cells[number]) =>
            (signed ? points(value / 100) : value.toFixed(1)) + (changes.at(optimizer, task) === 0 ? " †" : ""),
        })
      ),
    ],
  }, { title: title ?? MEASURES[column] ?? column, source, note: "† The seed prompt was kept." });
}

const KEPT: LegendKey = { label: "Seed prompt kept", color: "#555555", symbol: "diamond" };

/** Each run's test gain with its interval, in a panel for each task. */
export function gainChart(results: ColumnTable, caption: Caption = {}): Figure {
  checkCaption("gainChart()", caption);
  const { source, title = "Test gains, with their intervals" } = caption;
  type Row = ResultRow & { seed?: number };
  const all = rowsOf<Row>(results, "optimizer", "task", "gain", "low", "high", "holm", "changed");
  const styleOf = stylesOf(distinct(all, "optimizer"));
  const seeds = distinct(all, "seed").length > 1;
  const rows = all.map((row) => ({
    ...row,
    name: styleOf(row.optimizer).label + (seeds ? `, seed ${row.seed}` : ""),
    panel: row.task,
    key: row.changed ? undefined : KEPT,
  }));
  const note =
    "An interval is at 95%, or wider if a study's runs share a test set. Holm's adjustment allows for all the runs.";
  return intervalPanels(rows, "Test gain (points)", { title, source, note });
}
