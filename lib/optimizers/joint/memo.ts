import { z } from "zod";
import { turnsOf, withoutTurns } from "../../program/turns.ts";
import type { Iteration } from "../iteration.ts";
import { formatsOf, recipeSchema } from "./recipe.ts";
import { outputName } from "../../program/nodes.ts";

const memoSchema = z.object({
  /** The best candidate when the memo was written, and what it is made from. */
  best: z.int(),
  recipe: recipeSchema,
  /** Demonstrations that became part of an instruction, when its prompt was edited by hand or pruned. */
  absorbed: z.array(z.string()),
  /** How each kind of change has fared. */
  record: z.record(z.string(), z.object({ tries: z.int(), wins: z.int() })),
  /** What the latest rewrites that lost had added. */
  failed: z.array(z.string()),
});

/** What a step of the joint search leaves for the next. */
export type JointMemo = z.infer<typeof memoSchema>;

/** The last step's memo. If the best prompt has changed since, all of its text counts as the instruction. */
export function jointMemoOf(search: Iteration): JointMemo {
  const { best } = search;
  const stored = memoSchema.optional().parse(search.memo);
  if (stored?.best === best.id) return stored;
  const shown = turnsOf(best.prompts, outputName(search.nodes)).map(({ example, output }) => ({
    id: example,
    reply: output,
  }));
  const format = stored?.recipe.format ?? formatsOf(search)[0] ?? "pairs";
  const inText = stored && format !== "turns" ? stored.recipe.shown.map(({ id }) => id) : [];
  return {
    best: best.id,
    recipe: { instructions: withoutTurns(best.prompts), shown, format },
    absorbed: [...stored?.absorbed ?? [], ...inText],
    record: stored?.record ?? {},
    failed: stored?.failed ?? [],
  };
}

/** The share of its tries that a kind of change has won, counted from one win in two. */
export function winRate({ record }: JointMemo, kind: string, moreTries: number = 0): number {
  const { tries, wins } = record[kind] ?? { tries: 0, wins: 0 };
  return (wins + 1) / (tries + moreTries + 2);
}

/** A run's memo for another that goes on from its best candidate, which is `id` there. */
export function carriedMemo(memo: unknown, best: number, id: number): JointMemo | undefined {
  const { data } = memoSchema.safeParse(memo);
  return data?.best === best ? { ...data, best: id, record: {}, failed: [] } : undefined;
}
