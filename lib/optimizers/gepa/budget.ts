/** The size of the search that each of DSPy's budgets was made for. */
const BREADTH = { light: 6, medium: 12, heavy: 18 };

/** How many evaluations GEPA may make: a number, or one of DSPy's budgets, which grow with the task. */
export type GepaBudget = keyof typeof BREADTH | number;

/** The evaluations in a budget, as DSPy 3.3 counts them for so many tunable prompts and calibration examples. */
export function evaluationsIn(budget: GepaBudget, nodes: number, calibration: number): number {
  if (typeof budget === "number") return budget;
  const n = BREADTH[budget];
  const trials = Math.floor(Math.max(4 * nodes * Math.log2(n), 1.5 * n));
  return 5 * n + 35 * trials + (Math.floor((trials + 1) / 5) + 2) * calibration;
}
