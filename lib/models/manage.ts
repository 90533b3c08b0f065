import { Dispatcher, type Limits } from "./dispatcher.ts";
import { Refused } from "./endpoint/failure.ts";
import { type CallOptions, type ChatRequest, type Model, ModelError, type Reply } from "./model.ts";
import { highestLimit, mayNeedMore, settled, type SizedReply } from "./reply-limit.ts";
import { KnownLimits, Sizing } from "./sizing.ts";
import type { Tokens } from "./usage.ts";

/** What it takes to send one model's requests. */
export interface Sender extends Limits {
  identity: Model["identity"];
  contextTokens?: number;
  /** The limit to try first on a request for which the user has set none. With no number, it is sent as it is. */
  firstLimit(request: ChatRequest): number | undefined;
  bound(request: ChatRequest): Tokens;
  /** One attempt. */
  send(request: ChatRequest, call: CallOptions): Promise<Reply>;
}

/** After this many refusals in the same words, the fault may not be the requests'. */
const SUSPICIOUS = 3;

const HARMLESS: ChatRequest = { messages: [{ role: "user", content: "Hello" }], maxTokens: 16 };

/** A sender's `chat`: with the cache, the caps, retries, and a limit on the reply that sizes itself. */
export function managedChat(sender: Sender): Model["chat"] {
  const dispatcher = new Dispatcher(sender.identity, sender);
  const known = new KnownLimits(sender.contextTokens);
  const unexplained = new Map<string, { count: number; ofAll?: Promise<boolean> }>();

  function asItIs(request: ChatRequest, call: CallOptions): Promise<Reply> {
    const job = {
      bound: () => sender.bound(request),
      send: () => sender.send(request, call),
      isUrgent: request === HARMLESS,
    };
    return dispatcher.dispatch({ ...job, request: { ...request, firstLimit: undefined } }, call);
  }

  /** The cache knows the request as it was made, and holds only its last reply, so no key depends on what was learnt. */
  async function sized(request: ChatRequest, first: number, call: CallOptions): Promise<Reply> {
    const dispatch = (again?: true): Promise<SizedReply> => {
      const sizing = new Sizing(known, request, first);
      let limited = request;
      return dispatcher.dispatch({
        request: { ...request, firstLimit: undefined, again },
        bound: () => sender.bound(limited = { ...request, maxTokens: sizing.limit() }),
        send: () => sizing.attempt(limited.maxTokens!, () => sender.send(limited, call)),
      }, call);
    };
    const reply = await dispatch();
    return settled(mayNeedMore(reply) ? await dispatch(true) : reply);
  }

  /** Whether the server refuses even a greeting in these words, as it may for want of credit or for a wrong setting. */
  async function refusesAll({ message }: Refused["refusal"], call: CallOptions): Promise<boolean> {
    const wordsOf = (text: string) => text.replace(/[\w-]*\d[\w-]*/g, ""); // It may name the request.
    const seen = unexplained.get(wordsOf(message)) ?? { count: 0 };
    unexplained.set(wordsOf(message), seen);
    if (++seen.count < SUSPICIOUS) return false;
    const isSame = (error: unknown) => error instanceof Refused && wordsOf(error.refusal.message) === wordsOf(message);
    const ofAll = await (seen.ofAll ??= asItIs(HARMLESS, { ...call, cache: undefined }).then(() => false, isSame));
    if (ofAll) seen.ofAll = undefined; // It may have been mended by the next time.
    return ofAll;
  }

  return async (request, call = {}) => {
    const { maxTokens, firstLimit } = request;
    const first = maxTokens === undefined || maxTokens === firstLimit ? sender.firstLimit(request) : undefined;
    try {
      return await (first === undefined ? asItIs(request, call) : sized(request, first, call));
    } catch (error) {
      if (!(error instanceof Refused) || error.meaning) throw error;
      const fatal = (advice: string) => new ModelError("fatal", `${error.message}\n${advice}`, { cause: error });
      if (highestLimit(error.refusal)) throw fatal("Lower 'maxTokens', or leave it out so that it sizes itself.");
      throw await refusesAll(error.refusal, call) ? fatal("It refuses every request so, even a greeting.") : error;
    }
  };
}
