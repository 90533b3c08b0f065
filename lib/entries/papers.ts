import "../display/notebook.ts";

export { followExample } from "../display/methods/gtbp.ts";
export {
  alignmentChart,
  type Choice,
  contrastChart,
  identityChart,
  violinChart,
} from "../papers/answer-free/charts.ts";
export { afcClaims } from "../papers/answer-free/claims.ts";
export type { Condition } from "../papers/answer-free/conditions.ts";
export type { RewritingEstimate } from "../papers/answer-free/estimate.ts";
export type { Fate, Filter } from "../papers/answer-free/filter.ts";
export type { Answered, Finding, Findings, Rewriting } from "../papers/answer-free/findings.ts";
export type { RewritingOptions } from "../papers/answer-free/options.ts";
export { type AfcPaper, afcPaper } from "../papers/answer-free/paper.ts";
export type { Mode, Prepared, Question } from "../papers/answer-free/prepare.ts";
export {
  type RewriteOptions,
  rewriteQuestion,
  type RewriterSettings,
  type RewrittenQuestion,
} from "../papers/answer-free/rewrite-question.ts";
export { estimateRewriting, loadRewriting, runRewriting } from "../papers/answer-free/run.ts";
export type { Ratings, Review, Rewritten, StageFailed } from "../papers/answer-free/stages.ts";
export { contrastMeans, contrastTable, fateTable, leakTable } from "../papers/answer-free/tables.ts";
export { authorship } from "../papers/answer-free/views.ts";
export { rewriteThenAnswer, type RewriteThenAnswerOptions } from "../papers/answer-free/workflow.ts";
export { deltaChart, sweepChart } from "../papers/flare/charts.ts";
export { flareClaims } from "../papers/flare/claims.ts";
export { deltaTable, leadTable, sweepTable } from "../papers/flare/tables.ts";
export { gtbpClaims } from "../papers/gtbp/claims.ts";
export { convergenceChart } from "../papers/gtbp/convergence-chart.ts";
export { convergenceTable } from "../papers/gtbp/convergence.ts";
export { groupChart } from "../papers/gtbp/figures.ts";
export { type GroupTables, groupTables } from "../papers/gtbp/groups.ts";
export { type GtbpPaper, gtbpPaper } from "../papers/gtbp/paper.ts";
export { published } from "../papers/published.ts";
export { radarChart, rankChart } from "../papers/reflector/charts.ts";
export { reflectorClaims } from "../papers/reflector/claims.ts";
export { type ReflectorPaper, reflectorPaper } from "../papers/reflector/paper.ts";
export { rankTable, roundsTable } from "../papers/reflector/ranks.ts";
export type { Rewrite } from "../reflection/reflect.ts";
export type { Reflection } from "../reflection/reflector.ts";
