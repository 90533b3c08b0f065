import { adopted } from "./adopt.ts";
import type { CallOptions, ChatRequest, Embedder, Model, Reply } from "./model.ts";

/** How far some work has come. */
export interface Progress {
  label: string;
  done: number;
  total: number;
  /** The mean score so far. */
  mean?: number;
}

/** What the calls of a session share. */
export interface SessionOptions extends Pick<CallOptions, "cache" | "meter"> {
  /** Any one of these abandons the work. */
  signals: (AbortSignal | undefined)[];
  /** Hears of anything that the user should know. */
  notify(message: string): void;
  report(progress: Progress): void;
}

/** One stretch of work, whose calls share a cache and a meter, and stop together. */
export class Session {
  readonly notify: SessionOptions["notify"];
  readonly report: SessionOptions["report"];
  readonly #halt = new AbortController();
  readonly #options: CallOptions;

  constructor({ signals, report, ...shared }: SessionOptions) {
    this.notify = shared.notify;
    this.report = report;
    this.#options = {
      ...shared,
      signal: AbortSignal.any(signals.filter((signal) => signal !== undefined)),
      halt: this.#halt.signal,
    };
  }

  ask(model: Model, request: ChatRequest, draw: string): Promise<Reply> {
    return adopted(model).chat(request, { ...this.#options, draw });
  }

  embed(model: Embedder, texts: readonly string[]): Promise<number[][]> {
    return model.embed(texts, this.#options);
  }

  /**
   * The results of jobs that are under way. Once one fails, no more requests are sent; but those in flight are
   * paid for, so they are awaited and stored before the first failure is thrown.
   */
  async all<T>(jobs: readonly Promise<T>[]): Promise<T[]> {
    await Promise.all(jobs.map((job) => job.catch((error) => this.#halt.abort(error))));
    this.#halt.signal.throwIfAborted();
    return Promise.all(jobs);
  }
}
