import { z } from "zod";
import { NEAREST } from "../text/options.ts";
import { modelOf, type ModelSettings, type SendOptions, settingsShape } from "./define.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { Body } from "./endpoint/adaptations.ts";
import { boundOf, budgetIn, setsLimit } from "./endpoint/bound.ts";
import { Connection, type ConnectionOptions } from "./endpoint/connection.ts";
import { Adapter } from "./endpoint/adapter.ts";
import { replyIn } from "./endpoint/failure.ts";
import type { Refusal } from "./endpoint/refusal.ts";
import { TruncationWatch } from "./endpoint/truncation.ts";
import { chatBody, type Completion, readCompletion, readEmbeddings } from "./endpoint/wire.ts";
import {
  type CallOptions,
  type ChatRequest,
  DEFAULT_MAX_TOKENS,
  type Embedder,
  type Model,
  ModelError,
  type Reply,
  weighedLabels,
} from "./model.ts";
import { effortOf, type Thinking, THINKING_FIELDS } from "./providers.ts";
import { Retry } from "./retry.ts";
import { checkThought, thinkingSchema } from "./thinking.ts";
import { mostInput } from "./usage.ts";

/** What servers disagree on, and a user may settle beforehand. */
export interface Dialect {
  tokenField: "max_tokens" | "max_completion_tokens";
}

/** Settings of `endpoint()`. */
export interface EndpointOptions extends ConnectionOptions, ModelSettings {
  model: string;
  /** The name of the reply limit. It starts as `max_tokens`, and changes if the server refuses that. */
  tokenField?: Dialect["tokenField"];
  /** Switches the model's thinking off or on, or sets its effort. By default that is left to the server. */
  thinking?: Thinking;
  /** More fields for each chat request, such as `{ top_p: 0.9 }`. They are sent as they are. */
  extraBody?: Record<string, unknown>;
}

/** A model behind a server. */
export interface EndpointModel extends Model, Embedder {}

const optionsSchema = z.strictObject({
  model: z.string().min(1),
  baseURL: z.string().nullish(),
  apiKey: z.string().nullish(),
  apiVersion: z.string().nullish(),
  timeoutMs: z.number().optional(),
  tokenField: z.string().optional(),
  thinking: thinkingSchema,
  extraBody: z.record(z.string(), z.unknown()).optional(),
  ...settingsShape,
});

const TEXTS_PER_REQUEST = 32; // Each may have 8,192 tokens, and OpenAI takes 300,000 in a request.

/** A model behind any OpenAI-compatible server. */
export function endpoint(options: EndpointOptions): EndpointModel {
  const { data, error } = optionsSchema.safeParse(options, NEAREST);
  if (error) throw new RangeError(`Cannot set up the endpoint:\n${z.prettifyError(error)}`);
  const {
    model,
    thinking,
    extraBody,
    tokenField = "max_tokens",
    contextTokens,
    concurrency,
    retries,
    backoffMs,
    price,
  } = data;
  const limits = { concurrency, retries, backoffMs, price };
  const connection = new Connection(options, extraBody);
  const identity = { baseURL: connection.address, model, extraBody, ...thinking !== undefined && { thinking } };
  const switches = thinking === undefined ? {} : Object.fromEntries(
    connection.provider.thinking.map((field) => [field, THINKING_FIELDS[field](effortOf(thinking))]),
  );
  const adapter = new Adapter(extraBody);
  const watch = new TruncationWatch();
  const bodyOf = (request: ChatRequest): Body => ({ ...chatBody(request, tokenField), ...switches });

  async function send(request: ChatRequest, call: SendOptions): Promise<Reply> {
    const { signal, notify } = call;
    const own = bodyOf(request);
    const sent = adapter.adapted(own);
    const mend = (refusal: Refusal) => adapter.learn(refusal, own, sent, (notice) => notify?.(`${model} ${notice}.`));
    const read = (data: unknown) => readCompletion(data, weighedLabels(request));
    const exchange = { path: "/chat/completions", body: { model, ...sent }, read, salvage: replyIn, mend, signal };
    const { hasThought = false, isOllama, ...reply } = await connection.post<Completion>(exchange);
    checkThought(model, thinking, hasThought, call);
    const tokens = watch.uncut(request.messages, reply.usage.input);
    if (tokens && isOllama) {
      const message = `Ollama read only ${reply.usage.input} of the request's ${tokens} or so tokens. Its context is ` +
        "too short: raise OLLAMA_CONTEXT_LENGTH.";
      notify?.(`Ollama has cut a request that did not fit, so its reply was not used. Raise OLLAMA_CONTEXT_LENGTH.`);
      throw new Retry(new ModelError("overflow", message), { final: true, charged: reply.usage });
    }
    if (tokens) {
      notify?.(`${model} counted too few prompt tokens: the server may be cutting prompts. Raise its context.`);
    }
    return reply;
  }

  const embeddings = new Dispatcher(identity, limits);

  async function embed(texts: readonly string[], call: CallOptions = {}): Promise<number[][]> {
    if (texts.includes("")) throw new RangeError(`Cannot embed an empty text: it is at index ${texts.indexOf("")}`);
    const batches = Array.from({ length: Math.ceil(texts.length / TEXTS_PER_REQUEST) }, (_, i) => {
      const input = texts.slice(i * TEXTS_PER_REQUEST, (i + 1) * TEXTS_PER_REQUEST);
      const body = { model, input, encoding_format: "float" };
      const read = (data: unknown) => readEmbeddings(data, input.length);
      const send = () => connection.post({ path: "/embeddings", body, read, signal: call.signal });
      return embeddings.dispatch({ request: body, bound: () => ({ input: mostInput(body), output: 0 }), send }, call);
    });
    return (await Promise.all(batches)).flatMap((batch) => batch.vectors);
  }

  const bound = (request: ChatRequest) => boundOf(adapter.adapted(bodyOf(request)), contextTokens);
  const firstLimit = ({ firstLimit = DEFAULT_MAX_TOKENS }: ChatRequest) =>
    setsLimit(extraBody ?? {}) ? undefined : firstLimit + budgetIn({ ...switches, ...extraBody });
  return { ...modelOf({ name: model, identity, contextTokens, ...limits, bound, send }, firstLimit), embed };
}
