import { z } from "zod";
import type { Usage } from "../models/usage.ts";

const whole = z.int().nonnegative();

const tallySchema = z.object({
  calls: whole,
  input: z.number(),
  output: z.number(),
  /** Replies that came with no count of tokens. */
  unmetered: whole,
});

/** Checks a cost. */
export const costSchema = z.object({ task: tallySchema, judge: tallySchema, reflector: tallySchema }).partial();

/** Some replies, and their tokens. */
export type Tally = z.infer<typeof tallySchema>;

/** Who is asked: a node of the task, a metric's judge, or the reflector. */
export type Role = keyof Cost;

/**
 * The replies that some work used. Unlike its spending, this counts those that came from the cache and leaves out
 * failed attempts, so it is the method's own cost, whatever ran before it.
 */
export type Cost = z.infer<typeof costSchema>;

/** Adds a reply to a cost. */
export function count(cost: Cost, role: Role, { input, output }: Usage): void {
  const unmetered = Number(input === undefined || output === undefined);
  cost[role] = sum([cost[role], { calls: 1, input: input ?? 0, output: output ?? 0, unmetered }]);
}

/** The sum of some tallies. */
export function sum(tallies: readonly (Tally | undefined)[]): Tally {
  const of = (key: keyof Tally) => tallies.reduce((total, tally) => total + (tally?.[key] ?? 0), 0);
  return { calls: of("calls"), input: of("input"), output: of("output"), unmetered: of("unmetered") };
}
