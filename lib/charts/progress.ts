import * as Plot from "@observablehq/plot";
import type { RunRecord } from "../run/record.ts";
import { type Html, html, line } from "../text/html.ts";
import { counted, percent, points } from "../text/numbers.ts";
import { fitted } from "./svg.ts";

const BLUE = "#3b6fd4";

/** Each calibrated candidate's score by iteration, under the line of the best so far. */
export function progressChart({ candidates, steps, iterations, data }: RunRecord): Html | undefined {
  if (steps.length === 0) return undefined;
  const arrivals = steps.flatMap(({ kind, iteration, accepted, note }) =>
    (kind === "seed" ? [0] : accepted).map((id) => ({ ...candidates[id], iteration, note }))
  );
  // Reversed, so that a candidate that was accepted twice stands where it first was.
  const firstArrivals = new Map(arrivals.toReversed().map((arrival) => [arrival.id, arrival]));
  const dots = [...firstArrivals.values()].filter(({ score, dropped }) => score !== null && !dropped);
  const best = steps.map(({ iteration, chosen }) => ({ iteration, score: candidates[chosen].score! }));
  const scores = dots.map(({ score }) => score!);
  const last = Math.max(iterations, 1);
  const y = (row: { score: number | null }) => 100 * row.score!;
  const nameOf = ({ id, origin, note }: typeof dots[number]) => {
    if (id === 0) return "seed";
    return origin === "edit" ? `${id} (${note ? "pruned" : "yours"})` : id;
  };
  const isPartial = ({ n, unscored }: typeof dots[number]) => n + unscored < data.calibration.length;
  const dot = { x: "iteration", y, r: 4, stroke: BLUE, fill: "#fff" };
  const partial = dots.filter(isPartial);
  const names = [...Map.groupBy(dots.toReversed(), (dot) => `${dot.iteration} ${dot.score}`).values()]
    .map((same) => ({ ...same[0], name: same.map(nameOf).join(", ") }));
  const plot: Plot.PlotOptions = {
    height: 270,
    marginTop: 34,
    marginBottom: 40,
    marginRight: 30,
    x: {
      label: "Iteration",
      labelAnchor: "center",
      labelArrow: false,
      domain: [0, last],
      insetLeft: 44,
      ticks: Math.min(last, 10),
      tickFormat: "d",
    },
    y: {
      label: `Calibration score (%) on ${counted(data.calibration.length, "example")}`,
      labelArrow: false,
      domain: [Math.max(0, 100 * Math.min(...scores) - 5), Math.min(100, 100 * Math.max(...scores) + 5)],
      insetTop: 10,
      nice: true,
      ticks: 5,
      grid: true,
    },
    marks: [
      Plot.line(best, { x: "iteration", y, curve: "step-after", stroke: BLUE, strokeWidth: 2 }),
      Plot.dot(dots.filter((one) => !isPartial(one)), dot),
      partial.length > 0 ? Plot.dot(partial, { ...dot, symbol: "diamond" }) : null,
      dots.length <= 40
        ? Plot.text(names, { x: "iteration", y, text: "name", dx: -7, dy: -9, textAnchor: "end" })
        : null,
    ],
  };
  const description = `The best calibration score went from ${percent(best[0].score)} to ${
    percent(best.at(-1)!.score)
  }.`;
  const parts = partial.map(({ id, n }) => `${id} on ${n}`).reverse().join(", ");
  const diamonds = parts && ` A diamond was scored on fewer examples: candidate ${parts}.`;
  return html`${fitted(plot, description)}${
    line("Each mark is a candidate, and the line is the best so far.", diamonds)
  }`;
}

/** A gain and its interval, against zero. */
export function intervalChart(gain: number, low: number, high: number, axis = "Held-out gain"): Html {
  const at = (value: number) => 100 * value;
  const domain = [at(Math.min(low, 0)), at(Math.max(high, 0))];
  const label = { x: at, text: points, fill: "currentColor", stroke: "#fff" };
  const plot: Plot.PlotOptions = {
    height: 110,
    marginBottom: 40,
    x: { label: `${axis} (points)`, labelAnchor: "center", labelArrow: false, domain, inset: 44, ticks: 6 },
    marks: [
      Plot.ruleX([0], { strokeDasharray: "3 3" }),
      Plot.ruleY([0], { y: null, x1: at(low), x2: at(high), stroke: BLUE, strokeWidth: 3 } as Plot.RuleYOptions),
      Plot.dot([gain], { x: at, r: 6, fill: BLUE }),
      Plot.text([gain], { ...label, dy: -16, fontWeight: "bold" }),
      Plot.text([low], { ...label, dx: -9, textAnchor: "end" }),
      Plot.text([high], { ...label, dx: 9, textAnchor: "start" }),
    ],
  };
  return fitted(plot, `A gain of ${points(gain)} points, with an interval from ${points(low)} to ${points(high)}.`);
}
