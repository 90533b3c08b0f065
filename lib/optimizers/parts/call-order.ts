import { setImmediate } from "node:timers/promises";

/**
 * Lets jobs run side by side, but finishes them in the order that they were begun. Ids and records then come out the
 * same whichever reply is first. Once a job fails, so do all after it.
 */
export class CallOrder {
  readonly #jobs: Promise<unknown>[] = [];
  #last: Promise<unknown> = Promise.resolve();

  /** The result of `finish`, which is called once the job and all before it are done. */
  add<T, Result>(job: Promise<T>, finish: (value: T) => Result | Promise<Result>): Promise<Result> {
    const result = this.#last.then(() => job).then(finish);
    // The pause lets the code that awaits this result make its next call before the next result is handed out.
    this.#last = result.then(() => setImmediate());
    this.#jobs.push(Promise.allSettled([job, this.#last]));
    return result;
  }

  /** Waits for every job, even one that nobody awaits, and throws the first failure. */
  async drain(): Promise<void> {
    for (const job of this.#jobs) await job;
    await this.#last;
  }
}
