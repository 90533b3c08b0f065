import type { ColumnTable } from "arquero";
import { resultTable } from "../../analysis/results.ts";
import type { Figure } from "../../charts/figure.ts";
import { gainChart, heatmapChart, transferChart } from "../../charts/gains.ts";
import { provenance } from "../../display/study.ts";
import type { StudyRecord } from "../../study/record.ts";
import { radarChart, rankChart } from "./charts.ts";
import { reflectorPaper } from "./paper.ts";
import { rankTable } from "./ranks.ts";

/** The reflector study's five charts, of the paper's numbers and of a study's. */
export async function reflectorFigures(study: StudyRecord): Promise<Record<string, Figure>> {
  const paper = await reflectorPaper();
  const own = resultTable(study);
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
