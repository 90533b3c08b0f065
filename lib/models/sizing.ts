import { Refused } from "./endpoint/failure.ts";
import { type ChatRequest, DEFAULT_MAX_TOKENS, ModelError, type Reply, roughTokens } from "./model.ts";
import { ROOM } from "./providers.ts";
import { CEILING, highestLimit, isLooping, powerOfTwo, SHORTEST, type SizedReply } from "./reply-limit.ts";
import { Retry } from "./retry.ts";
import type { Usage } from "./usage.ts";

/** A request that leaves less room than this for its reply is taken not to fit. */
const LEAST = 16;

/** What one model's replies and refusals have shown of the limits that suit it. */
export class KnownLimits {
  /** For each first limit, which stands for a kind of request, what its replies have needed. */
  readonly needed = new Map<number, number>();
  /** The highest limit that the server takes. */
  highest = Infinity;
  /** The room for a request and its limit together, once a refusal has named it. */
  room = Infinity;

  constructor(readonly contextTokens: number = Infinity) {}
}

/** The limits for the attempts at one request, for which the user has set none. */
export class Sizing {
  /** The last reply that was cut off, and its limit. */
  #cut?: { reply: Reply; limit: number };
  #raised = 0;
  /** What this request leaves of the room, by a refusal. */
  #left = Infinity;
  /** That refusal gave no count of the request, so a reply's count can correct it. */
  #isGuess = false;

  constructor(
    private readonly known: KnownLimits,
    private readonly request: ChatRequest,
    private readonly first: number,
  ) {}

  /** The limit for the next attempt. */
  limit(): number {
    const { known: { needed, highest, room }, request, first } = this;
    const wanted = Math.max(first, this.#raised, needed.get(first) ?? 0);
    // The guess at the request's length only saves a refusal, so it is not held against a reply that needs more.
    const likely = this.#cut || room === Infinity ? Infinity : room - roughTokens(JSON.stringify(request));
    return Math.min(wanted, highest, this.#left, Math.max(likely, SHORTEST));
  }

  /** Makes one attempt, and throws a `Retry` if another limit would do better. */
  async attempt(limit: number, send: () => Promise<Reply>): Promise<SizedReply> {
    let reply: Reply;
    try {
      reply = await send();
    } catch (error) {
      if (error instanceof Refused) return this.#afterRefusal(error, limit);
      throw error;
    }
    const { output } = reply.usage;
    // Some servers say "stop" or "tool_calls" of a reply that filled its limit.
    if (reply.finish === "length" || output === limit) return this.#afterCut(reply, limit);
    const { known: { needed }, first } = this;
    const enough = output ? powerOfTwo(1.5 * output) : this.#raised;
    needed.set(first, Math.min(CEILING, Math.max(enough, needed.get(first) ?? 0)));
    return reply;
  }

  #afterCut(reply: Reply, limit: number): SizedReply {
    const { highest, room, contextTokens } = this.known;
    const { input = 0, output = 0 } = reply.usage;
    if (limit >= highest || (limit >= DEFAULT_MAX_TOKENS && isLooping(reply.text))) {
      return { ...reply, endedBy: "model" };
    }
    if (this.#isGuess && input > 0 && room < Infinity) this.#left = room - input;
    this.#isGuess = false;
    if (limit >= this.#left || input + output > contextTokens - LEAST) return { ...reply, endedBy: "context" };
    const before = this.#cut?.reply;
    const isStuck = output > 0 && output < limit && output === before?.usage.output &&
      reply.text.length <= before.text.length;
    if (isStuck) return { ...reply, endedBy: fillsContext(reply.usage) ? "context" : "model" };
    if (limit >= Math.max(CEILING, this.first)) return { ...reply, endedBy: "ceiling" };
    this.#cut = { reply, limit };
    // A reply with no text has gone on thought, which takes far more than an answer.
    this.#raised = Math.min(CEILING, Math.max(4 * limit, reply.text === "" ? DEFAULT_MAX_TOKENS : 0));
    throw new Retry(new ModelError("rejected", "The reply was cut off."), { mended: true, charged: reply.usage });
  }

  #afterRefusal(error: Refused, limit: number): SizedReply {
    const highest = highestLimit(error.refusal);
    if (highest === undefined && error.kind !== "overflow") throw error;
    const lower = highest ?? this.#fitting(error, limit);
    if (lower >= limit) throw error;
    if (highest) this.known.highest = highest;
    else this.#left = lower;
    const cut = this.#cut;
    if (cut && lower <= cut.limit) return { ...cut.reply, endedBy: highest ? "model" : "context" };
    if (lower < LEAST) throw error;
    throw new Retry(error, { mended: true });
  }

  /** The limit that would fit beside the request, by a refusal of both together. It is 0 if the limit is not to blame. */
  #fitting({ refusal: { message } }: Refused, limit: number): number {
    const { room, input, total } = ROOM.map((words) => message.match(words)?.groups).find(Boolean) ?? {};
    if (room) this.known.room = Number(room);
    if (total) return this.known.room - Number(total) + limit;
    const left = this.known.room - Number(input ?? this.#cut?.reply.usage.input);
    if (left < limit) return left;
    this.#isGuess = !this.#cut;
    return /max_\w*tokens|output tokens/.test(message) && limit > 4 * LEAST ? Math.floor(limit / 2) : 0;
  }
}

/** A server may end a reply at a limit of its own, or at the end of its context, whose size is a multiple of 256. */
function fillsContext({ input = 0, output = 0 }: Usage): boolean {
  return input + output > 500 && (input + output + 8) % 256 < 16;
}
