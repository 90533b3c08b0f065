import { type ColumnTable, from } from "arquero";
import type { CostRow } from "../../analysis/costs.ts";
import { published } from "../published.ts";
import { type GroupDistance, type GroupTables, tablesOf } from "./groups.ts";

/** The numbers of "Graph-based Target Back-Propagation for Context Adaptation in Multi-LLM Agentic Systems". */
export interface GtbpPaper extends GroupTables {
  /** Whose numbers they are, for a chart. */
  source: string;
  /** Tables 1 to 3, like `costTable()`. The paper gives no training cost for the baselines. */
  costs: ColumnTable;
}

type Printed =
  & Record<"method" | "dataset" | "attribute" | "group" | "model" | "variant", string>
  & Record<string, number>;

/** The GTBP paper's results. Totals, means and counts are computed from the printed rows. */
export async function gtbpPaper(): Promise<GtbpPaper> {
  const tables = await Promise.all(
    ["1_scores", "2_training_cost", "3_inference_cost", "4_subpop"].map((name) => published(`gtbp_table${name}`)),
  );
  const [scores, training, inference, subpop] = tables.map((table) => table.objects() as Printed[]);
  const costs = scores.map(({ method, dataset, score, higher_is_better }): CostRow => {
    const own = (rows: Printed[]) => rows.find((row) => row.method === method && row.dataset === dataset);
    const search = own(training);
    const { input_tokens_per_sample: input, output_tokens_per_sample: output } = own(inference)!;
    return {
      optimizer: method,
      task: dataset,
      score,
      lowerIsBetter: !higher_is_better,
      calls: search?.llm_calls ?? null,
      inputPerCall: search?.input_tokens_per_call ?? null,
      outputPerCall: search?.output_tokens_per_call ?? null,
      trainingTokens: search ? search.llm_calls * (search.input_tokens_per_call + search.output_tokens_per_call) : null,
      input,
      output,
      inferenceTokens: input + output,
    };
  });
  const groups = subpop.map(({ attribute, group, model, variant, wasserstein_distance: distance }): GroupDistance => {
    return { attribute, group, model, variant, distance };
  });
  return {
    source: "Published numbers of the GTBP paper, for GPT-4.1-mini",
    costs: from(costs),
    ...tablesOf(groups, "GTBP"),
  };
}
