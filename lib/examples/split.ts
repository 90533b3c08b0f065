import { z } from "zod";
import { sample, seeded } from "../statistics/random.ts";
import { checkOptions } from "../text/options.ts";
import { nearDuplicates } from "./alike.ts";
import {
  clusters,
  type Example,
  exampleSchema,
  inputKey,
  inputText,
  type Link,
  type SplitName,
  SPLITS,
  type Splits,
} from "./example.ts";
import { dealByLabel, dealInTurn } from "./deal.ts";
import { labelCounts } from "./labels.ts";

/** How many examples go to training, calibration and test. */
export type SplitSizes = readonly [train: number, calibration: number, test: number];

/** Settings of `split()`. */
export interface SplitOptions {
  sizes?: SplitSizes;
  seed?: number;
  /** Also keeps together the examples that nearly repeat each other. Without it, a verdict cannot count on those. */
  nearDuplicates?: boolean;
  /** Gives each part its share of every label, and training at least one example of each. */
  stratify?: boolean;
}

/** The sizes that the reflector paper uses. */
export const PAPER: SplitSizes = [100, 150, 150];

/**
 * Splits examples at random: 100/150/150, or thirds of a smaller set. Examples with the same input or the same
 * `group` stay together, so a part may miss its size by a few. An example that names its `split` goes nowhere else;
 * if they all do, all are used, and half of the training set serves for calibration when none is marked for it.
 */
export function split(examples: readonly Example[], options: SplitOptions = {}): Splits {
  checkOptions("split()", options, ["sizes", "seed", "nearDuplicates", "stratify"]);
  const { sizes } = options;
  if (sizes) checkSizes(sizes, examples.length);
  const data = deal(examples, [], options);
  if (!options.nearDuplicates) return data;
  // Only the examples that are used are compared, since a file may have very many more.
  const used = SPLITS.flatMap((name) => data[name]);
  const marks = new Map(clusters(used).flatMap((unit) => unit.map((example) => [example, markOf(unit)])));
  const links = nearDuplicates(used).filter(([a, b]) => marks.get(used[a]) === marks.get(used[b]));
  if (links.length === 0) return data;
  return deal(used, links, { ...options, sizes: [data.train.length, data.calibration.length, data.test.length] });
}

function deal(
  examples: readonly Example[],
  links: readonly Link[],
  { sizes, seed = 0, stratify }: SplitOptions,
): Splits {
  const units = sample(clusters(examples, links), Infinity, seeded(seed, "split"));
  const marked = (name?: SplitName) => examples.filter((example) => example.split === name).length;
  const borrow = marked(undefined) === 0 && marked("calibration") === 0;
  const wanted = sizes ?? defaultSizes(examples.length, SPLITS.map(marked), borrow);
  const places = (unit: Example[]) => {
    const name = markOf(unit);
    return name === undefined ? [0, 1, 2] : name === "train" && borrow ? [0, 1] : [SPLITS.indexOf(name)];
  };
  const counts = stratify ? labelCounts(examples) : undefined;
  const parts = counts ? dealByLabel({ units, wanted, places }, counts) : dealInTurn({ units, wanted, places });
  const empty = parts.findIndex((part) => part.length === 0);
  if (empty >= 0) {
    throw new RangeError(
      `Cannot split ${examples.length} examples (${units.length} independent): none is left for ${SPLITS[empty]}`,
    );
  }
  return { train: parts[0], calibration: parts[1], test: parts[2] };
}

function defaultSizes(n: number, [train, calibration, test]: number[], borrow: boolean): SplitSizes {
  if (borrow) return [Math.ceil(train / 2), Math.floor(train / 2), test];
  if (train + calibration + test === n) return [train, calibration, test];
  return n >= PAPER[0] + PAPER[1] + PAPER[2] ? PAPER : thirds(n);
}

/** Sizes that share out `n` examples evenly. */
function thirds(n: number): SplitSizes {
  return [Math.floor(n / 3), Math.floor((n + 1) / 3), Math.ceil(n / 3)];
}

function checkSizes(sizes: SplitSizes, available: number): void {
  if (sizes.length !== 3 || !sizes.every((size) => Number.isInteger(size) && size > 0)) {
    throw new RangeError(`A split needs three positive whole sizes: received ${sizes.join("/")}`);
  }
  const needed = sizes[0] + sizes[1] + sizes[2];
  if (needed > available) {
    throw new RangeError(`A split of ${sizes.join("/")} needs ${needed} examples, and there are ${available}`);
  }
}

function markOf(unit: Example[]): SplitName | undefined {
  const [first, ...others] = unit.filter((example) => example.split);
  const rival = others.find((example) => example.split !== first.split);
  if (rival) {
    throw new Error(
      `Examples ${first.id} and ${rival.id} share an input or a group, but are marked ${first.split} and ${rival.split}`,
    );
  }
  return first?.split;
}

/** Checks a list of examples that a user brings, and returns it as plain data. */
export function checkExamples(examples: unknown, name: string): Example[] {
  const { data, error } = z.array(exampleSchema).min(1).safeParse(examples);
  if (error) {
    const detail = z.prettifyError({ issues: error.issues.slice(0, 3) });
    throw new TypeError(`${name} must be a list of { id, input, target }:\n${detail}`);
  }
  const twice = [...Map.groupBy(data, (example) => example.id)].find(([, same]) => same.length > 1);
  if (twice) throw new Error(`${name} has the id ${twice[0]} more than once`);
  return data;
}

/** Checks splits that a user brings: an input or a group on two sides would make the verdict worthless. */
export function checkSplits(data: Splits): Splits {
  const [train, calibration, test] = SPLITS.map((name) => checkExamples(data?.[name], `data.${name}`));
  const checked = { train, calibration, test };
  const sides = new Map<string, SplitName>();
  for (const name of SPLITS) {
    for (const example of checked[name]) {
      const keys = [[`input ${inputKey(example)}`, `input "${inputText(example.input).slice(0, 80)}"`]];
      if (example.group) keys.push([`group ${example.group}`, `group "${example.group}"`]);
      for (const [key, what] of keys) {
        const side = sides.get(key) ?? name;
        if (side !== name) throw new Error(`The ${what} is in both ${side} and ${name}. Remove one, or use split().`);
        sides.set(key, name);
      }
    }
  }
  return checked;
}
