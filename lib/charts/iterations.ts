import * as Plot from "@observablehq/plot";
import type { RunRecord } from "../run/record.ts";
import type { Html } from "../text/html.ts";
import { CENTRED, COLORS, type Panel } from "./figure.ts";
import { fitted } from "./svg.ts";

/** Values by iteration. */
export type Series = readonly (readonly [iteration: number, value: number | null])[];

/** A measure by iteration, from zero up. */
export function byIteration(series: Series, y: Plot.ScaleOptions = {}, ...marks: Plot.Markish[]): Panel {
  const last = Math.max(2, ...series.map(([iteration]) => iteration));
  return {
    width: 360,
    height: 230,
    marginLeft: 48,
    marginRight: 20,
    marginTop: 12,
    marginBottom: 44,
    x: { ...CENTRED, label: "Iteration", domain: [1, last], inset: 10, ticks: Math.min(6, last - 1), tickFormat: "d" },
    y: { label: null, zero: true, nice: true, ticks: 5, grid: true, ...y },
    marks: [
      ...marks,
      Plot.line(series, { stroke: COLORS[0], strokeWidth: 1.8 }),
      Plot.dot(series, { fill: COLORS[0], r: last > 30 ? 2 : 3.5 }),
    ],
  };
}

/** The score of each iteration's batch, for a run that does not calibrate. */
export function batchChart({ steps }: RunRecord): Html | undefined {
  const series: Series = steps.flatMap(({ iteration, evaluations }) =>
    evaluations.filter(({ purpose, score }) => purpose === "batch" && score !== null).map(({ score }) =>
      [iteration, 100 * score!] as const
    )
  );
  if (series.length === 0) return undefined;
  const label = "Score (%) on each iteration's batch, before its update";
  const panel = byIteration(series, { domain: [0, 100], label, labelArrow: false });
  return fitted(
    { ...panel, height: 270, marginTop: 34 },
    `${label}: ${series.map(([, score]) => score!.toFixed(0)).join(", ")}.`,
  );
}
