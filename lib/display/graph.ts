import * as Plot from "@observablehq/plot";
import { COLORS, PIXELS, widest } from "../charts/figure.ts";
import { toSvg } from "../charts/svg.ts";
import type { NodeRecord } from "../program/blueprint.ts";
import { kindOf } from "../program/nodes.ts";
import { card, type Html, picture, table, type View } from "../text/html.ts";
import { counted } from "../text/numbers.ts";

type Nodes = Readonly<Record<string, NodeRecord>>;

/** What is written in a node's box, under its name. A marked box is drawn heavy and shaded. */
export interface Label {
  lines: string[];
  marked?: boolean;
}

const GAP = 56;
const LINE = 16;

/** A workflow's graph, from left to right. A node with no prompt to tune has a dashed box. */
export function graphPicture(nodes: Nodes, label: (name: string) => Label): Html {
  const depths = new Map<string, number>();
  const names = Object.keys(nodes);
  for (const name of names) depths.set(name, Math.max(0, ...nodes[name].needs.map((need) => depths.get(need)! + 1)));
  const layers = Map.groupBy(names, (name) => depths.get(name)!);
  const labels = names.map(label);
  const width = 20 + Math.max(widest(names, 14), widest(labels.flatMap(({ lines }) => lines)));
  const height = 14 + LINE * (1 + Math.max(...labels.map(({ lines }) => lines.length)));
  const isLong = (from: string, to: string) => depths.get(to)! - depths.get(from)! > 1;
  const edges = names.flatMap((to) => nodes[to].needs.map((from) => ({ from, to })));
  const long = edges.filter(({ from, to }) => isLong(from, to));
  const top = 2 + 10 * long.length;
  const tall = (height + 14) * Math.max(...[...layers.values()].map(({ length }) => length));
  const boxes = new Map(names.map((name, i) => {
    const layer = layers.get(depths.get(name)!)!;
    const x = 2 + depths.get(name)! * (width + GAP);
    return [name, { ...labels[i], name, x, y: top + tall * (layer.indexOf(name) + 0.5) / layer.length }];
  }));
  // An edge that skips a layer goes round the nearer side, so that it crosses no box.
  const routes = edges.map((edge) => {
    const from = boxes.get(edge.from)!;
    const to = boxes.get(edge.to)!;
    const clear = 10 * long.indexOf(edge) + 2;
    const lane = from.y > top + tall / 2 ? top + tall + clear : top - clear;
    const detour = long.includes(edge) ? [[from.x + width + GAP / 2, lane], [to.x - GAP / 2, lane]] : [];
    return [[from.x + width, from.y], ...detour, [to.x - 3, to.y]];
  });
  const svg = toSvg({
    width: layers.size * (width + GAP) - GAP + 4,
    height: 2 * top + tall,
    margin: 0,
    x: PIXELS,
    y: PIXELS,
    marks: [
      routes.map((route) => Plot.line(route, { strokeWidth: 1.4, markerEnd: "arrow" })),
      [...boxes.values()].map(({ name, x, y, lines, marked }) => [
        Plot.rect([0], {
          x1: x,
          x2: x + width,
          y1: y - height / 2,
          y2: y + height / 2,
          r: 6,
          fill: marked ? "#fde3cf" : "#fff",
          stroke: marked ? COLORS[4] : "#555",
          strokeWidth: marked ? 3 : 1,
          strokeDasharray: kindOf(nodes[name]) === "tunable" ? "none" : "5 3",
        }),
        [name, ...lines].map((text, i) =>
          Plot.text([[x + width / 2, y + LINE * (i - lines.length / 2)]], {
            text: () => text,
            fontWeight: i === 0 ? "bold" : "normal",
          })
        ),
      ]),
    ],
  });
  const words = names.map((name, i) => [name, ...labels[i].lines].join(", "));
  return picture(
    svg,
    `The workflow: ${words.join("; ")}. ${edges.map(({ from, to }) => `${to} needs ${from}.`).join(" ")}`,
  );
}

/** A workflow as it was declared. */
export function workflowView(nodes: Nodes): View {
  const text = `A workflow of ${counted(Object.keys(nodes).length, "node")}`;
  const label = (name: string) => {
    const node = nodes[name];
    return { lines: [kindOf(node), ..."model" in node && node.model ? [node.model.name] : []] };
  };
  const rows = Object.entries(nodes).map(([name, node]) => [name, "prompt" in node ? node.prompt : node.description]);
  return {
    text: `${text}: ${Object.keys(nodes).join(", ")}`,
    html: card(text, graphPicture(nodes, label), table(["node", "prompt or description"], rows)),
  };
}
