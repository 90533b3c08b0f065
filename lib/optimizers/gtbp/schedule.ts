/** How GTBP's edits shrink. */
export interface Schedule {
  /** The edit budget of each prompt at first: the paper's n₀. */
  edits: number;
  /** A claim is added in every iteration that this divides: the paper's m⁺. */
  addEvery: number;
  /** After every so many iterations the budget falls by one, but never below one: the paper's m⁻. */
  decayEvery: number;
}

/** What one update may do to a prompt. */
export interface EditBudget {
  /** Edits in all, an addition included. */
  budget: number;
  add: boolean;
  revisions: number;
}

/** The allowance of an iteration, counted from 1. An addition is charged once, so it may leave no revision. */
export function allowance({ edits, addEvery, decayEvery }: Schedule, iteration: number): EditBudget {
  const budget = Math.max(1, edits - Math.floor((iteration - 1) / decayEvery));
  const add = iteration % addEvery === 0;
  return { budget, add, revisions: budget - Number(add) };
}
