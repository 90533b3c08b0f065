import { type ColumnTable, from } from "arquero";
import { clusters } from "../examples/example.ts";
import type { RunRecord } from "../run/record.ts";
import type { StudyRecord } from "../run/recording.ts";
import { bootstrapInterval } from "../statistics/intervals.ts";
import { seeded } from "../statistics/random.ts";
import { isScored } from "../workflow/step.ts";
import { meanOf } from "./rows.ts";

/**
 * Each run's final prompts against those of a rival on the same task and seed: the mean difference of their scores on
 * the test examples, in points, with a paired 95% interval. A verdict compares a run with its own seed prompt; this
 * compares runs whose seeds may differ, such as a workflow and a single prompt.
 */
export function versusTable({ runs }: Pick<StudyRecord, "runs">, rival: string): ColumnTable {
  const tested = runs.filter(({ run }) => run.verdict), rivals = tested.filter(({ optimizer }) => optimizer === rival);
  if (rivals.length === 0) throw new RangeError(`The study has no tested run of "${rival}"`);
  return from(
    rivals.flatMap(({ task, seed, run: other }) =>
      tested.filter((member) => member.task === task && member.seed === seed && member.run !== other).map(
        ({ optimizer, run }) => {
          const [own, theirs] = [run, other].map(scoresOf);
          const pairs = run.data.test.flatMap((example, i) => {
            // A recording has no inputs, and its examples must not count as one for that.
            const input = run.settings.redacted ? example.id : example.input;
            return own[i] === null || theirs[i] === null
              ? []
              : [{ ...example, input, lead: 100 * (own[i] - theirs[i]) }];
          });
          const leadOf = (units: readonly (typeof pairs)[]) => meanOf(units.flat().map(({ lead }) => lead))!;
          const { low = null, high = null } =
            bootstrapInterval(clusters(pairs), leadOf, 0.95, seeded(seed, "versus")) ?? {};
          return { task, seed, optimizer, against: rival, n: pairs.length, lead: leadOf([pairs]), low, high };
        },
      )
    ),
  );
}

/** Each test example's score under the final prompts, averaged over the passes. */
function scoresOf({ tests, verdict }: RunRecord): (number | null)[] {
  const { best } = tests.find((test) => test.verdict === verdict)!;
  return best[0].map((_, i) => meanOf(best.map((pass) => pass[i]).filter(isScored).map(({ score }) => score)));
}
