import { html } from "../../text/html.ts";
import { percent } from "../../text/numbers.ts";
import { ancestry, clamp, type PackedRun } from "./data.ts";
import { candidateMarks, type Chart, HEIGHT, kindOf, PALETTE, stroke, xy } from "./marks.ts";
import { scoredOf } from "./wording.ts";

/** Where each candidate stands in the lineage. */
export interface TreeLayout {
  places: { depth: number; row: number }[];
  /** Each generation, and each candidate's children, from the top down. */
  generations: number[][];
  children: number[][];
}

/** Generations go from left to right. The line of the run's choice takes the top row, and other branches hang below. */
export function treeLayout({ candidates, best }: PackedRun): TreeLayout {
  const places = candidates.map(() => ({ depth: 0, row: 0 }));
  const children = candidates.map((): number[] => []);
  // A merge hangs from its deeper parent, so that both its edges point forward.
  const mainParents = candidates.map(({ id, parents }) => {
    const [mainParent = 0] = parents.toSorted((a, b) => places[b].depth - places[a].depth);
    if (id > 0) places[id].depth = places[mainParent].depth + 1;
    for (const parent of id > 0 ? new Set([mainParent, ...parents]) : []) children[parent].push(id);
    return mainParent;
  });
  const weights = candidates.map(({ id }) => id === best ? 2 * candidates.length : 1);
  for (let id = candidates.length - 1; id > 0; id--) weights[mainParents[id]] += weights[id];

  const generations: number[][] = [];
  const waiting = [0];
  while (waiting.length > 0) {
    const id = waiting.pop()!;
    generations[places[id].depth] ??= [];
    const generation = generations[places[id].depth];
    places[id].row = Math.max(places[mainParents[id]].row, (places[generation.at(-1) ?? -1]?.row ?? -1) + 1);
    generation.push(id);
    children[id].sort((a, b) => weights[b] - weights[a]);
    waiting.push(...children[id].filter((child) => mainParents[child] === id).reverse());
  }
  return { places, generations, children };
}

/** A number on a filled mark needs a colour that reads there. */
const NUMBER_COLORS: Record<string, string> = { best: "#1b1e23", front: "#fff" };

export function treeChart(run: PackedRun, { places, generations }: TreeLayout, width: number, selected: number): Chart {
  const rows = places.reduce((most, { row }) => Math.max(most, row), 0);
  const depths = generations.length - 1;
  const dx = Math.min(96, (width - 44) / depths);
  const dy = Math.min(56, (HEIGHT - 36) / rows);
  const r = clamp(Math.floor(Math.min(dx, dy) / 2) - 1, 1.5, 12);
  const top = (HEIGHT - rows * dy) / 2 + (dy >= 46 ? 12 : 0);
  const points = places.map(({ depth, row }) => ({ x: 22 + depth * dx, y: top + row * dy }));
  const edges = (ids: Iterable<number>) =>
    [...ids].flatMap((id) =>
      run.candidates[id].parents.map((parent) => {
        const from = points[parent];
        const to = points[id];
        const x = to.x - dx / 2;
        return `M${xy(from)}C${xy({ x, y: from.y })} ${xy({ x, y: to.y })} ${xy(to)}`;
      })
    ).join("");
  const numbers = r >= 8 && run.candidates.map((candidate) => {
    const kind = kindOf(run, candidate);
    const { x, y } = points[candidate.id];
    const size = Math.min(12, r + 1);
    const fill = NUMBER_COLORS[kind] ?? "currentColor";
    // deno-fmt-ignore
    return html`<text x="${x}" y="${y + 0.35 * size}" text-anchor="middle" font-size="${size}"
      fill="${fill}">${candidate.id}</text>`;
  });
  const scores = dx >= 44 && dy >= 46 && run.candidates.map((candidate) => {
    const { id, score } = candidate;
    const n = scoredOf(run, candidate);
    const isPartial = n < run.columns;
    // A score on a part of the set is shown only where there is room to say so.
    if (score === null || isPartial && dx < 72) return null;
    // deno-fmt-ignore
    return html`<text x="${points[id].x}" y="${points[id].y - r - 9}" text-anchor="middle" font-size="11"
      opacity="0.75">${percent(score)}${isPartial && ` on ${n}`}</text>`;
  });
  const layers = [
    stroke(edges(run.candidates.keys()), PALETTE.grey, r < 3 ? 0.6 : 1.2, 0.55),
    stroke(edges(ancestry(run.candidates, selected)), "currentColor", 2, 0.8),
    candidateMarks(run, points, r, selected),
    numbers,
    scores,
  ];
  return { svg: html`${layers}`, points };
}

/** The candidate that an arrow key leads to. */
export function treeMove(run: PackedRun, tree: TreeLayout, id: number, key: string): number | undefined {
  const generation = tree.generations[tree.places[id].depth];
  const at = generation.indexOf(id);
  const moves: Record<string, number> = {
    ArrowLeft: run.candidates[id].parents[0] ?? id,
    ArrowRight: tree.children[id][0] ?? id,
    ArrowUp: generation[at - 1] ?? id,
    ArrowDown: generation[at + 1] ?? id,
    Home: 0,
    End: run.best,
  };
  return moves[key];
}
