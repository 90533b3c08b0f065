import type { ColumnTable } from "arquero";
import { rankTable } from "../analysis/ranks.ts";
import { reflectorPaper } from "../analysis/reflector.ts";
import { resultTable } from "../analysis/results.ts";
import type { StudyRecord } from "../run/recording.ts";
import type { Figure } from "./figure.ts";
import { gainChart, heatmapChart, transferChart } from "./gains.ts";
import { radarChart, rankChart } from "./ranks.ts";
import { provenance } from "./study.ts";

/** The reflector study's five charts, of the paper's numbers and of a study's. */
export async function reflectorFigures(study: StudyRecord): Promise<Record<string, Figure>> {
  const paper = await reflectorPaper(), own = resultTable(study);
  return {
    ...charts("paper", paper.results, rankTable(paper.results, paper.rounds), paper.source),
    ...charts("recorded", own, rankTable(own), provenance(study)),
  };
}

function charts(prefix: string, results: ColumnTable, ranks: ColumnTable, source: string): Record<string, Figure> {
  return {
    [`${prefix}-radar`]: radarChart(ranks, { source }),
    [`${prefix}-ranks`]: rankChart(ranks, { source }),
    [`${prefix}-transfer`]: transferChart(results, { source }),
    [`${prefix}-heatmap`]: heatmapChart(results, { source }),
    [`${prefix}-gains`]: gainChart(results, { source }),
  };
}
