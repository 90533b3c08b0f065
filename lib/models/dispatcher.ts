import { setImmediate as nextTurn } from "node:timers/promises";
import { digest } from "../text/digest.ts";
import { type CallBound, CapReached } from "./meter.ts";
import { type CallOptions, type ChatRequest, type Model, ModelError } from "./model.ts";
import { type Failures, Pace, type RetryLimits } from "./pace.ts";
import { Retry } from "./retry.ts";
import { dollarsFor, type Price, type Tokens, type Usage } from "./usage.ts";
import PQueue from "p-queue";

/** The request was not sent here: another dispatcher has it, and will charge for it. */
export class HandedOver<T> extends Error {
  constructor(readonly result: () => Promise<T>) {
    super("Another model has taken the request over");
  }
}

/** How hard a model may be worked, and what it charges. */
export interface Limits extends RetryLimits {
  concurrency: number;
  price?: Price;
  /** Nothing is billed for a request. */
  isFree?: boolean;
}

/** The limits of a model that names none. */
export const DEFAULT_LIMITS: Limits = { concurrency: 8, backoffMs: 150 };

/** A request, and the way to send it once. */
export interface Job<T> {
  request: object;
  /** The most that it can use, as it will be sent. */
  bound(): Tokens;
  send(): Promise<T>;
  /** It goes before all that are waiting. */
  isUrgent?: boolean;
}

const OVERRUN = "The server billed more for a request than its limit and price allow, as it may for reasoning. Later " +
  "requests are charged at twice the highest such bill until they are settled. A still higher one could pass the cap.";

const FREE: Usage = { input: 0, output: 0, dollars: 0 };

/** What a request shares with the others of its prompt: its first message, or the start of that if it is the only one. */
function prefixOf({ messages = [] }: Partial<ChatRequest>): string {
  return messages[0]?.content?.slice(0, messages.length > 1 ? undefined : 100) ?? "";
}

/** Takes one model's requests through the cache, a queue that narrows when the server is busy, the meter and retries. */
export class Dispatcher {
  readonly #queue: PQueue;
  #window: number;
  #narrowings = 0;
  #turn: Promise<void> = Promise.resolve();
  /** The requests that are waiting, by their prefix. */
  readonly #lines = new Map<string, { priority: number; waiting: number }>();
  #opened = 0;
  readonly #pace: Pace;
  /** The least that a request is charged, once one has been billed for more than its bound. */
  readonly #floor = { tokens: 0, dollars: 0 };

  constructor(
    private readonly identity: Model["identity"],
    private readonly limits: Limits,
  ) {
    this.#window = limits.concurrency;
    this.#pace = new Pace(limits);
    this.#queue = new PQueue({ concurrency: limits.concurrency });
  }

  dispatch<T extends { usage: Usage }>(job: Job<T>, options: CallOptions): Promise<T> {
    options.onDispatch?.();
    // Only a reply can show that a server bills past the limit that it is sent. So under such a cap the first goes alone.
    if (!this.#pace.hasReplied && options.meter?.capsUsage && !this.limits.isFree) this.#queue.concurrency = 1;
    const work = () => this.#persist(job, options);
    const fetch = () =>
      options.inOrder || job.isUrgent
        ? this.#queue.add(work, { priority: job.isUrgent ? 1 : -this.#opened++ })
        : this.#enqueue(prefixOf(job.request), work);
    return options.cache?.through(digest([this.identity, job.request, options.draw ?? ""]), fetch) ?? fetch();
  }

  /** A request joins any that are waiting with the same prefix, so that the model's cache of that is still warm. */
  #enqueue<T>(prefix: string, work: () => Promise<T>): Promise<T> {
    const line = this.#lines.get(prefix) ?? { priority: -this.#opened++, waiting: 0 };
    this.#lines.set(prefix, line);
    line.waiting++;
    return this.#queue.add(() => {
      if (--line.waiting === 0) this.#lines.delete(prefix);
      return work();
    }, { priority: line.priority });
  }

  /** A request keeps its slot while it waits, so a struggling server is not sent a fresh one in its place. */
  async #persist<T extends { usage: Usage }>(job: Job<T>, options: CallOptions): Promise<T> {
    const stop = AbortSignal.any([options.signal, options.halt].filter((signal) => signal !== undefined));
    let lastFailure: Retry | undefined;
    for (const failures: Failures = { count: 0 };;) {
      const narrowings = this.#narrowings;
      try {
        const result = await this.#attempt(job, stop, options);
        this.#pace.replied();
        this.#resize(this.#window + 1 / this.#window);
        return result;
      } catch (error) {
        if (error instanceof CapReached && lastFailure) {
          options.notify?.(`The cap left no room to retry. ${lastFailure.message}`, { passing: true });
        }
        if (!(error instanceof Retry)) throw error;
        const { busy, mended } = error.advice;
        if (mended) continue;
        lastFailure = error;
        // Requests that were sent together are refused together: that is one signal, not many.
        if (busy && narrowings === this.#narrowings) {
          this.#narrowings++;
          this.#resize(this.#window / 2);
        }
        await this.#pace.after(error, failures, stop, options.notify);
      }
    }
  }

  async #attempt<T extends { usage: Usage }>(
    job: Job<T>,
    stop: AbortSignal,
    { meter, notify }: CallOptions,
  ): Promise<T> {
    // Nothing leaves the process until the event loop turns. Without a turn between them, the first of a burst of
    // requests would wait for the last to be prepared, and their replies would come back as a burst again.
    const turn = this.#turn;
    this.#turn = turn.then(() => nextTurn());
    await turn;
    if (this.#pace.isPaused) await this.#pace.resumed(stop);
    stop.throwIfAborted();
    const most = job.bound();
    const bound = { tokens: most.input + most.output, dollars: dollarsFor(most, this.limits.price) };
    const reservation = await meter?.reserve({
      tokens: Math.max(bound.tokens, this.#floor.tokens),
      dollars: bound.dollars === undefined ? undefined : Math.max(bound.dollars, this.#floor.dollars),
    });
    if (stop.aborted) reservation?.cancel(); // It has waited for room under a cap.
    stop.throwIfAborted();
    let result: T;
    try {
      result = await job.send();
    } catch (error) {
      if (error instanceof HandedOver) reservation?.cancel();
      else reservation?.settle(this.#usageOf(error), false);
      throw error;
    }
    result.usage.dollars ??= dollarsFor(result.usage, this.limits.price);
    if (this.#raiseFloor(result.usage, bound) && meter?.capsUsage) notify?.(OVERRUN);
    reservation?.settle(result.usage, true);
    return result;
  }

  /** What a failed attempt used, as far as is known. */
  #usageOf(error: unknown): Usage {
    const charged = error instanceof Retry ? error.advice.charged : !(error instanceof ModelError);
    if (typeof charged !== "object") return charged ? {} : FREE;
    return { ...charged, dollars: charged.dollars ?? dollarsFor(charged, this.limits.price) };
  }

  /** Whether a request was billed for more than its bound, as reasoning can be. */
  #raiseFloor({ input = 0, output = 0, dollars = 0 }: Usage, bound: CallBound): boolean {
    if (input + output <= bound.tokens && dollars <= (bound.dollars ?? Infinity)) return false;
    this.#floor.tokens = Math.max(this.#floor.tokens, 2 * (input + output));
    this.#floor.dollars = Math.max(this.#floor.dollars, 2 * dollars);
    return true;
  }

  #resize(window: number): void {
    this.#window = Math.min(this.limits.concurrency, Math.max(1, window));
    this.#queue.concurrency = Math.floor(this.#window);
  }
}
