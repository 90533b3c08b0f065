import { adopted } from "./adopt.ts";
import type { CallOptions, ChatRequest, Embedder, Model, Reply } from "./model.ts";

/** One stretch of work, whose calls share a cache and a meter, and stop together. */
export class Session {
  readonly #halt = new AbortController();
  readonly #options: CallOptions;

  /** Any one of the signals abandons the work. */
  constructor(options: Pick<CallOptions, "cache" | "meter" | "notify"> & { signals: (AbortSignal | undefined)[] }) {
    const { signals, ...shared } = options;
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
