// The tables that users are given.
import "../display/notebook.ts";

export { lengthTable, sharedTable } from "../analysis/across.ts";
export { blameTable } from "../analysis/blame.ts";
export { correlation, differenceTable, wideTable } from "../analysis/comparisons.ts";
export { costTable, ratioTable } from "../analysis/costs.ts";
export { curveTable } from "../analysis/curve.ts";
export { errorTable } from "../analysis/errors.ts";
export { failureTable } from "../analysis/failures.ts";
export { copyTable, repeatTable } from "../analysis/memorisation.ts";
export { powerTable, significanceTable } from "../analysis/power.ts";
export { friedmanTest } from "../analysis/friedman.ts";
export { resultTable } from "../analysis/results.ts";
export { rounded } from "../analysis/rows.ts";
export { candidateTable, outcomeTable } from "../analysis/tables.ts";
export { versusTable } from "../analysis/versus.ts";

export type { RunCollection } from "../analysis/across.ts";
export type { ErrorTableOptions } from "../analysis/errors.ts";
export type { PromptChoice } from "../run/record.ts";
