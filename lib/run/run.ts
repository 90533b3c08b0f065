import type { Input } from "../examples/example.ts";
import { extendSplits } from "../examples/extend.ts";
import { CappedMeter } from "../models/capped-meter.ts";
import { type Budget, CapReached } from "../models/meter.ts";
import type { Step } from "../optimizers/step.ts";
import { forward } from "../program/forward.ts";
import type { Prompts } from "../program/nodes.ts";
import { textsOf } from "../program/outcome.ts";
import { Journal } from "../store/journal.ts";
import { storeNotice } from "../store/notices.ts";
import type { Verdict } from "../store/verdict.ts";
import { type Agreement, agreement, type GradedReply } from "./agreement.ts";
import { checkFruitful } from "./barren.ts";
import { type Estimate, estimate, testCalls } from "./estimate.ts";
import type { RunEvent } from "./events.ts";
import { type ExtendOptions, opening } from "./extension.ts";
import { type ForkOptions, forkSetup, type Inheritance, inheritance } from "./fork.ts";
import { addNote, type NoteOptions } from "./note.ts";
import { RunRecord, type RunScreen } from "./record.ts";
import { regrade } from "./regrade.ts";
import { checkSame } from "./reopen.ts";
import { inSession } from "./session.ts";
import { checkTest, headerOf, type Setup, type TestOptions } from "./setup.ts";
import { Stepper } from "./stepper.ts";
import { Tester } from "./tester.ts";
import { checkOptions } from "../text/options.ts";
import { type DiagnoseOptions, type Diagnosis, diagnosis } from "./diagnose.ts";
import { inWords, type Oddity } from "./diagnosis/oddity.ts";
import { promptOddities } from "./diagnosis/prompt.ts";
import { lengthNotice } from "./length.ts";
import { checkCurrent } from "./outdated.ts";

/** How a stretch of work is done. */
interface WorkMode {
  /** It must leave room under the caps for the test. */
  searching?: boolean;
  /** It is shown with a live chart. */
  chart?: boolean;
  /** A cap of its own. */
  calls?: number;
}

/** What a single test may be told besides. */
export interface TestConsent {
  /** In a notebook, tests the best prompt so far, though the search was interrupted or failed. */
  unfinished?: boolean;
}

/** The oddities that change what a gain means, and so go with the verdict, as the prompt's own do. */
const LASTING: readonly Oddity["kind"][] = ["conflicts", "format", "cut off", "unseen labels"];

const REREAD = "The run goes on with the examples that it stored. The version that began it read their file " +
  "differently, so any change to the file since then is not seen. A new folder takes the file as it reads today.";

/** An optimization that can be stepped through. All that it does is in its folder, so it can be dropped at any time. */
export class SearchRun extends RunRecord {
  /** Why `finish()` last stopped: the iterations were spent, the optimizer was done, or this cap was reached. */
  stopReason?: "iterations" | "done" | keyof Budget;
  /** All that the user has been told since the run was opened. */
  readonly notices: string[] = [];
  readonly #setup: Setup;
  readonly #listeners = new Set<(event: RunEvent) => unknown>();

  /** What was found on opening, to be told when work begins. */
  readonly #doubts: readonly string[];

  /** The ways of searching that failed when they were last tried. */
  readonly #brokenOff = new Set<"step()" | "finish()">();

  /** Starts a run in a folder, after the entries that a fork inherits, or resumes the one that is there. */
  constructor(folder: string, setup: Setup, screen: RunScreen, fork?: Inheritance) {
    const header = headerOf(setup);
    super(Journal.open(folder, { ...header, forkedAt: fork?.iteration }, fork?.entries), screen);
    const forkedAt = fork && (fork.asked ?? this.journal.header.forkedAt ?? fork.iteration);
    const given = { ...header, forkedAt };
    const regraded = setup.regrade ? regrade(this.journal, given, setup.cache, fork?.entries) : [];
    const doubts = checkSame(folder, this.journal.header, given);
    this.#doubts = [...regraded, ...doubts, ...setup.begun.data ? [REREAD] : [], ...promptOddities(setup).map(inWords)];
    this.#setup = setup;
  }

  /** The calls, tokens and money that finishing and testing will take. It sends nothing. */
  estimate(): Estimate {
    const result = estimate(this.#setup, this.journal, this.verdict !== undefined);
    return this.screen.present(result, { kind: "estimate", estimate: result });
  }

  /** Scores a few examples, and says what is odd. The search pays for none of them again. */
  async diagnose(options: DiagnoseOptions = {}): Promise<Diagnosis> {
    checkOptions("diagnose()", options, ["examples"]);
    const { examples = 20 } = options;
    if (!Number.isInteger(examples) || examples < 0) {
      throw new RangeError(`'examples' must be a whole number: received ${examples}`);
    }
    const found = await this.work({ searching: true }, async (stepper) => {
      const made = diagnosis(this.#setup, examples > 0 ? await stepper.sample(examples) : undefined);
      for (const oddity of made.oddities.filter(({ kind }) => LASTING.includes(kind))) {
        storeNotice(this.folder, { message: inWords(oddity) });
      }
      return made;
    });
    return this.screen.present(found, { kind: "diagnosis", diagnosis: found });
  }

  /** Has the judge grade replies whose grades are known, and says how far it agrees. That goes with the verdict. */
  async agreement(replies: readonly GradedReply[]): Promise<Agreement> {
    const found = await this.work({ searching: true }, async ({ session }) => {
      const made = await agreement(this.#setup, replies, session);
      storeNotice(this.folder, { message: made.sentence });
      return made;
    });
    return this.screen.present(found, { kind: "agreement", agreement: found });
  }

  /** Tells the reflector something, in general or about one example. It reads every note from the next step on. */
  async note(text: string, options: NoteOptions = {}): Promise<void> {
    await this.journal.writing(() => Promise.resolve(addNote(this.journal, text, options)));
  }

  /** Scores the seed prompt on the calibration set. The first step does so anyway. */
  scoreSeed(): Promise<Step> {
    return this.#step((stepper) => stepper.seed());
  }

  /**
   * Makes one iteration, even past the optimizer's last. Given the `iteration` that is meant, it only shows one that
   * has been made, so a cell can be run again.
   */
  async step(options: { iteration?: number } = {}): Promise<Step> {
    checkOptions("step()", options, ["iteration"]);
    const { iteration: meant } = options;
    if (meant !== undefined && meant !== this.iterations + 1) {
      const made = this.steps.find(({ kind, iteration }) => kind === "search" && iteration === meant);
      if (made) return made;
      throw new RangeError(`Cannot make iteration ${meant}, as the next is ${this.iterations + 1}`);
    }
    this.#brokenOff.add("step()");
    const step = await this.#step((stepper) => stepper.search());
    this.#brokenOff.delete("step()");
    return step;
  }

  /**
   * Scores your own wording like any candidate, and lets it join the search. It spends no iteration. In a
   * workflow, give the prompts by node: the others stay as the best candidate has them.
   */
  propose(prompt: string | Prompts): Promise<Step> {
    return this.#step((stepper) => stepper.edit(prompt));
  }

  /** Makes the remaining iterations, or as many as the budget allows. A search that cannot work throws `SearchFailed`. */
  async finish(): Promise<this> {
    const { iterations } = this.#setup.optimizer;
    this.stopReason = undefined;
    this.#brokenOff.add("finish()");
    this.stopReason = await this.work({ searching: true, chart: true }, async (stepper) => {
      try {
        await stepper.seed();
        while (this.iterations < iterations && !this.journal.history.done) {
          await stepper.search();
          checkFruitful(this.journal.history, false);
        }
        checkFruitful(this.journal.history, true);
        return this.journal.history.done ? "done" : "iterations";
      } catch (error) {
        if (!(error instanceof CapReached)) throw error;
        const made = Number.isFinite(iterations) ? `${this.iterations} of ${iterations}` : this.iterations;
        const message = `The search stopped after ${made} iterations, to leave room for the ` +
          `test under the cap of ${error.limit} ${error.cap}. A higher cap goes on from here.`;
        this.#emit({ kind: "notice", message }, this.iterations);
        return error.cap;
      } finally {
        const { header, history } = this.journal;
        for (const message of lengthNotice(header, history)) this.#emit({ kind: "notice", message, passing: true });
      }
    });
    this.#brokenOff.clear();
    return this;
  }

  /** Compares the best prompt with the seed on the test set. The same prompt gets its stored verdict again. */
  async test(options: TestOptions & TestConsent = {}): Promise<Verdict> {
    const { unfinished, ...rest } = { ...options };
    const checked = checkTest(typeof options === "object" ? rest : options, this.#setup.test);
    if (!unfinished) this.#refuseBrokenOff();
    const { verdict } = await this.work({}, (_, tester) => tester.test(checked));
    return this.told(verdict);
  }

  /** Tests the best prompt, and then each other that was calibrated and not dropped, as a further look. */
  async testCurve(): Promise<this> {
    this.#refuseBrokenOff();
    await this.work({}, async (_, tester) => {
      const { chosen, calibrations } = this.journal.history;
      const others = [...calibrations].filter(([id, { status }]) => id !== 0 && id !== chosen && status !== "dropped")
        .map(([id]) => id);
      for (const id of [chosen, ...others]) await tester.test(this.#setup.test, id);
    });
    return this;
  }

  /** Asks again for the calibration and test examples that are unscored, and for no others. */
  async retry(): Promise<this> {
    await this.work({}, async (stepper, tester) => {
      await stepper.retry();
      await tester.retry();
    });
    return this;
  }

  /** The reply to a new input, under the best prompt. */
  async predict(input: Input): Promise<string> {
    return Object.values(await this.trace(input)).at(-1)!;
  }

  /** Each node's output on a new input, or a program's calls and logs, under the best prompts. */
  trace(input: Input): Promise<Record<string, string>> {
    const { program: { nodes, layout }, runner, model, seed, data } = this.#setup;
    return this.work({}, async ({ session }) => {
      if (runner) {
        const job = { prompts: this.best.prompts, example: { id: "new", input }, draw: `${seed}/predict` };
        const { trace, fault } = await runner.run(session, job);
        if (fault) throw new Error(fault);
        return textsOf(trace);
      }
      const draw = (node: string) => [seed, "predict", ...layout.nodes ? [node] : []].join("/");
      const trace = await forward(
        nodes,
        this.best.prompts,
        { input, column: data.train[0].column },
        (request, node, own = model) => session.ask(own, request, draw(node)),
      );
      return textsOf(trace);
    });
  }

  /** A new run that inherits this one's history up to an iteration, its cache, and its looks at the test set. */
  // deno-lint-ignore require-await
  async fork(folder: string, options: ForkOptions = {}): Promise<this> {
    const setup = forkSetup(this.#setup, options);
    return this.#another(folder, setup, inheritance(this.folder, folder, setup, options.at));
  }

  /**
   * A new run that goes on from the best prompt, with more examples. Old ones keep their side of the split, and the
   * verdict is also given against that prompt. It inherits the notes, the cache and the looks at the test set.
   */
  // deno-lint-ignore require-await
  async extend(folder: string, options: ExtendOptions): Promise<this> {
    checkOptions("extend()", options, ["examples", "optimizer", "model", "reflector", "budget", "seed"]);
    const { examples, ...changes } = options;
    const { task, data: old, optimizer, model, reflector, budget, seed, cache, test, signal } = this.#setup;
    const { data, added, corrected } = extendSplits(old, examples, changes.seed ?? seed);
    if (added + corrected === 0) throw new RangeError(`The run in ${this.folder} has all of these examples already.`);
    const own = { task, optimizer, model, reflector, budget, seed, cache, test, signal };
    const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined));
    const { setup, notes = [] } = opening(folder, { ...own, ...given, data, extend: this.folder }, cache);
    return this.#another(folder, setup, { entries: notes });
  }

  #another(folder: string, setup: Setup, inherited: Inheritance): this {
    const Kind = this.constructor as new (...parts: ConstructorParameters<typeof SearchRun>) => this;
    return new Kind(folder, setup, this.screen, inherited);
  }

  /** Listens to progress, steps and notices, until the function returned is called. A listener cannot harm the run. */
  on(listener: (event: RunEvent) => unknown): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  #refuseBrokenOff(): void {
    const [call] = this.#brokenOff;
    if (!call || !this.screen.runsOnAfterFailure) return;
    throw new Error(
      `The last ${call} did not end, and a test uses up a look at the test set. Run ${call} again to go on. To test ` +
        "the best prompt so far, call test({ unfinished: true }).",
    );
  }

  async #step(make: (stepper: Stepper) => Promise<Step>): Promise<Step> {
    const step = await this.work({ searching: true }, make);
    return this.screen.present(step, { kind: "step", step, run: this });
  }

  /** Does some work as the only writer. The lock and the cache are held only meanwhile, so a run never needs closing. */
  protected work<T>(mode: WorkMode, job: (stepper: Stepper, tester: Tester) => Promise<T>): Promise<T> {
    const { journal } = this;
    const { budget, cache, signal } = this.#setup;
    const keptCalls = mode.searching ? testCalls(this.#setup, journal) : 0;
    const hear = (event: RunEvent) => this.#emit(event);
    return journal.writing(async () => {
      if (this.screen.runsOnAfterFailure) checkCurrent(this.folder);
      this.failure = undefined;
      const meter = new CappedMeter(mode.calls ?? Infinity, budget, journal.spent, (change) => journal.charge(change));
      const view = this.screen.watch(mode.chart ? this : undefined);
      const unlisten = this.on((event) => view.hear(event));
      const watch = { signal: view.signal, hear, close: () => view.close() };
      return await inSession({ meter, cache, keptCalls, signal, watch }, (session) => {
        for (const message of this.#doubts) session.notify(message);
        const stepper = new Stepper(this.#setup, journal, session, hear);
        return job(stepper, new Tester(this.#setup, journal, session));
      }).catch((error) => {
        this.failure = error instanceof Error ? error.message : String(error);
        throw error;
      }).finally(unlisten);
    });
  }

  #emit(event: RunEvent, stoppedAt?: number): void {
    if (event.kind === "notice") {
      if (this.notices.includes(event.message)) return;
      this.notices.push(event.message);
      if (!event.passing) storeNotice(this.folder, { message: event.message, stoppedAt });
    }
    for (const listener of this.#listeners) {
      (async () => await listener(event))().catch((error) =>
        this.#emit({ kind: "notice", message: `A listener failed: ${error}`, passing: true })
      );
    }
  }
}
