import { type ColumnTable, from } from "arquero";
import { clusters } from "../examples/example.ts";
import { isScored } from "../program/outcome.ts";
import { bootstrapInterval } from "../statistics/intervals.ts";
import { seeded } from "../statistics/random.ts";
import type { StudyRecord } from "../study/record.ts";
import { type TestedRun, testedRuns, testExamples } from "./results.ts";
import { meanOf } from "./rows.ts";

/**
 * Each run's final prompts against those of a rival on the same task and seed: the mean difference of their scores on
 * the test examples, in points, with a paired 95% interval. A verdict compares a run with its own seed prompt; this
 * compares runs whose seeds may differ, such as a workflow and a single prompt.
 */
export function versusTable(study: Pick<StudyRecord, "runs">, rival: string): ColumnTable {
  const runs = testedRuns(study);
  const rivals = runs.filter(({ optimizer }) => optimizer === rival);
  if (rivals.length === 0) throw new RangeError(`The study has no tested run of "${rival}"`);
  return from(
    rivals.flatMap((other) =>
      runs.filter((own) => own.task === other.task && own.seed === other.seed && own !== other)
        .map((own) => rowOf(own, other))
    ),
  );
}

function rowOf({ task, seed, optimizer, run, test }: TestedRun, rival: TestedRun) {
  const [own, theirs] = [test, rival.test].map(scoresOf);
  const pairs = testExamples(run).flatMap((example, i) =>
    own[i] === null || theirs[i] === null ? [] : [{ ...example, lead: 100 * (own[i] - theirs[i]) }]
  );
  const leadOf = (units: readonly (typeof pairs)[]) => meanOf(units.flat().map(({ lead }) => lead))!;
  const { low = null, high = null } = bootstrapInterval(clusters(pairs), leadOf, 0.95, seeded(seed, "versus")) ?? {};
  return { task, seed, optimizer, against: rival.optimizer, n: pairs.length, lead: leadOf([pairs]), low, high };
}

/** Each test example's score under the final prompts, averaged over the passes. */
function scoresOf({ best }: TestedRun["test"]): (number | null)[] {
  return best[0].map((_, i) => meanOf(best.map((pass) => pass[i]).filter(isScored).map(({ score }) => score)));
}
