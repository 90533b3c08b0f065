import { html } from "../../text/html.ts";
import { clamp, type PackedRun } from "./data.ts";
import { candidateMarks, type Chart, choosesWithoutCalibrating, HEIGHT, PALETTE, stroke, xy } from "./marks.ts";

/** A round step that cuts a span into at most so many parts. */
function tickStep(span: number, parts: number): number {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, span / parts)));
  return power * [1, 2, 5, 10].find((factor) => factor * power * parts >= span)!;
}

/** Scores in the order that the candidates were written. Those with no comparable score sit in a lane below the axis. */
export function curveChart(run: PackedRun, width: number, selected: number): Chart {
  const { candidates, choices } = run;
  const last = candidates.length - 1;
  const batches = choosesWithoutCalibrating(run) ? candidates.filter(({ batch }) => batch !== null) : [];
  const scores = [...candidates.flatMap(({ score }) => score ?? []), ...batches.map(({ batch }) => batch!)];
  const [least, most] = (scores.length > 0 ? [Math.min(...scores), Math.max(...scores)] : [0, 1]).map((v) => 100 * v);
  const step = tickStep(most - least + 4, 5);
  const low = Math.max(0, step * Math.floor((least - 1) / step));
  const high = Math.min(Math.max(100, most), step * Math.ceil((most + 1) / step));

  const left = 40;
  const lane = HEIGHT - 42;
  const bottom = candidates.some(({ score }) => score === null) ? lane - 22 : lane + 4;
  const x = (id: number) => left + 12 + (width - left - 28) * id / Math.max(1, last);
  const y = (score: number) => bottom - (bottom - 10) * (100 * score - low) / (high - low);
  const points = candidates.map(({ id, score }) => ({ x: x(id), y: score === null ? lane : y(score) }));

  const label = (x: number, y: number, anchor: string, text: string | number) =>
    html`<text x="${x}" y="${y + 4}" text-anchor="${anchor}" font-size="11" opacity="0.75">${text}</text>`;
  const series = (from: number, to: number, by: number) =>
    Array.from({ length: Math.floor((to - from) / by) + 1 }, (_, i) => from + i * by);
  const levels = series(low, high, step);
  const choice = choices.map(({ at, chosen }, i) => {
    const { score } = candidates[chosen];
    const joined = i > 0 && candidates[choices[i - 1].chosen].score !== null;
    const next = choices[i + 1];
    let until = last;
    if (next) until = candidates[next.chosen].score === null ? at : next.at;
    const end = x(until).toFixed(1);
    return score === null ? "" : `${joined ? "L" : "M"}${xy({ x: x(at), y: y(score) })}H${end}`;
  });
  const batchPath = batches.map(({ id, batch }, i) => `${i > 0 ? "L" : "M"}${xy({ x: x(id), y: y(batch!) })}`);
  const batchTicks = batches.map(({ id, batch }) => `M${xy({ x: x(id) - 3, y: y(batch!) })}h6`);
  const radius = clamp(Math.round(2 * width / candidates.length) / 2, 1.5, candidates.length > 40 ? 3.5 : 5);
  const layers = [
    stroke(levels.map((level) => `M${xy({ x: left, y: y(level / 100) })}H${width}`).join(""), PALETTE.grey, 1, 0.25),
    levels.map((level) => label(left - 6, y(level / 100), "end", `${level}%`)),
    bottom < lane && label(left - 6, lane, "end", "none"),
    series(0, last, tickStep(last, Math.max(2, width / 50))).map((id) => label(x(id), HEIGHT - 24, "middle", id)),
    label((left + width) / 2, HEIGHT - 8, "middle", "Candidate, in the order written"),
    stroke(batchPath.join(""), PALETTE.grey, 1.5, 1, "4 3"),
    stroke(batchTicks.join(""), PALETTE.grey, 3),
    stroke(choice.join(""), PALETTE.gold, 2),
    candidateMarks(run, points, radius, selected),
  ];
  return { svg: html`${layers}`, points };
}

/** The candidate that a key leads to, as on a slider. */
export function curveMove({ candidates }: PackedRun, id: number, key: string): number | undefined {
  const moves: Record<string, number> = {
    ArrowLeft: -1,
    ArrowDown: -1,
    ArrowRight: 1,
    ArrowUp: 1,
    PageDown: -10,
    PageUp: 10,
    Home: -Infinity,
    End: Infinity,
  };
  return key in moves ? clamp(id + moves[key], 0, candidates.length - 1) : undefined;
}
