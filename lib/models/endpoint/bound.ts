import { mostInput, type Tokens } from "../usage.ts";

/** What servers call the limit on a reply, a budget for reasoning that may come on top, and the number of replies. */
const LIMITS = ["max_tokens", "max_completion_tokens", "max_output_tokens", "max_new_tokens", "n_predict"];
const BUDGETS = /^(budget_?tokens|thinking_?budget|max_tokens|reasoning_budget)$/i;
const COPIES = ["n", "best_of"];

/** Whether a body says anything of the limit on the reply. */
export function setsLimit(body: Record<string, unknown>): boolean {
  return LIMITS.some((name) => body[name] !== undefined);
}

/** The most that a body can use as it is sent. If it lifts the limit, a reply is taken to fill the context. */
export function boundOf(body: Record<string, unknown>, contextTokens: number = 131_072): Tokens {
  const given = LIMITS.map((name) => body[name]).filter((limit) => limit !== undefined && limit !== null).map(Number);
  const isLimited = given.length > 0 && given.every((limit) => limit > 0);
  const limit = isLimited ? Math.max(...given) : Math.min(contextTokens, 1e7);
  const copies = Math.max(...COPIES.map((name) => Number(body[name]) || 1));
  const settings = { ...body, messages: undefined, max_tokens: undefined };
  return { input: mostInput(body), output: copies * (limit + budgetIn(settings)) };
}

/** The tokens that some settings put aside for reasoning. */
export function budgetIn(settings: unknown): number {
  if (typeof settings !== "object" || settings === null) return 0;
  const budgets = Object.entries(settings).map(([name, value]) =>
    BUDGETS.test(name) && typeof value === "number" ? value : budgetIn(value)
  );
  return Math.max(0, ...budgets);
}
