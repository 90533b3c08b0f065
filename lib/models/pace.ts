import { setTimeout as sleep } from "node:timers/promises";
import { type CallOptions, ModelError } from "./model.ts";
import type { Retry } from "./retry.ts";

/** How a model's failed attempts are made again. */
export interface RetryLimits {
  /** If it is not given, a rate limit is waited out by the clock and not by the count. */
  retries?: number;
  backoffMs: number;
}

const RETRIES = 6;

/** In first waits: how long a rate limit may refuse every request, and the longest wait of our own choosing for it. */
const PATIENCE = 2000;
const LONGEST = 100;

/** One request's failures. */
export interface Failures {
  count: number;
  /** How many replies the model had given at the last. */
  replies?: number;
}

/** When one model's requests may be sent, and sent again. A wait that the server asks of one holds for them all. */
export class Pace {
  #pausedUntil = 0;
  #replies = 0;
  /** The requests that a rate limit has refused since the last reply, and when that began. */
  #drought?: { since: number; requests: Set<Failures> };
  #reason?: string;

  constructor(private readonly limits: RetryLimits) {}

  get hasReplied(): boolean {
    return this.#replies > 0;
  }

  get isPaused(): boolean {
    return this.#pausedUntil > performance.now();
  }

  replied(): void {
    this.#replies++;
    this.#drought = undefined;
  }

  /** Waits until the server's time is up. */
  async resumed(stop: AbortSignal): Promise<void> {
    while (this.isPaused) await wait(this.#pausedUntil - performance.now(), stop);
  }

  /** Waits before the next attempt, or throws if there is to be none. */
  async after(retry: Retry, failures: Failures, stop: AbortSignal, notify: CallOptions["notify"]): Promise<void> {
    const { busy, limited, waitMs, final, doubtful } = retry.advice;
    const { retries = RETRIES, backoffMs } = this.limits;
    const tell = (message: string) => notify?.(message, { passing: true });
    // A request that lost its turn to others has not failed.
    if (limited && failures.replies !== this.#replies) failures.count = 0;
    failures.replies = this.#replies;
    // A busy server is working, so it gets twice the attempts.
    const doublings = limited ? 2 * failures.count : failures.count;
    failures.count += busy ? 0.5 : 1;
    const isPatient = limited && this.limits.retries === undefined;
    if (isPatient) this.#endure(retry, failures);
    else if (final || failures.count > Math.min(retries, doubtful ? 2 : Infinity)) throw retry.failure;

    if (limited) tell(this.#reason ??= `A rate limit is slowing the work, which waits its turn. ${retry.message}`);
    const backoff = backoffMs * Math.min(2 ** doublings, limited ? LONGEST : Infinity) * (1 - Math.random() / 4);
    // A stated wait may have been rounded down to nothing.
    const ms = waitMs === undefined ? backoff : Math.max(waitMs, limited ? backoff : 0);
    const now = performance.now();
    const isNews = waitMs !== undefined || !limited;
    if (isNews && now + ms - Math.max(now, this.#pausedUntil) >= 5000) {
      tell(`Waiting ${Math.round(ms / 1000)} s to retry.${limited ? "" : ` ${retry.message}`}`);
    }
    if (waitMs !== undefined) this.#pausedUntil = Math.max(this.#pausedUntil, now + waitMs);
    await wait(ms, stop);
  }

  /** Throws once a rate limit has let nothing through for too long. The first wait that it asked for does not count. */
  #endure({ failure, advice: { waitMs = 0 } }: Retry, failures: Failures): void {
    const now = performance.now();
    const { since, requests } = this.#drought ??= { since: now + waitMs, requests: new Set() };
    requests.add(failures);
    if (failures.count <= RETRIES || now - since < PATIENCE * this.limits.backoffMs) return;
    this.#drought = undefined;
    // One request that is always refused may be at fault itself.
    if (requests.size === 1) throw failure;
    throw new ModelError("fatal", `A rate limit lets no request through. Run again to resume. ${failure.message}`);
  }
}

function wait(ms: number, stop: AbortSignal): Promise<void> {
  return sleep(Math.min(ms, 2 ** 31 - 1), undefined, { signal: stop }).catch(() => stop.throwIfAborted());
}
