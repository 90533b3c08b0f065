import { type ColumnTable, from } from "arquero";
import { published } from "../published.ts";
import type { Contrast } from "./tables.ts";

/** The numbers of "Query Disambiguation via Answer-Free Context" (Majurski and Matuszek). */
export interface AfcPaper {
  /** Whose numbers they are, for a chart. */
  source: string;
  /** Tables 1 and 2. */
  datasets: ColumnTable;
  models: ColumnTable;
  /** The points of Figures 4 and 8, like `contrastTable()`. The paper gives no sample sizes, so there are no intervals. */
  contrasts: ColumnTable;
  /** Those of Figure 2: Humanity's Last Exam, under another rewriter. */
  headline: ColumnTable;
}

/** The authors' legends have these ids, which the tables keep. */
const DATASETS = new Map(Object.entries({
  "ai_plan": "AI Action Plan",
  "ai_plan_yb": "AI Action Plan (YourBench)",
  "arXiv_2502_17521v1": "arXiv 2502.17521",
  "arXiv_2502_17521v1_yb": "arXiv 2502.17521 (YourBench)",
  "flashrag_2wikimultihopqa": "2WikiMultiHopQA",
  "flashrag_boolq": "BoolQ",
  "flashrag_fermi": "FermiQA",
  "flashrag_hotpotqa": "HotpotQA",
  "flashrag_msmarcoqa": "MS MARCO",
  "flashrag_musique": "MuSiQue",
  "hle": "Humanity's Last Exam",
  "mrqa_NaturalQuestionsShort": "Natural Questions",
  "mrqa_TriviaQA_web": "TriviaQA (MRQA, web)",
  "squadv2": "SQuAD 2.0",
  "triva_qa": "TriviaQA",
}));

/** What a chart calls a dataset. */
export function datasetName(id: string): string {
  return DATASETS.get(id) ?? id;
}

type Point =
  & Record<"figure" | "rewriter" | "model" | "dataset" | "condition", string>
  & Record<"accuracy" | "cosine_similarity_change", number>;

/** The paper's points, as read off its vector figures. A condition is set against the original of its own panel. */
export async function afcPaper(): Promise<AfcPaper> {
  const names = ["table1_datasets", "table2_models", "figures_accuracy", "figures_similarity"];
  const [datasets, models, ...tables] = await Promise.all(names.map((name) => published(`afc_${name}`)));
  const [points, similarities] = tables.map((table) => table.objects() as Point[]);
  const series = (figure: string, condition: string) =>
    points.filter((row) => `${row.figure}` === figure && row.condition === condition);
  const twinIn = (rows: Point[], { model, dataset }: Point) =>
    rows.find((row) => row.model === model && row.dataset === dataset)!;
  const contrast = (name: string, scores: Point[], baselines: Point[], aligned = false) =>
    scores.map((point): Contrast => {
      const { rewriter, model, dataset } = point;
      const score = 100 * point.accuracy;
      const baseline = 100 * twinIn(baselines, point).accuracy;
      const alignment = aligned ? twinIn(similarities, point).cosine_similarity_change : null;
      return {
        contrast: name,
        rewriter,
        mode: "answer-aware",
        model,
        dataset,
        baseline,
        score,
        gain: score - baseline,
        alignment,
      };
    });
  const panel = (name: string, figure: string, condition: string, aligned?: boolean) =>
    contrast(`${name} vs original`, series(figure, condition), series(figure, "Orig_Q"), aligned);
  return {
    source: "Published points of Majurski and Matuszek",
    datasets,
    models,
    contrasts: from([
      ...panel("original+context", "4_top_left", "Orig_Q+Context"),
      ...panel("original+afc", "4_top_right", "Orig_Q+AFC"),
      ...panel("rewrite", "4_bottom_left", "Rewrite_Q", true),
      ...contrast("rewrite vs original+afc", series("4_bottom_left", "Rewrite_Q"), series("4_top_right", "Orig_Q+AFC")),
    ]),
    headline: from(panel("rewrite", "2", "Rewrite_Q")),
  };
}
