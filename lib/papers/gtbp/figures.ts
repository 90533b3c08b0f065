import * as Plot from "@observablehq/plot";
import { costTable } from "../../analysis/costs.ts";
import { distinct, rowsOf } from "../../analysis/rows.ts";
import { type Caption, checkCaption } from "../../charts/caption.ts";
import { costChart } from "../../charts/costs.ts";
import {
  CENTRED,
  COLORS,
  type Figure,
  figure,
  keysFor,
  type LegendKey,
  type Panel,
  widest,
} from "../../charts/figure.ts";
import { provenance } from "../../display/study.ts";
import type { StudyRecord } from "../../study/record.ts";
import { convergenceChart } from "./convergence-chart.ts";
import { convergenceTable } from "./convergence.ts";
import type { GroupDistance, GroupTables } from "./groups.ts";
import { gtbpPaper } from "./paper.ts";

const VARIANTS = [
  { label: "Base", color: "#555555", symbol: "diamond", hollow: true },
  { label: "GEPA", color: COLORS[1], symbol: "square", hollow: true },
  { label: "GTBP", color: COLORS[0], symbol: "circle" },
] as const satisfies LegendKey[];

/** The GTBP paper's Table 4, or `groupTables()`: GTBP's model's distance in each group, and every model's mean. */
export function groupChart(tables: GroupTables, caption: Caption = {}): Figure {
  checkCaption("groupChart()", caption);
  const { groups, averages } = tables;
  const published = "source" in tables ? "Published numbers of the GTBP paper" : undefined;
  const { source = published, title = "SubPOP: distance from each group's real answers" } = caption;
  const all = rowsOf<GroupDistance>(groups);
  const { model } = all.find(({ variant }) => variant === "GTBP") ?? all[0];
  const own = all.filter((row) => row.model === model).map((row) => ({
    ...row,
    name: `${row.attribute}: ${row.group}`,
  }));
  const variants = distinct(own, "variant");
  const isPapers = variants.every((name) => VARIANTS.some(({ label }) => label === name));
  const legend = isPapers ? VARIANTS.filter(({ label }) => variants.includes(label)) : keysFor(variants);
  const means = rowsOf<GroupDistance>(averages).map((row) => ({ ...row, name: `${row.model}, ${row.variant}` }))
    .sort((a, b) => a.distance - b.distance);
  const place = { x: "distance", y: "name" };
  const panel = (title: string, names: string[], room: number, marks: Plot.Markish[]): Panel => {
    const marginLeft = 10 + widest(names);
    return {
      title,
      marks,
      width: marginLeft + room + 44,
      height: 480,
      marginLeft,
      marginRight: 44,
      marginTop: 4,
      marginBottom: 42,
      x: { ...CENTRED, label: "Wasserstein distance", ticks: 4, nice: true },
      y: { domain: names, label: null, tickSize: 0, padding: 0.3 },
    };
  };
  return figure([
    panel(`${model}, by group`, distinct(own, "name"), 250, [
      Plot.gridY(),
      legend.map(({ label, color, symbol, hollow }: LegendKey) =>
        Plot.dot(own.filter(({ variant }) => variant === label), {
          ...place,
          r: 4,
          symbol,
          stroke: color,
          fill: hollow ? "none" : color,
        })
      ),
    ]),
    panel("Mean of the groups", distinct(means, "name"), 150, [
      Plot.barX(means, { ...place, fill: ({ variant }) => variant === "GTBP" ? COLORS[0] : "#bbb" }),
      Plot.text(means, { ...place, text: ({ distance }) => distance.toFixed(3), dx: 4, textAnchor: "start" }),
    ]),
  ], {
    title,
    source,
    note: "Lower is better. The left axis does not start at zero.",
    legend,
  });
}

/** The charts of the GTBP paper's tables, and of a study with a run of GTBP. */
export async function gtbpFigures(study: StudyRecord): Promise<Record<string, Figure>> {
  const paper = await gtbpPaper();
  const source = provenance(study);
  const { run } = study.runs.find(({ run }) => run.settings.optimizer.name === "gtbp")!;
  return {
    "paper-costs": costChart(paper.costs, { source: paper.source }),
    "paper-groups": groupChart(paper),
    "recorded-costs": costChart(costTable(study), { source }),
    "recorded-convergence": convergenceChart(convergenceTable(run), { source }),
  };
}
