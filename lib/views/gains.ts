import * as Plot from "@observablehq/plot";
import type { ColumnTable } from "arquero";
import { correlation, gridOf } from "../analysis/comparisons.ts";
import type { Result } from "../analysis/results.ts";
import { distinct, rowsOf } from "../analysis/rows.ts";
import { points } from "../run/verdict.ts";
import { type Caption, COLORS, type Figure, figure, type Key, type Panel, SYMBOLS, textWidth } from "./figure.ts";
import { counted } from "./html.ts";
import { looksOf } from "./looks.ts";

const centred = { labelAnchor: "center", labelArrow: false } as const;

/** A domain that holds zero and all these values, with some room. */
function around(values: readonly (number | null)[]): [number, number] {
  const known = values.filter((value) => value !== null), low = Math.min(0, ...known), high = Math.max(0, ...known);
  const room = Math.max(1, (high - low) / 20);
  return [low - room, high + room];
}

/** Each run's calibration gain against its test gain, from a table of results. */
export function transferChart(
  results: ColumnTable,
  { source, title = "Calibration gain against test gain" }: Caption = {},
): Figure {
  const rows = rowsOf<Result>(results, "task", "calibrationGain", "gain", "changed")
    .filter(({ calibrationGain, gain }) => calibrationGain !== null && gain !== null);
  const domain = around(rows.flatMap(({ calibrationGain, gain }) => [calibrationGain, gain])), r = correlation(results);
  const legend = distinct(rows, "task").map((label, i): Key => {
    return {
      label,
      color: COLORS[i % COLORS.length],
      symbol: SYMBOLS[(i + Math.floor(i / COLORS.length)) % SYMBOLS.length],
    };
  });
  const axis = { ...centred, domain, grid: true, ticks: 8 };
  return figure({
    ...{ width: 560, height: 520, marginLeft: 54, marginBottom: 44, marginTop: 8, marginRight: 38 },
    x: { ...axis, label: "Calibration gain (points)" },
    y: { ...axis, label: "Test gain (points)" },
    marks: [
      Plot.ruleX([0], { stroke: "#999" }),
      Plot.ruleY([0], { stroke: "#999" }),
      Plot.line(domain.map((end) => [end, end]), { strokeDasharray: "6 4", strokeWidth: 1 }),
      legend.map(({ label, color, symbol }) =>
        [true, false].map((changed) =>
          Plot.dot(rows.filter((row) => row.task === label && row.changed === changed), {
            ...{ x: "calibrationGain", y: "gain", r: 4.5, symbol, stroke: color },
            ...{ fill: changed ? color : "#fff", fillOpacity: 0.7 },
          })
        )
      ),
    ],
  }, {
    ...{ title, source, legend },
    note:
      `${counted(rows.length, "run")}${
        r === null ? "" : `, r = ${r.toFixed(2).replace("-", "−")}`
      }. Below the dashed line, ` +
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
export function heatmapChart(
  results: ColumnTable,
  { column = "gain", source, title }: Caption & { column?: string } = {},
): Figure {
  const { optimizers, tasks, at } = gridOf(results, column), look = looksOf(optimizers);
  const changes = gridOf(results, ({ changed }) => Number(changed ?? true));
  const cells = optimizers.flatMap((optimizer) =>
    tasks.map((task) => ({ optimizer, task, value: at(optimizer, task)! }))
  )
    .filter(({ value }) => value !== null);
  const most = Math.max(1e-9, ...cells.map(({ value }) => Math.abs(value))), signed = /gain$|^gap$/i.test(column);
  const marginLeft = 12 + Math.max(...optimizers.map((name) => textWidth(look(name).label)));
  const step = Math.max(420 / tasks.length, 64, ...tasks.map((task) => textWidth(task) + 12));
  const place = { x: "task", y: "optimizer" };
  return figure({
    ...{ width: marginLeft + step * tasks.length + 12, height: 30 * optimizers.length + 36 },
    ...{ marginLeft, marginTop: 28, marginRight: 12, marginBottom: 8, padding: 0.04 },
    x: { domain: tasks, axis: "top", label: null, tickSize: 0, tickFormat: String },
    y: { domain: optimizers, label: null, tickSize: 0, tickFormat: (name: string) => look(name).label },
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

const KINDS = [
  { label: "Holds after Holm's adjustment", color: COLORS[0], symbol: "circle" },
  { label: "Does not", color: COLORS[0], symbol: "circle", hollow: true },
  { label: "Seed prompt kept", color: "#555555", symbol: "diamond" },
] as const satisfies Key[];

/** Each run's test gain with its 95% interval, in a panel for each task. */
export function gainChart(
  results: ColumnTable,
  { source, title = "Test gains, with 95% intervals" }: Caption = {},
): Figure {
  const all = rowsOf<Result & { seed?: number }>(
    results,
    "optimizer",
    "task",
    "gain",
    "low",
    "high",
    "holm",
    "changed",
  );
  const look = looksOf(distinct(all, "optimizer")), seeds = distinct(all, "seed").length > 1;
  const rows = all.map((row) => ({
    ...row,
    name: look(row.optimizer).label + (seeds ? `, seed ${row.seed}` : ""),
    kind: !row.changed ? 2 : (row.holm ?? 1) < 0.05 ? 0 : 1,
  }));
  const names = distinct(rows, "name"), tasks = distinct(rows, "task"), columns = Math.min(3, tasks.length);
  const domain = around(rows.flatMap(({ gain, low, high }) => [gain, low, high]));
  const room = Math.max(tasks.length > 2 ? 240 : 480 / tasks.length, ...tasks.map((task) => textWidth(task, 14)));
  const panels = tasks.map((task, i): Panel => {
    const own = rows.filter((row) => row.task === task), first = i % columns === 0;
    const marginLeft = first ? 12 + Math.max(...names.map((name) => textWidth(name))) : 8;
    return {
      ...{ title: task, width: marginLeft + room + 16, height: 21 * names.length + 50 },
      ...{ marginLeft, marginRight: 16, marginTop: 4, marginBottom: 42 },
      x: { ...centred, domain, label: "Test gain (points)", ticks: 6 },
      y: { domain: names, label: null, tickSize: 0, grid: true, tickFormat: (name: string) => first ? name : "" },
      marks: [
        Plot.ruleX([0], { strokeDasharray: "3 3" }),
        Plot.ruleY(own, { y: "name", x1: "low", x2: "high", stroke: COLORS[0], strokeWidth: 2 }),
        KINDS.map(({ color, symbol, hollow }: Key, kind) =>
          Plot.dot(own.filter((row) => row.kind === kind), {
            x: "gain",
            y: "name",
            r: 4,
            symbol,
            stroke: color,
            fill: hollow ? "#fff" : color,
          })
        ),
      ],
    };
  });
  const note = `Each interval is for one run alone. Holm's adjustment allows for there being ${
    counted(rows.length, "run")
  }.`;
  return figure(panels, { title, source, note, legend: KINDS, columns });
}
