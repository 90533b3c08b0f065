import { join, resolve } from "node:path";
import { attribute } from "../ablation/attribute.ts";
import { prune, type PruneOptions, uncut } from "../ablation/prune.ts";
import { type AblationOptions, Ablator, Allowance, callsPerExample, checkCalls } from "../ablation/sentence-scorer.ts";
import type { Input } from "../examples/example.ts";
import { type Budget, CapReached } from "../models/meter.ts";
import type { Step } from "../optimizers/step.ts";
import { forward, type Prompts, textsOf } from "../program/forward.ts";
import { type Attribution, type Pruning, type SentenceTable, storeAblation } from "../store/ablations.ts";
import { Journal } from "../store/journal.ts";
import { digest } from "../text/digest.ts";
import { type Estimate, estimate } from "./estimate.ts";
import { candidateOf, RunRecord, tunedNodes } from "./record.ts";
import type { RunEvent, Screen } from "./screen.ts";
import { checkSame, checkTest, headerOf, type RunOptions, type Setup, setUp, type TestOptions } from "./setup.ts";
import { Stepper } from "./steps.ts";
import type { Verdict } from "./verdict.ts";
import { inSession } from "./work.ts";

/** What a fork may change. The task, the data and the model stay, since its scores are inherited. */
export interface ForkOptions extends Partial<Pick<RunOptions, "optimizer" | "reflector" | "budget" | "seed">> {
  /** The last iteration to inherit: by default, all so far. */
  at?: number;
}

/** An optimization that can be stepped through. All that it does is in its folder, so it can be dropped at any time. */
export class Run extends RunRecord {
  /** Why `finish()` last stopped: the iterations were spent, the optimizer was done, or this cap was reached. */
  stopReason?: "iterations" | "done" | keyof Budget;
  /** All that the user has been told since the run was opened. */
  readonly notices: string[] = [];
  readonly #setup: Setup;
  readonly #listeners = new Set<(event: RunEvent) => unknown>();

  private constructor(journal: Journal, screen: Screen, setup: Setup) {
    super(journal, screen);
    this.#setup = setup;
  }

  /** Starts a run in a folder, or resumes the one that is there. */
  static open(folder: string, options: RunOptions, screen: Screen): Run {
    const setup = setUp(options, join(folder, "replies.sqlite")), header = headerOf(setup);
    const journal = Journal.open(folder, header);
    checkSame(folder, journal.header, header);
    return new Run(journal, screen, setup);
  }

  /** The calls, tokens and money that finishing and testing will take. It sends nothing. */
  estimate(): Estimate {
    const result = estimate(this.#setup, this.journal, this.verdict !== undefined);
    return this.screen.present(result, { kind: "estimate", estimate: result });
  }

  /** Scores the seed prompt on the calibration set. The first step does so anyway. */
  scoreSeed(): Promise<Step> {
    return this.#step((stepper) => stepper.seed());
  }

  /** Makes one iteration, even past the optimizer's last. */
  step(): Promise<Step> {
    return this.#step((stepper) => stepper.search());
  }

  /**
   * Scores your own wording like any candidate, and lets it join the search. It spends no iteration. In a
   * workflow, give the prompts by node: the others stay as the best candidate has them.
   */
  propose(prompt: string | Prompts): Promise<Step> {
    return this.#step((stepper) => stepper.edit(prompt));
  }

  /** Makes the remaining iterations, or as many as the budget allows. */
  async finish(): Promise<this> {
    const { optimizer: { iterations }, budget } = this.#setup;
    this.stopReason = undefined;
    this.stopReason = await this.#work({ searching: true, chart: true }, async (stepper) => {
      try {
        await stepper.seed();
        while (this.iterations < iterations && !this.journal.history.done) await stepper.search();
        return this.journal.history.done ? "done" : "iterations";
      } catch (error) {
        if (!(error instanceof CapReached)) throw error;
        const made = Number.isFinite(iterations) ? `${this.iterations} of ${iterations}` : this.iterations;
        const message = `The search stopped after ${made} iterations, to leave room for the ` +
          `test under the cap of ${budget[error.cap]} ${error.cap}. A higher cap goes on from here.`;
        this.#emit({ kind: "notice", message });
        return error.cap;
      }
    });
    return this;
  }

  /** Compares the best prompt with the seed on the test set. The same prompt gets its stored verdict again. */
  async test(options: TestOptions = {}): Promise<Verdict> {
    const { passes = this.#setup.test.passes, rescore = this.#setup.test.rescore } = options;
    const checked = checkTest({ passes, rescore });
    const { verdict } = await this.#work({}, (stepper) => stepper.test(checked));
    return this.screen.present(verdict, { kind: "verdict", verdict });
  }

  /** Tests the best prompt, and then each other that was calibrated and not dropped, as a further look. */
  async testCurve(): Promise<this> {
    await this.#work({}, async (stepper) => {
      const { chosen, calibrations } = this.journal.history;
      const others = [...calibrations].filter(([id, { status }]) => id !== 0 && id !== chosen && status !== "dropped")
        .map(([id]) => id);
      for (const id of [chosen, ...others]) await stepper.test(this.#setup.test, id);
    });
    return this;
  }

  /** Asks again for the calibration and test examples that are unscored, and for no others. */
  async retry(): Promise<this> {
    await this.#work({}, (stepper) => stepper.retry());
    return this;
  }

  /** Each sentence's effect on the score, from leaving it out on the calibration set. It shows as colour on the prompt. */
  async attribute(options: AblationOptions = {}): Promise<SentenceTable<Attribution>> {
    const calls = checkCalls(options.calls);
    return this.tabulate(
      await this.#work({ searching: true, calls }, async (stepper) => {
        const ablator = this.#ablator(stepper, options.candidate, options.node);
        return storeAblation(this.folder, await attribute(ablator, calls));
      }),
    );
  }

  /**
   * Cuts the sentences that the calibration score does not need, and enters the shorter prompt as a candidate. Cut from
   * the best, it becomes the best, so that `test()` and an export take it.
   */
  async prune(options: PruneOptions = {}): Promise<SentenceTable<Pruning>> {
    const calls = checkCalls(options.calls), { journal } = this;
    return this.tabulate(
      await this.#work({ searching: true, calls }, (stepper) => {
        const ablator = this.#ablator(stepper, options.candidate ?? uncut(journal, options.node), options.node);
        return prune(ablator, journal, { ...options, calls });
      }),
    );
  }

  /** The reply to a new input, under the best prompt. */
  async predict(input: Input): Promise<string> {
    return Object.values(await this.trace(input)).at(-1)!;
  }

  /** Each node's output on a new input, under the best prompts. */
  trace(input: Input): Promise<Record<string, string>> {
    const { program: { workflow, layout }, model, seed, data } = this.#setup;
    return this.#work({}, async ({ session }) => {
      const draw = (node: string) => [seed, "predict", ...layout.nodes ? [node] : []].join("/");
      const trace = await forward(
        workflow,
        this.best.prompts,
        { input, column: data.train[0].column },
        (request, node) => session.ask(workflow[node].model ?? model, request, draw(node)),
      );
      return textsOf(trace);
    });
  }

  /** A new run that inherits this one's history up to an iteration, its cache, and its looks at the test set. */
  // deno-lint-ignore require-await
  async fork(folder: string, { at, ...changes }: ForkOptions = {}): Promise<Run> {
    if (resolve(folder) === resolve(this.folder)) {
      throw new Error(`A fork needs a folder of its own: received ${folder}`);
    }
    const { history, tests, header: own } = Journal.read(this.folder), forkedAt = at ?? history.iterations;
    if (!Number.isInteger(forkedAt) || forkedAt < 0 || forkedAt > history.iterations) {
      throw new RangeError(`Cannot fork at iteration ${at}: the run has made ${history.iterations}`);
    }
    const { optimizer, reflector, budget, seed } = { ...this.#setup, ...changes };
    const setup = setUp({ ...this.#setup, optimizer, reflector, budget, seed }, this.#setup.cache),
      header = headerOf(setup);
    const sameOptimizer = digest(header.optimizer) === digest(own.optimizer);
    const steps = history.steps.filter(({ iteration }) => iteration <= forkedAt)
      .map((step) => sameOptimizer ? step : { ...step, memo: undefined, done: undefined });
    const journal = Journal.open(folder, { ...header, forkedAt }, [...steps, ...tests]);
    checkSame(folder, journal.header, { ...header, forkedAt: at ?? journal.header.forkedAt ?? forkedAt });
    return new Run(journal, this.screen, setup);
  }

  /** Listens to progress, steps and notices, until the function returned is called. A listener cannot harm the run. */
  on(listener: (event: RunEvent) => unknown): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  async #step(make: (stepper: Stepper) => Promise<Step>): Promise<Step> {
    const step = await this.#work({ searching: true }, make);
    return this.screen.present(step, { kind: "step", step, run: this });
  }

  #ablator({ session }: Stepper, id?: number, node?: string): Ablator {
    if (this.journal.history.steps.length === 0) {
      throw new Error("The run has scored no prompt yet. Call scoreSeed(), step() or finish() first.");
    }
    const candidate = candidateOf(this, id);
    return new Ablator(this.#setup, session, (event) => this.#emit(event), candidate, tunedNodes(candidate, node));
  }

  /** The lock and the cache are held only while there is work, so a run never needs closing. */
  #work<T>(
    mode: { searching?: boolean; chart?: boolean; calls?: number },
    work: (stepper: Stepper) => Promise<T>,
  ): Promise<T> {
    const { journal } = this, { budget, cache, data, program, signal, test } = this.#setup;
    const testCalls = 2 * test.passes * data.test.length * callsPerExample(program);
    return journal.writing(async () => {
      const meter = new Allowance(mode.calls ?? Infinity, budget, journal.spent, (change) => journal.charge(change));
      const watch = this.screen.watch(mode.chart ? this : undefined), deafen = this.on((event) => watch?.hear(event));
      const notify = (message: string) => this.#emit({ kind: "notice", message });
      return await inSession(
        { meter, cache, keptCalls: mode.searching ? testCalls : 0, signal, watch, notify },
        (session) => work(new Stepper(this.#setup, journal, session, (event) => this.#emit(event))),
      ).finally(deafen);
    });
  }

  #emit(event: RunEvent): void {
    if (event.kind === "notice") {
      if (this.notices.includes(event.message)) return;
      this.notices.push(event.message);
    }
    for (const listener of this.#listeners) {
      (async () => await listener(event))().catch((error) =>
        this.#emit({ kind: "notice", message: `A listener failed: ${error}` })
      );
    }
  }
}
