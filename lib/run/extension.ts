import { resolve } from "node:path";
import { type Example, inputKey, SPLITS, type Splits } from "../examples/example.ts";
import { carriedMemo } from "../optimizers/joint/memo.ts";
import { seedOf } from "../program/blueprint.ts";
import { withoutTurns } from "../program/turns.ts";
import type { Note } from "../reflection/notes.ts";
import { Journal } from "../store/journal.ts";
import type { RunHeader } from "../store/schema.ts";
import { demonstrationsOf } from "./candidates.ts";
import type { ForkOptions } from "./fork.ts";
import { begunAs, type RunOptions, type Setup, setUp } from "./setup.ts";

/** What `run.extend()` takes. Whatever it leaves out stays as the run has it. */
export interface ExtendOptions extends Omit<ForkOptions, "at">, Pick<RunOptions, "model"> {
  /** The new rows, or all the rows. */
  examples: readonly Example[];
}

/** The setup of the run in a folder, and the notes that it begins with if it is new and extends another. */
export function opening(folder: string, options: RunOptions, defaultCache: string): { setup: Setup; notes?: Note[] } {
  const stored = Journal.headerIn(folder);
  const { extend } = options;
  if (extend !== undefined && resolve(extend) === resolve(folder)) {
    throw new Error(`A run that extends another needs a folder of its own: received ${folder}`);
  }
  if (extend !== undefined && stored && !stored.inUse) {
    throw new Error(`The run in ${folder} extends no other. Use a new folder.`);
  }
  if (extend === undefined || stored) return { setup: setUp(options, defaultCache, begunAs(stored, options)) };

  const parent = Journal.read(extend);
  const { header } = parent;
  if (header.redacted) {
    throw new Error(`The run in ${extend} is a recording without its examples, so it cannot be extended.`);
  }
  const inUse = inUseOf(parent);
  const setup = setUp(options, defaultCache, { former: !header.rules && !options.regrade, inUse });
  const [was, now] = [withoutTurns(inUse.prompts), setup.program.seed].map((prompts) =>
    Object.keys(prompts).sort().join(", ")
  );
  if (was !== now) throw new Error(`The run in ${extend} has the prompts ${was}, and this task has ${now}.`);
  checkSides(header.data, setup.data);
  return { setup, notes: parent.notes.map((note) => ({ ...note, iteration: 0 })) };
}

function inUseOf({ header, history, tests }: Journal): NonNullable<RunHeader["inUse"]> {
  const { chosen, candidates, steps } = history;
  const memo = header.optimizer.name === "joint" &&
    (steps.findLast(({ kind }) => kind === "search")?.memo ?? header.inUse?.memo);
  const shown = chosen > 0 ? [...demonstrationsOf(candidates, chosen)] : [];
  return {
    prompts: candidates[chosen]?.prompts ?? header.inUse?.prompts ?? seedOf(header.task),
    demonstrations: shown.length > 0 ? shown : undefined,
    looks: Math.max(header.inUse?.looks ?? 0, ...tests.map(({ verdict }) => verdict.look)),
    memo: carriedMemo(memo, chosen, Math.min(1, chosen)),
  };
}

function checkSides(old: Splits, data: Splits): void {
  const places = new Map(
    SPLITS.flatMap((name) => data[name].map((example) => [`${example.id} ${inputKey(example)}`, name])),
  );
  for (const name of SPLITS) {
    const moved = old[name].find((example) => places.get(`${example.id} ${inputKey(example)}`) !== name);
    if (moved) {
      throw new Error(`Example ${moved.id} was in ${name}, and must stay there. Let run.extend() add the rows.`);
    }
  }
}
