// More rows for a split that is in use. A row that has been trained or tested on must stay where it is.
import { sum } from "simple-statistics";
import { sample, seeded } from "../statistics/random.ts";
import { digest } from "../text/digest.ts";
import { nearDuplicates } from "./alike.ts";
import { dealByLabel, dealInTurn } from "./deal.ts";
import { clusters, type Example, inputKey, type SplitName, SPLITS, type Splits } from "./example.ts";
import { labelCounts } from "./labels.ts";
import { checkExamples } from "./split.ts";

/** A longer split, and what became of the rows that were given for it. */
export interface Extended {
  data: Splits;
  added: number;
  /** The old rows that were given with another target, which they now have. */
  corrected: number;
}

/**
 * Adds rows to a split, which may be only the new ones or a whole file. An old row is known by its input. A new one
 * goes with any old row that it shares a group with or nearly repeats, or where its `split` says, or else is dealt in
 * the old proportions.
 */
export function extendSplits(old: Splits, examples: readonly Example[], seed: number = 0): Extended {
  const given = Map.groupBy(checkExamples(examples, "examples"), inputKey);
  const before = Map.groupBy(SPLITS.flatMap((name) => old[name]), inputKey);
  const data = { train: [], calibration: [], test: [] } as Record<SplitName, Example[]>;
  const sides = new Map<Example, SplitName>();
  let corrected = 0;
  for (const name of SPLITS) {
    for (const example of old[name]) {
      const again = given.get(inputKey(example))?.filter(({ target }) => target !== undefined) ?? [];
      const isCorrected = again.length > 0 && again.every(({ target }) => digest(target) !== digest(example.target));
      const kept = isCorrected ? { ...example, target: again[0].target } : example;
      corrected += Number(isCorrected);
      data[name].push(kept);
      sides.set(kept, name);
    }
  }
  const fresh = withOwnIds([...given].flatMap(([key, rows]) => before.has(key) ? [] : rows), [...sides.keys()]);
  const parts = deal(fresh, sides, SPLITS.map((name) => old[name].length), seed);
  SPLITS.forEach((name, i) => data[name].push(...parts[i]));
  return { data, added: fresh.length, corrected };
}

/** Ids are often the numbers of rows, so those of a second file repeat the first's. */
function withOwnIds(fresh: readonly Example[], old: readonly Example[]): Example[] {
  const taken = new Set(old.map(({ id }) => id));
  return fresh.map((example) => {
    let { id } = example;
    for (let n = 2; taken.has(id); n++) id = `${example.id}-${n}`;
    taken.add(id);
    return { ...example, id };
  });
}

function deal(
  fresh: readonly Example[],
  sides: ReadonlyMap<Example, SplitName>,
  sizes: number[],
  seed: number,
): Example[][] {
  const all = [...fresh, ...sides.keys()];
  // A group binds more firmly than a likeness does. If old rows of several sides are alike, the test is kept clear.
  const bound = new Map<Example, SplitName>();
  const alike = clusters(all, nearDuplicates(all));
  for (const unit of [...alike, ...clusters(all)]) {
    const side = SPLITS.find((name) => unit.some((example) => sides.get(example) === name));
    if (side) { for (const example of unit) bound.set(example, side); }
  }
  const sideOf = (example: Example) => bound.get(example) ?? example.split;
  const free = alike.filter((unit) => !unit.some(sideOf));
  const parts = SPLITS.map((name) =>
    alike.flatMap((unit) =>
      unit.filter((one) => !sides.has(one) && (sideOf(one) ?? unit.map(sideOf).find(Boolean)) === name)
    )
  );
  const count = free.flat().length;
  const ends = sizes.map((_, i) => Math.round(count * sum(sizes.slice(0, i + 1)) / sum(sizes)));
  const wanted = ends.map((end, i) => end - (ends[i - 1] ?? 0));
  const open = [0, 1, 2].filter((part) => wanted[part] > 0);
  const hand = { units: sample(free, Infinity, seeded(seed, "extend")), wanted, places: () => open };
  const counts = count > 0 ? labelCounts(free.flat()) : undefined;
  const dealt = counts ? dealByLabel(hand, counts) : dealInTurn(hand);
  return parts.map((part, i) => [...part, ...dealt[i]]);
}
