import { aiSdk } from "./ai-sdk.ts";
import { attempt } from "./attempt.ts";
import { isDefined } from "./define.ts";
import { DEFAULT_LIMITS, HandedOver } from "./dispatcher.ts";
import { managedChat } from "./manage.ts";
import { type AnyModel, type CallOptions, type ChatRequest, type Model, plainBound, type Reply } from "./model.ts";

const adoptions = new WeakMap<AnyModel, Model>();

/**
 * A model of the AI SDK, or any object with `chat`, under the same caps, cache, retries and limit on concurrency as a
 * model of `defineModel()`.
 */
export function adopted(model: AnyModel): Model {
  if ("chat" in model && isDefined(model)) return model;
  if (!adoptions.has(model)) {
    const managed = "chat" in model ? manage(model) : aiSdk(model);
    adoptions.set(model, managed).set(managed, managed);
  }
  return adoptions.get(model)!;
}

/**
 * Such an object may only wrap one of our models, to log or change its requests. If it passes its options on, that
 * model takes the call over, so that the request which is really sent is the one that is cached and charged.
 */
function manage(model: Model): Model {
  const { name = "unnamed", identity = { name }, price, contextTokens } = model;
  const concurrency = model.concurrency ?? DEFAULT_LIMITS.concurrency;

  const ask = (request: ChatRequest, call: CallOptions) =>
    new Promise((resolve, reject) => {
      const onDispatch = () => reject(new HandedOver(() => reply));
      const reply: Promise<Reply> = Promise.resolve(model.chat(request, { ...call, onDispatch }));
      reply.then(resolve, reject);
    });

  const own = managedChat({
    ...DEFAULT_LIMITS,
    identity: { adopted: name, identity },
    concurrency,
    price,
    firstLimit: ({ maxTokens }) => maxTokens,
    bound: plainBound,
    send: (request, call) => attempt(name, call.signal, () => ask(request, call)),
  });

  async function chat(request: ChatRequest, call?: CallOptions): Promise<Reply> {
    try {
      return await own(request, call);
    } catch (error) {
      if (error instanceof HandedOver) return await error.result();
      throw error;
    }
  }

  return { name, identity, price, contextTokens, concurrency, chat };
}
