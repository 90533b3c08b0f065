import { adopted } from "./adopt.ts";
import type { AnyModel, CallOptions, ChatRequest, Embedder, Reply } from "./model.ts";

/** How far some work has come. */
export interface Progress {
  label: string;
  done: number;
  total: number;
  /** The mean score so far. */
  mean?: number;
}

/** What the calls of a session share. */
export interface SessionOptions extends Pick<CallOptions, "cache" | "meter">, Required<Pick<CallOptions, "notify">> {
  /** Any one of these abandons the work, and the requests in flight with it. */
  signals: (AbortSignal | undefined)[];
  /** Any one of these ends the work, but gives the requests in flight a moment to land. */
  interrupts?: (AbortSignal | undefined)[];
  report(progress: Progress): void;
}

/** That moment. A request that is given up is charged at its bound, and paid for again. */
const GRACE_MS = 3000;

const anyOf = (signals: (AbortSignal | undefined)[]) => AbortSignal.any(signals.filter((one) => one !== undefined));

/** One stretch of work, whose calls share a cache and a meter, and stop together. */
export class Session {
  readonly notify: SessionOptions["notify"];
  readonly report: SessionOptions["report"];
  readonly cache: SessionOptions["cache"];
  /** Aborts when the work is to end. */
  readonly signal: AbortSignal;
  readonly #halt = new AbortController();
  readonly #giveUp = new AbortController();
  readonly #options: CallOptions;
  readonly #calls = new Set<Promise<unknown>>();
  readonly #attended = new Set<(reason: unknown) => void>();
  #grace?: ReturnType<typeof setTimeout>;

  constructor({ signals, interrupts = [], report, ...shared }: SessionOptions) {
    this.notify = shared.notify;
    this.report = report;
    this.cache = shared.cache;
    this.signal = anyOf([...signals, ...interrupts]);
    this.signal.addEventListener("abort", this.#end);
    this.#options = { ...shared, signal: anyOf([...signals, this.#giveUp.signal]), halt: this.#halt.signal };
  }

  ask(model: AnyModel, request: ChatRequest, draw: string, inOrder?: boolean): Promise<Reply> {
    return this.#call(() => adopted(model).chat(request, { ...this.#options, draw, ...inOrder && { inOrder } }));
  }

  embed(model: Embedder, texts: readonly string[]): Promise<number[][]> {
    return this.#call(() => model.embed(texts, this.#options));
  }

  /** Makes any other call under the session's cache and caps. */
  send<T>(make: (options: CallOptions) => Promise<T>): Promise<T> {
    return this.#call(() => make(this.#options));
  }

  /** Aborts once nothing more is to be sent. */
  get halted(): AbortSignal {
    return this.#halt.signal;
  }

  /** Throws if the work is to end. */
  check(): void {
    this.signal.throwIfAborted();
    this.#options.meter?.checkClock();
  }

  /** Waits for a job that runs the user's code, such as a metric, but not past the end of the work. */
  attend<T>(job: Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#attended.add(reject);
      job.then(resolve, reject).finally(() => this.#attended.delete(reject));
    });
  }

  /** Waits for the requests in flight. */
  async close(): Promise<void> {
    this.#halt.abort(new Error("The work has ended"));
    await Promise.allSettled(this.#calls);
    this.signal.removeEventListener("abort", this.#end);
    clearTimeout(this.#grace);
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

  async #call<T>(make: () => Promise<T>): Promise<T> {
    this.check();
    const call = make();
    this.#calls.add(call);
    return await call.finally(() => this.#calls.delete(call));
  }

  readonly #end = (): void => {
    const { reason } = this.signal;
    this.#halt.abort(reason);
    for (const reject of this.#attended) reject(reason);
    this.#grace = setTimeout(() => this.#giveUp.abort(reason), GRACE_MS);
  };
}
