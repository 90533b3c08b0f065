import { type ColumnTable, from } from "arquero";
import { type Example, isConversation, targetText } from "../examples/example.ts";
import { isSuccess } from "../metrics/metric.ts";
import { History } from "../optimizers/history.ts";
import { isScored, type Outcome } from "../program/outcome.ts";
import type { RunRecord } from "../run/record.ts";
import { digest } from "../text/digest.ts";
import { checkOptions } from "../text/options.ts";
import { namedRuns, type RunCollection } from "./across.ts";
import { meanOf } from "./rows.ts";

/** How `errorTable()` sorts the examples. */
export interface ErrorTableOptions {
  /** "target" by default; or "group", a column of the input, or a function. A list counts under each of its members. */
  by?: string | ((example: Example) => unknown);
  /** Whose stored outcomes to read: the calibration set's by default. */
  split?: "calibration" | "test";
}

const COLUMNS = ["run", "value", "n", "errors", "rate", "mean", "seedErrors", "fixed", "broken", "examples"];

/** A row for each run and each kind of example: the best prompt's errors, and how they differ from the seed's. */
export function errorTable(runs: RunCollection, options: ErrorTableOptions = {}): ColumnTable {
  checkOptions("errorTable()", options, ["by", "split"]);
  const { by = "target", split = "calibration" } = options;
  if (split !== "calibration" && split !== "test") {
    throw new RangeError(`'split' must be "calibration" or "test": received ${split}`);
  }
  const rows = namedRuns(runs).flatMap(({ name, run }) => {
    if (run.settings.redacted && typeof by !== "function") {
      throw new Error(`The run "${name}" is a recording with only its examples' ids. Give 'by' a function of the id.`);
    }
    const [seed, best] = outcomesOf(run, name, split)
      .map((outcomes) => new Map(outcomes.filter(isScored).map((outcome) => [outcome.example, outcome])));
    const sorted = run.data[split].filter(({ id }) => best.has(id)).flatMap((example) => {
      const values = [typeof by === "function" ? by(example) : valueOf(example, by)].flat();
      return [...new Set(values.length > 0 ? values : [null])].map((value) => ({
        id: example.id,
        value: value ?? null,
      }));
    });
    return [...Map.groupBy(sorted, ({ value }) => targetText(value))]
      .sort(([a], [b]) => a.localeCompare(b, "en", { numeric: true })).map(([, members]) => {
        const ids = members.map(({ id }) => id);
        const wrong = ids.filter((id) => !isSuccess(best.get(id)!));
        const both = ids.filter((id) => seed.has(id));
        const before = both.filter((id) => !isSuccess(seed.get(id)!));
        const wrongNow = new Set(wrong);
        const wrongBefore = new Set(before);
        return {
          run: name,
          value: members[0].value,
          n: ids.length,
          errors: wrong.length,
          rate: wrong.length / ids.length,
          mean: meanOf(ids.map((id) => best.get(id)!.score)),
          seedErrors: before.length,
          fixed: wrongBefore.difference(wrongNow).size,
          broken: both.filter((id) => wrongNow.has(id) && !wrongBefore.has(id)).length,
          examples: wrong,
        };
      });
  });
  return from(rows, COLUMNS);
}

/** The seed's outcomes and the best prompt's. Of a test, they are those of the first pass. */
function outcomesOf(run: RunRecord, name: string, split: "calibration" | "test"): (readonly Outcome[])[] {
  const { id, prompts } = run.best;
  if (split === "test") {
    const test = run.tests.findLast((test) => digest(test.prompts) === digest(prompts));
    if (test) return [test.seed[0], test.best[0]];
    throw new Error(`The best prompt of the run "${name}" has not been tested. Call test() first.`);
  }
  const { calibrations } = new History(run.steps);
  if (calibrations.has(id)) return [0, id].map((id) => calibrations.get(id)!.outcomes);
  throw new Error(`The best prompt of the run "${name}" has not been calibrated. If it is tested, use split: "test".`);
}

function valueOf({ id, input, target, group, column = "input" }: Example, by: string): unknown {
  const given = typeof input === "string" ? { [column]: input } : input;
  const fields = isConversation(given) ? {} : given;
  const columns: Record<string, unknown> = { target, group, ...fields };
  if (Object.hasOwn(columns, by)) return columns[by];
  throw new RangeError(
    `Example ${id} has no column "${by}". Choose from ${Object.keys(columns).join(", ")}, or give a function.`,
  );
}
