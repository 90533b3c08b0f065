import { CapReached, type Model } from "reflectory";
import type { ReplyCache } from "../../lib/models/cache.ts";
import { type ChatRequest, ModelError, type Reply } from "../../lib/models/model.ts";
import { digest } from "../../lib/text/digest.ts";

/** Whether a call answers a row, or is the optimizer's own. */
export type Role = "task" | "reflector";

/** What some calls used. */
export interface Spent {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** Replies that met their token limit. */
  cutOff: number;
  /** Requests that were too long for the context. */
  overflows: number;
}

const nothing = (): Spent => ({ calls: 0, inputTokens: 0, outputTokens: 0, cutOff: 0, overflows: 0 });

/**
 * The one way from an entrant to the model. A request that it has made before is free, as its own cache would make it.
 * A reply from the cache on disk is not, so that a resumed search stops where an unbroken one would.
 */
export class Ledger {
  readonly spent: Record<Role, Spent> = { task: nothing(), reflector: nothing() };
  readonly #replies = new Map<string, Promise<Reply>>();
  #failure?: unknown;

  constructor(private readonly model: Model, private readonly cache: ReplyCache, private readonly limit: number) {}

  /** `draw` tells one sample from another. It means nothing to a greedy request. */
  ask(role: Role, request: ChatRequest, draw: string): Promise<Reply> {
    if (this.#failure) return Promise.reject(this.#failure);
    const sampled = Boolean(request.temperature);
    const plain = { ...request, temperature: sampled ? request.temperature : undefined };
    const key = digest([this.model.identity, plain, sampled ? draw : ""]);
    if (!this.#replies.has(key)) {
      if (this.#replies.size >= this.limit) return Promise.reject(new CapReached("calls", this.limit));
      const reply = this.cache.through(key, () => this.model.chat(plain, { draw }));
      this.#replies.set(key, this.#charge(this.spent[role], reply));
    }
    return this.#replies.get(key)!;
  }

  /** Waits for the calls under way, and throws if the model failed: a peer may have taken that for a wrong answer. */
  async settle(): Promise<void> {
    await Promise.allSettled(this.#replies.values());
    if (this.#failure) throw this.#failure;
  }

  async #charge(spent: Spent, pending: Promise<Reply>): Promise<Reply> {
    spent.calls++;
    try {
      const reply = await pending;
      spent.inputTokens += reply.usage.input ?? 0;
      spent.outputTokens += reply.usage.output ?? 0;
      if (reply.finish === "length") spent.cutOff++;
      return reply;
    } catch (error) {
      if (error instanceof ModelError && error.kind === "overflow") spent.overflows++;
      else this.#failure ??= error;
      throw error;
    }
  }
}
