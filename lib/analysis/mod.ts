// The tables that users are given.
export { afcPaper } from "./afc.ts";
export { correlation, differenceTable, wideTable } from "./comparisons.ts";
export { contrastMeans, contrastTable, fateTable, leakTable } from "./contrasts.ts";
export { convergenceTable } from "./convergence.ts";
export { costTable, ratioTable } from "./costs.ts";
export { curveTable } from "./curve.ts";
export { gtbpPaper } from "./gtbp.ts";
export { powerTable, significanceTable } from "./power.ts";
export { published } from "./published.ts";
export { friedmanTest, rankTable, roundsTable } from "./ranks.ts";
export { reflectorPaper } from "./reflector.ts";
export { resultTable } from "./results.ts";
export { rounded } from "./rows.ts";
export { deltaTable, leadTable, sweepTable } from "./seeds.ts";
export { candidateTable, outcomeTable } from "./tables.ts";
export { versusTable } from "./versus.ts";
