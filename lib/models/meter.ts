import { z } from "zod";
import { NEAREST } from "../text/options.ts";
import type { Usage } from "./usage.ts";

/** Caps on what may be spent, over all models. Reaching one only pauses the work. */
export interface Budget {
  /** Requests sent, retries included. Replies from the cache are free. */
  calls?: number;
  tokens?: number;
  dollars?: number;
  /** Time at work. Time between a notebook's cells does not count. */
  minutes?: number;
}

/** What has been spent. A request whose usage is unknown counts at the most that it could have used. */
export interface Spending extends Required<Budget> {
  /** Requests that brought a reply. */
  replies: number;
  /** Requests whose tokens are unknown. */
  unmetered: number;
  /** Requests whose cost is unknown, and so missing from `dollars`. */
  unpriced: number;
}

/** The most that a request can use. */
export interface CallBound {
  tokens: number;
  dollars?: number;
}

/** A charge for a request that is under way. */
export interface Reservation {
  /** Corrects it, once the real usage is known. */
  settle(usage: Usage, replied: boolean): void;
  /** Takes it all back, as no request was sent under it. */
  cancel(): void;
}

/** The work stopped at a cap. What was paid for is kept, and a higher cap goes on from there. */
export class CapReached extends Error {
  override name = "CapReached";
  constructor(readonly cap: keyof Budget, readonly limit: number) {
    super(`The cap of ${limit} ${cap} allows no more requests. Raise it to go on: nothing is paid for twice.`);
  }
}

const amount = z.number().nonnegative().optional();
const budgetSchema = z.strictObject({ calls: amount, tokens: amount, dollars: amount, minutes: amount });

/** Refuses a budget with a misspelt cap, which would cap nothing. */
export function checkBudget(budget: Budget): void {
  const { error } = budgetSchema.safeParse(budget, NEAREST);
  if (error) throw new RangeError(`A budget caps calls, tokens, dollars or minutes:\n${z.prettifyError(error)}`);
}

/** The sum of some changes to the spending. */
export function total(changes: readonly Partial<Spending>[]): Spending {
  const sum = { calls: 0, tokens: 0, dollars: 0, minutes: 0, replies: 0, unmetered: 0, unpriced: 0 };
  for (const change of changes) for (const key in change) sum[key as keyof Spending] += change[key as keyof Spending]!;
  return sum;
}

/** Calls, with room for retries: a quarter more and at least 16, or twice the rate of failures so far, up to double. */
export function withMargin(calls: number, failureRate: number = 0): number {
  return calls && calls + Math.ceil(Math.max(16, calls * Math.min(1, Math.max(0.25, 2 * failureRate))));
}

/** Counts spending, and charges each request before it is sent, so that no cap is ever passed. */
export class Meter {
  readonly #record: (change: Partial<Spending>) => void;
  readonly #inFlight = new Set<Promise<void>>();
  #spent: Spending;
  #since?: number;
  #keptCalls = () => 0;

  /** `record` hears of each change before it takes effect: the changes add up to the `spent` of a later meter. */
  constructor(readonly budget: Budget = {}, spent: Spending = total([]), record?: (change: Partial<Spending>) => void) {
    checkBudget(budget);
    this.#spent = spent;
    this.#record = record ?? (() => {});
  }

  get spent(): Spending {
    return { ...this.#spent };
  }

  /** Whether a cap depends on what the server bills. */
  get capsUsage(): boolean {
    return this.budget.tokens !== undefined || this.budget.dollars !== undefined;
  }

  /** Throws if the time is up. The timer cannot fire while code, such as a metric, holds the thread. */
  checkClock(): void {
    const { minutes } = this.budget;
    if (minutes === undefined || this.#since === undefined) return;
    if (this.#spent.minutes + (performance.now() - this.#since) / 60_000 > minutes) {
      throw new CapReached("minutes", minutes);
    }
  }

  /** Does some work on the clock, leaving room under each cap for `keptCalls` later calls. */
  async timed<T>(keptCalls: number | (() => number), work: (deadline: AbortSignal) => Promise<T>): Promise<T> {
    const deadline = new AbortController();
    const { minutes = Infinity } = this.budget;
    const left = Math.max(0, minutes - this.#spent.minutes) * 60_000 + 2; // A timer may fire a moment early.
    const timer = setTimeout(() => deadline.abort(new CapReached("minutes", minutes)), Math.min(left, 2 ** 31 - 1));
    this.#since = performance.now();
    this.#keptCalls = typeof keptCalls === "number" ? () => keptCalls : keptCalls;
    try {
      return await work(deadline.signal);
    } finally {
      clearTimeout(timer);
      this.#change({});
      this.#since = undefined;
    }
  }

  /** Charges a request at its bound. */
  async reserve({ tokens, dollars }: CallBound): Promise<Reservation> {
    if (this.budget.dollars !== undefined && dollars === undefined) {
      throw new RangeError("A cap on dollars needs the model's price: give it { price: { input, output } }");
    }
    const charge = { calls: 1, tokens, dollars: dollars ?? 0, unmetered: 1, unpriced: dollars === undefined ? 1 : 0 };
    for (let cap; (cap = this.#passed(charge));) {
      if (this.#inFlight.size === 0) throw new CapReached(cap, this.budget[cap]!);
      await Promise.race(this.#inFlight); // Requests in flight give back what they do not use.
    }
    this.#change(charge);
    const { promise, resolve } = Promise.withResolvers<void>();
    this.#inFlight.add(promise);
    const end = (change: Partial<Spending>) => {
      this.#inFlight.delete(promise);
      resolve();
      this.#change(change);
    };
    return {
      settle({ input, output, dollars }, replied) {
        const metered = input !== undefined && output !== undefined;
        end({
          replies: replied ? 1 : 0,
          ...(metered && { tokens: input + output - tokens, unmetered: -1 }),
          ...(dollars !== undefined && { dollars: dollars - charge.dollars, unpriced: -charge.unpriced }),
        });
      },
      cancel: () => end(Object.fromEntries(Object.entries(charge).map(([key, amount]) => [key, -amount]))),
    };
  }

  #passed(charge: Budget): keyof Budget | undefined {
    return (["calls", "tokens", "dollars", "minutes"] as const).find((cap) => {
      // If bills pass their bounds, a resumed run knows so only from the mean.
      const usual = this.#inFlight.size === 0 && cap !== "minutes" ? this.#spent[cap] / (this.#spent.calls || 1) : 0;
      const next = Math.max(charge[cap] ?? Number.MIN_VALUE, usual);
      return this.#spent[cap] + next + this.#kept(cap) > (this.budget[cap] ?? Infinity);
    });
  }

  /** What the kept calls will need: the mean of a reply so far, and half again where that mean is a guess. */
  #kept(cap: keyof Budget): number {
    const { calls, replies } = this.#spent;
    const failed = calls - replies - this.#inFlight.size;
    if (cap === "calls") return withMargin(this.#keptCalls(), failed / Math.max(replies, 1));
    const guess = replies === 0 ? 0 : 1.5 * this.#keptCalls() * this.#spent[cap] / calls;
    // The first call may have waited for a model to load, so the early guesses at time are far too high.
    return cap === "minutes" ? Math.min(guess, (this.budget.minutes ?? Infinity) / 2) : guess;
  }

  #change(change: Partial<Spending>): void {
    if (this.#since !== undefined) {
      const now = performance.now();
      change = { ...change, minutes: Math.round(now - this.#since) / 60_000 };
      this.#since += change.minutes! * 60_000;
    }
    this.#record(change);
    this.#spent = total([this.#spent, change]);
  }
}
