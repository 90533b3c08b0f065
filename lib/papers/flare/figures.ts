import { curveTable } from "../../analysis/curve.ts";
import { resultTable } from "../../analysis/results.ts";
import { curveChart } from "../../charts/curve.ts";
import type { Figure } from "../../charts/figure.ts";
import { gainChart, transferChart } from "../../charts/gains.ts";
import { provenance } from "../../display/study.ts";
import type { RunRecord } from "../../run/record.ts";
import type { StudyRecord } from "../../study/record.ts";
import { published } from "../published.ts";
import { deltaChart, sweepChart } from "./charts.ts";
import { sweepTable } from "./tables.ts";

/** The FLARE paper's figure and tables as charts, then those of a sweep, and the test curve of a run. */
export async function flareFigures(sweep: StudyRecord, run: RunRecord): Promise<Record<string, Figure>> {
  const paper = (table: number) => ({ source: `Published numbers of FLARE, Table ${table}` });
  const own = { source: provenance(sweep) };
  return {
    "paper-sweep": sweepChart(await published("flare_table2_validation_sweep"), paper(2)),
    "paper-classification": deltaChart(await published("flare_table1_classification"), paper(1)),
    "paper-tool-calling": deltaChart(await published("flare_table3_tool_calling"), paper(3)),
    "paper-retrieval": deltaChart(await published("flare_table4_rag"), paper(4)),
    "recorded-sweep": sweepChart(sweepTable(sweep), own),
    "recorded-gains": gainChart(resultTable(sweep), own),
    "recorded-transfer": transferChart(resultTable(sweep), own),
    "recorded-curve": curveChart(curveTable(run), { source: `Recorded run of ${run.settings.model.name}` }),
  };
}
