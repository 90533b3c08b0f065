import { z } from "zod";
import { NEAREST } from "../text/options.ts";
import { attempt } from "./attempt.ts";
import { DEFAULT_LIMITS } from "./dispatcher.ts";
import { managedChat, type Sender } from "./manage.ts";
import { type CallOptions, type ChatRequest, type Model, plainBound, type Reply } from "./model.ts";
import type { Price, Tokens } from "./usage.ts";

/** What any model may say of itself. */
export interface ModelSettings {
  /** The most requests in flight: 8 by default. Fewer are sent while the server says that it is busy. */
  concurrency?: number;
  /**
   * Further attempts after a failure: 6 by default, and twice as many while the server is busy. If it is not given, a
   * rate limit is waited out for as long as it lets a request through every five minutes.
   */
  retries?: number;
  /** The wait before the first retry, doubled for each further one: 150 ms by default. */
  backoffMs?: number;
  price?: Price;
  /** Room for a request and its reply. Evidence for a reflector is cut to fit it. */
  contextTokens?: number;
}

/** What `send` is told of one attempt. */
export type SendOptions = Pick<CallOptions, "draw" | "signal" | "notify">;

/** What `defineModel()` takes. */
export interface ModelDefinition extends ModelSettings {
  name: string;
  /** JSON of all that decides the replies besides the request, and never a secret. By default, the name. */
  identity?: Model["identity"];
  /** With no temperature, or 0, a request always gets the same reply, so one cached reply serves for every draw. */
  deterministic?: boolean;
  /** The most tokens that a request can be billed for, if `send` adds to it or raises its limit. Caps go by this. */
  bound?(request: ChatRequest): Tokens;
  /** Makes one attempt, and gives the reply's text, or the reply with as many of its fields as are known. */
  send(request: ChatRequest, options: SendOptions): string | Partial<Reply> | Promise<string | Partial<Reply>>;
}

const amount = z.number().nonnegative();

/** Checks a model's settings, and fills in their defaults. */
export const settingsShape = {
  concurrency: z.int().positive().default(DEFAULT_LIMITS.concurrency),
  retries: z.int().nonnegative().optional(),
  backoffMs: amount.default(DEFAULT_LIMITS.backoffMs),
  price: z.strictObject({
    input: amount,
    output: amount,
    cachedInput: amount.optional(),
    cacheWrite: amount.optional(),
  }).optional(),
  contextTokens: z.union([z.number().positive(), z.literal(Infinity)]).optional(),
};

const callable = z.custom((value) => typeof value === "function", "must be a function");

const definitionSchema = z.strictObject({
  name: z.string().min(1),
  identity: z.record(z.string(), z.unknown()).optional(),
  deterministic: z.boolean().optional(),
  bound: callable.optional(),
  send: callable,
  ...settingsShape,
});

const defined = new WeakSet<Model["chat"]>();

/** Whether a model's calls go through the cache, the caps and the retries, as those of `defineModel()` do. */
export function isDefined({ chat }: Model): boolean {
  return defined.has(chat);
}

/**
 * A model from a function that only sends. The run's caps, cache and count of cost apply to it, and a failed attempt
 * is made again. An error with an HTTP `status` is treated as that status from a server would be.
 *
 * ```ts
 * import { defineModel } from "reflectory";
 *
 * const mine = defineModel({
 *   name: "mine",
 *   concurrency: 4,
 *   async send({ messages }, { signal }) {
 *     const response = await fetch("http://localhost:9000", { method: "POST", body: JSON.stringify(messages), signal });
 *     if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
 *     return await response.text();
 *   },
 * });
 * ```
 */
export function defineModel(definition: ModelDefinition): Model {
  // It may not say when a reply is cut off, so it is never given a lower limit than the request has.
  return modelOf(definition, ({ maxTokens }) => maxTokens);
}

/**
 * The same, with the limit that is tried first where the user has set none. If it `isFree`, a request in flight is
 * not waited for once the work has halted.
 */
export function modelOf(
  definition: ModelDefinition,
  firstLimit: Sender["firstLimit"],
  { isFree }: { isFree?: boolean } = {},
): Model {
  const { data, error } = definitionSchema.safeParse(definition, NEAREST);
  if (error) throw new TypeError(`Cannot define the model:\n${z.prettifyError(error)}`);
  const { name, identity = { name }, price, contextTokens, concurrency, deterministic } = data;
  const managed = managedChat({
    ...data,
    identity,
    firstLimit,
    isFree,
    bound: (request) => definition.bound?.(request) ?? plainBound(request),
    send: ({ firstLimit: _, ...request }, { draw, signal, notify }) =>
      attempt(name, signal, () => definition.send(request, { draw, signal, notify })),
  });

  function chat(request: ChatRequest, given: CallOptions = {}): Promise<Reply> {
    const call = isFree ? { ...given, signal: AbortSignal.any([given.signal ?? [], given.halt ?? []].flat()) } : given;
    const isRepeatable = deterministic && !request.temperature;
    return managed(request, isRepeatable ? { ...call, draw: undefined, inOrder: false } : call);
  }

  defined.add(chat);
  return { name, identity, price, contextTokens, concurrency, chat };
}
