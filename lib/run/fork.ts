import { resolve } from "node:path";
import { Journal } from "../store/journal.ts";
import type { Entry } from "../store/schema.ts";
import { checkOptions } from "../text/options.ts";
import { isSameSetting } from "./reopen.ts";
import { headerOf, type RunOptions, type Setup, setUp } from "./setup.ts";

/** What a fork may change. The task, the data and the model stay, since its scores are inherited. */
export interface ForkOptions extends Partial<Pick<RunOptions, "optimizer" | "reflector" | "budget" | "seed">> {
  /** The last iteration to inherit: by default, all so far. */
  at?: number;
}

/** What a fork takes over from its parent. */
export interface Inheritance {
  /** The last iteration that it inherits, and the one that the user asked for, if any. An extension inherits none. */
  iteration?: number;
  asked?: number;
  entries: Entry[];
}

/** A parent's setup, with a fork's changes. */
export function forkSetup(parent: Setup, options: ForkOptions): Setup {
  checkOptions("fork()", options, ["at", "optimizer", "reflector", "budget", "seed"]);
  const { optimizer, reflector, budget, seed } = { ...parent, ...options };
  return setUp({ ...parent, optimizer, reflector, budget, seed }, parent.cache, {
    former: parent.begun.former,
    inUse: parent.begun.inUse,
  });
}

/** The steps of the run in `parent` up to an iteration, and all its looks at the test set. */
export function inheritance(parent: string, folder: string, setup: Setup, asked?: number): Inheritance {
  if (resolve(folder) === resolve(parent)) throw new Error(`A fork needs a folder of its own: received ${folder}`);
  const { history, tests, notes, header } = Journal.read(parent);
  const iteration = asked ?? history.iterations;
  if (!Number.isInteger(iteration) || iteration < 0 || iteration > history.iterations) {
    throw new RangeError(`Cannot fork at iteration ${asked}: the run has made ${history.iterations}`);
  }
  const keepsMemo = isSameSetting(header.optimizer, headerOf(setup).optimizer);
  const steps = history.steps.filter((step) => step.iteration <= iteration)
    .map((step) => keepsMemo ? step : { ...step, memo: undefined, done: undefined });
  return { iteration, asked, entries: [...steps, ...tests, ...notes.filter((note) => note.iteration <= iteration)] };
}
