import type { Spending } from "../models/meter.ts";
import type { Tokens } from "../models/usage.ts";
import type { History } from "../optimizers/history.ts";
import { type Role, sum, type Tally } from "../program/cost.ts";

/** What a run's replies have shown of its models, that lengths of text do not. */
export interface UsageSeen {
  /** The tokens that the task's requests were counted at, for each that was guessed. */
  inputScale: number;
  /** The tokens that each of the task's replies was billed for beyond its text. */
  thought: number;
  /** The mean call. */
  judge?: Tokens;
  reflector?: Tokens;
  /** NaN unless the cost of every request is known. */
  dollarsPerToken: number;
}

/** `guessed` has the tokens of each of the task's calls under the seed prompt. */
export function usageSeen(
  { steps }: History,
  spent: Spending,
  guessed: readonly Tokens[],
  judgeCalls: number,
): UsageSeen {
  const meanOf = (role: Role) => meanCall(sum(steps.map(({ cost }) => cost?.[role])));
  const guess = (key: keyof Tokens) => guessed.reduce((total, call) => total + call[key], 0) / guessed.length;
  const seed = meanCall(sum([steps[0]?.cost?.task]));
  // A diagnosis makes no step, and leaves only its spending.
  const sampled = steps.length === 0 && spent.replies > 0 && spent.unmetered === 0 && judgeCalls === 0;
  const output = sampled ? spent.tokens / spent.replies - guess("input") : meanOf("task")?.output;
  return {
    inputScale: seed ? seed.input / guess("input") : 1,
    thought: output === undefined ? 0 : Math.max(0, output - guess("output")),
    judge: meanOf("judge"),
    reflector: meanOf("reflector"),
    dollarsPerToken: spent.replies > 0 && spent.unpriced === 0 ? spent.dollars / spent.tokens : NaN,
  };
}

function meanCall({ calls, input, output, unmetered }: Tally): Tokens | undefined {
  const metered = calls - unmetered;
  return metered > 0 ? { input: input / metered, output: output / metered } : undefined;
}
