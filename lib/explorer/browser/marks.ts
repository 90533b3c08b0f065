import { type Html, html } from "../../text/html.ts";
import type { PackedCandidate, PackedRun } from "./data.ts";

/** Colours that read on a light page and on a dark one. */
export const PALETTE = { blue: "#3f74d9", orange: "#e8833a", grey: "#8a8f98", gold: "#e0a815" };

/** The height of the tree and of the curve. */
export const HEIGHT = 210;

export interface Point {
  x: number;
  y: number;
}

/** A chart, and where each candidate is on it. */
export interface Chart {
  svg: Html;
  points: Point[];
}

/** A point as a path has it. */
export function xy({ x, y }: Point): string {
  return `${x.toFixed(1)} ${y.toFixed(1)}`;
}

function disc({ x, y }: Point, r: number): string {
  return `M${xy({ x: x - r, y })}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
}

export function stroke(path: string, color: string, width: number, opacity: number = 1, dash: string = "none"): Html {
  // deno-fmt-ignore
  return html`<path d="${path}" fill="none" stroke="${color}" stroke-width="${width}" opacity="${opacity}"
    stroke-dasharray="${dash}" stroke-linejoin="round"/>`;
}

/** All the marks of one kind as one path, so that a thousand candidates make no more elements than ten. */
export function marks(kind: PackedCandidate["state"] | "best", points: readonly Point[], r: number): Html {
  const square = ({ x, y }: Point) => `M${xy({ x: x - 0.85 * r, y: y - 0.85 * r })}h${1.7 * r}v${1.7 * r}h${-1.7 * r}z`;
  const path = points.map((point) => kind === "dropped" ? square(point) : disc(point, r)).join("");
  const { blue, orange, grey, gold } = PALETTE;
  const color = { best: gold, front: blue, dominated: blue, dropped: orange, uncalibrated: grey }[kind];
  const fill = { best: gold, front: blue, dominated: "#d2e0f7", dropped: "#fff", uncalibrated: "#fff" }[kind];
  // deno-fmt-ignore
  return html`<path class="${kind}" d="${path}" fill="${fill}" stroke="${color}"
    stroke-width="${Math.min(1.5, r / 2.5)}"/>`;
}

/** A candidate's mark. */
export function kindOf({ best }: PackedRun, { id, state }: PackedCandidate): PackedCandidate["state"] | "best" {
  return id === best ? "best" : state;
}

/** Every candidate's mark, the best on top, and a ring around the selected one. */
export function candidateMarks(run: PackedRun, points: readonly Point[], r: number, selected: number): Html {
  // In a crowd, the few that have scores still stand out.
  const scored = run.candidates.filter(({ score }) => score !== null).length <= 60 ? 3 : 0;
  const least: Record<string, number> = { best: 4, front: scored, dominated: scored };
  const kinds = (["uncalibrated", "dropped", "dominated", "front", "best"] as const).map((kind) =>
    marks(kind, points.filter((_, id) => kindOf(run, run.candidates[id]) === kind), Math.max(r, least[kind] ?? 0))
  );
  return html`${kinds}${stroke(disc(points[selected], Math.max(r, 4) + 3.5), "currentColor", 2)}`;
}

/** Whether the run makes its choice without calibrating it, so that only batches tell how it goes. */
export function choosesWithoutCalibrating({ choices, candidates }: PackedRun): boolean {
  return choices.some(({ chosen }) => candidates[chosen].state === "uncalibrated") &&
    candidates.some(({ batch }) => batch !== null);
}

/** A key for each mark that the run has, 16 pixels square. */
export function legend(run: PackedRun): { mark: Html; label: string }[] {
  const labels = [
    ["best", "the run's choice"],
    ["front", "on the Pareto front"],
    ["dominated", "dominated"],
    ["dropped", "dropped"],
    ["uncalibrated", "not calibrated"],
  ] as const;
  const keys = labels.filter(([kind]) => run.candidates.some((candidate) => kindOf(run, candidate) === kind))
    .map(([kind, label]) => ({ mark: marks(kind, [{ x: 8, y: 8 }], 5), label }));
  const batches = { mark: stroke("M0 8h16", PALETTE.grey, 1.5, 1, "4 3"), label: "score on its own batch" };
  return choosesWithoutCalibrating(run) ? [...keys, batches] : keys;
}
