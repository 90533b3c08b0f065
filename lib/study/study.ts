import { join } from "node:path";
import { sum } from "simple-statistics";
import { Run } from "../ablation/run.ts";
import { SearchFailed } from "../run/barren.ts";
import { type Estimate, estimate, type EstimateRange } from "../run/estimate.ts";
import type { Watch } from "../run/events.ts";
import { begunAs, headerOf, type Setup, setUp } from "../run/setup.ts";
import { isSameSet, rowsOf } from "../run/verdict/looks.ts";
import { Journal } from "../store/journal.ts";
import { digest } from "../text/digest.ts";
import { grid, nameOf, placeOf, type StudyCell, type StudyOptions } from "./grid.ts";
import { StudyRecord, type StudyScreen, writeIndex } from "./record.ts";
import PQueue from "p-queue";

/** What the rest of a study will take. */
export interface StudyEstimate extends Estimate {
  /** The runs that are not finished. */
  runs: number;
}

/** A grid of ordinary runs, which share a reply cache and their models' limits on concurrency. */
export class Study extends StudyRecord {
  declare readonly runs: readonly (StudyCell & { run: Run })[];
  readonly #members: readonly { cell: StudyCell; setup: Setup; run: Run }[];
  readonly #screen: StudyScreen;
  readonly #shown: { watch?: Watch };

  /** Starts a study in a folder, or resumes the one that is there. Every run is checked before any is written. */
  constructor(folder: string, options: StudyOptions, screen: StudyScreen) {
    const shown: { watch?: Watch } = {};
    const cells = grid(options).map(({ cell, options }) => {
      return { cell, options, begun: begunAs(Journal.headerIn(join(folder, placeOf(cell))), options) };
    });
    // Runs are compared with each other, so one that is added takes the rules and the examples of those that are there.
    const former = cells.some(({ begun }) => begun.former);
    const planned = cells.map(({ cell, options }) => {
      const data = cells.find((other) => other.cell.task === cell.task && other.begun.data)?.begun.data;
      return { cell, setup: naming(cell, () => setUp(options, join(folder, "replies.sqlite"), { former, data })) };
    });
    const name = digest(planned.map(({ setup }) => ({ ...headerOf(setup), data: undefined }))).slice(0, 16);
    const sharing = runsSharing(options, planned.length);
    const members = planned.map(({ cell, setup: own }) => {
      const runs = sharing.get(cell.task)!;
      const setup = { ...own, study: runs > 1 ? { name, runs } : undefined };
      const watch: StudyScreen["watch"] = (run) => shown.watch ? within(shown.watch, nameOf(cell)) : screen.watch(run);
      return { cell, setup, run: new Run(join(folder, placeOf(cell)), setup, { ...screen, watch }) };
    });
    super(folder, members.map(({ cell, run }) => ({ ...cell, run })), screen);
    this.#members = members;
    this.#screen = screen;
    this.#shown = shown;
    writeIndex(folder, this.runs);
  }

  /** The calls, tokens and money that finishing will take, with each seed prompt scored once. It sends nothing. */
  estimate(): StudyEstimate {
    const parts = this.#members.map(({ run }) => run.estimate());
    const twins = Map.groupBy(this.#members, ({ cell, run }) => digest([cell.task, cell.seed, run.settings.task]));
    // Of the runs with one seed prompt, only the first to be tested pays for that prompt's scores.
    const shared = [...twins.values()].flatMap((same) => {
      const untested = same.filter(({ run }) => run.tests.length === 0).sort((a, b) =>
        +!b.run.steps[0] - +!a.run.steps[0]
      );
      return untested.slice(untested.length === same.length ? 1 : 0).map(({ setup, run }) => seedAlone(setup, run));
    });
    const range = (key: "calls" | "tokens" | "dollars"): EstimateRange => {
      const saved = sum(shared.map((part) => part[key]!.least));
      const end = (side: keyof EstimateRange) => Math.max(0, sum(parts.map((part) => part[key]![side])) - saved);
      return { least: end("least"), most: end("most") };
    };
    const result = {
      runs: parts.filter(({ calls }) => calls.most > 0).length,
      iterations: sum(parts.map(({ iterations }) => iterations)),
      calls: range("calls"),
      tokens: range("tokens"),
      dollars: parts.every(({ dollars }) => dollars) ? range("dollars") : null,
      warnings: [...new Set(parts.flatMap(({ warnings }) => warnings))],
    };
    return this.#screen.present(result, { kind: "estimate", estimate: result });
  }

  /** Shows the estimate, then finishes and tests every run. After a failure that is not one search's own, no more begin. */
  async finish(): Promise<this> {
    if (this.#shown.watch) throw new Error(`The study in ${this.folder} is already at work`);
    const watch = this.#shown.watch = this.#screen.follow(this, this.estimate());
    // A run that waits for its reflector leaves slots free, so there are as many runs at work as slots.
    const { model, reflector } = this.#members[0].setup;
    const failures = new Map<string, unknown>();
    const queue = new PQueue({ concurrency: Math.min(model.concurrency ?? 8, reflector.concurrency ?? 8) });
    await queue.addAll(this.#members.map(({ cell, run }) => async () => {
      try {
        if ([...failures.values()].every((error) => error instanceof SearchFailed)) await (await run.finish()).test();
      } catch (error) {
        const { message } = error as Error; // An interrupt or a bad key stops many runs, and is told once.
        if (!failures.has(message)) watch.hear({ kind: "notice", message: `${nameOf(cell)} stopped: ${message}` });
        failures.set(message, error);
      }
    }));
    this.#shown.watch = undefined;
    await watch.close();
    if (failures.size > 0) throw failures.values().next().value;
    return this;
  }
}

/** For each task, how many of the study's runs look at its test set. */
function runsSharing({ tasks }: StudyOptions, runs: number): Map<string, number> {
  const sets = Object.values(tasks).map(({ data }) => rowsOf(data.test));
  const sharing = (rows: string[]) => sets.filter((other) => isSameSet(rows, other)).length * runs / sets.length;
  return new Map(Object.keys(tasks).map((task, i) => [task, sharing(sets[i])]));
}

/** The estimate, in its `least`, of what is left of calibrating and testing a run's seed prompt. */
function seedAlone(setup: Setup, run: Run): Estimate {
  const idle = { evaluations: 0, reflections: 0 };
  const optimizer = { ...setup.optimizer, iterations: 0, plan: () => ({ least: idle, most: idle, shown: 0 }) };
  return estimate({ ...setup, optimizer, test: { ...setup.test, rescore: false } }, Journal.read(run.folder), false);
}

/** A run's part in its study's view. */
function within(study: Watch, name: string): Watch {
  return {
    signal: study.signal,
    close: () => Promise.resolve(),
    hear(event) {
      if (event.kind === "progress") study.hear({ ...event, label: `${name}. ${event.label}` });
      else study.hear(event.kind === "notice" ? { ...event, message: `${name}: ${event.message}` } : event);
    },
  };
}

function naming<T>(cell: StudyCell, make: () => T): T {
  try {
    return make();
  } catch (cause) {
    throw new Error(`Cannot set up ${nameOf(cell)}. ${(cause as Error).message}`, { cause });
  }
}
