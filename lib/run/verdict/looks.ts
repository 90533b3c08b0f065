// The count of looks at each test set. It is kept in the reply cache, so all the runs that share one keep it together.
import { type Example, inputKey } from "../../examples/example.ts";
import type { ReplyCache } from "../../models/cache.ts";
import { isScored, type Outcome } from "../../program/outcome.ts";
import type { TestRecord } from "../../store/schema.ts";
import { digest } from "../../text/digest.ts";

/** A test set by the marks of its inputs, and the number of each look by its name. */
interface Tally {
  rows: string[];
  looks: Record<string, number>;
}

/** A mark for each input of a test set. */
export function rowsOf(test: readonly Example[]): string[] {
  return test.map((example) => digest(inputKey(example)).slice(0, 10)).sort();
}

/** Whether two test sets count as the same: half of the smaller is in the other. */
export function isSameSet(a: readonly string[], b: readonly string[]): boolean {
  const [first, second] = [new Set(a), new Set(b)];
  return 2 * first.intersection(second).size >= Math.min(first.size, second.size);
}

/** The name of a look. One that finds the same scores for the same prompts has had no further chance. */
export function nameOfLook({ prompts, seed, best }: Pick<TestRecord, "prompts" | "seed" | "best">): string {
  const scores = (passes: Outcome[][]) => passes.flat().map((outcome) => isScored(outcome) ? outcome.score : null);
  return digest([prompts, scores(seed), scores(best)]).slice(0, 16);
}

/**
 * Counts the looks of a journal, which the cache may not know of, and then a new one if it is named. Gives its number,
 * which is after the looks that were `inherited` from a run of a shorter test set.
 */
export function countLook(
  cache: ReplyCache,
  test: readonly Example[],
  earlier: readonly TestRecord[],
  name?: string,
  inherited: number = 0,
): number {
  const rows = rowsOf(test);
  let number = 0;
  cache.revise<Tally[]>("looks", (tallies = []) => {
    if (!tallies.some((tally) => tally.rows.join() === rows.join())) tallies.push({ rows, looks: {} });
    const own = tallies.find((tally) => tally.rows.join() === rows.join())!;
    for (const made of earlier) own.looks[nameOfLook(made)] ??= made.verdict.look;
    if (name === undefined) return tallies;
    const known = new Map(
      tallies.filter((tally) => isSameSet(rows, tally.rows)).flatMap(({ looks }) => Object.entries(looks)),
    );
    number = own.looks[name] = known.get(name) || 1 + Math.max(inherited, ...known.values());
    return tallies;
  });
  return number;
}
