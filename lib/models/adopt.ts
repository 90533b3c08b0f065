import { attempt } from "./attempt.ts";
import { isDefined } from "./define.ts";
import { DEFAULT_LIMITS, Dispatcher, HandedOver } from "./dispatcher.ts";
import { type CallOptions, type ChatRequest, type Model, plainBound, type Reply } from "./model.ts";

const adoptions = new WeakMap<Model, Model>();

/** Any object with `chat`, under the same caps, cache, retries and limit on concurrency as a model of `defineModel()`. */
export function adopted(model: Model): Model {
  if (isDefined(model)) return model;
  if (!adoptions.has(model)) {
    const managed = manage(model);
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
  const limits = { ...DEFAULT_LIMITS, concurrency: model.concurrency ?? DEFAULT_LIMITS.concurrency, price };
  const dispatcher = new Dispatcher({ adopted: name, identity }, limits);

  async function chat(request: ChatRequest, call: CallOptions = {}): Promise<Reply> {
    const ask = () =>
      new Promise((resolve, reject) => {
        const onDispatch = () => reject(new HandedOver(() => reply));
        const reply: Promise<Reply> = Promise.resolve(model.chat(request, { ...call, onDispatch }));
        reply.then(resolve, reject);
      });
    const send = () => attempt(name, call.signal, ask);
    try {
      return await dispatcher.dispatch({ request, bound: () => plainBound(request), send }, call);
    } catch (error) {
      if (error instanceof HandedOver) return await error.result();
      throw error;
    }
  }

  return { name, identity, price, contextTokens, concurrency: limits.concurrency, chat };
}
