import { z } from "zod";
import { NEAREST } from "../text/options.ts";
import { defineModel, type ModelSettings, type SendOptions, settingsShape } from "./define.ts";
import { Dispatcher } from "./dispatcher.ts";
import { boundOf } from "./endpoint/bound.ts";
import { Connection, type ConnectionOptions } from "./endpoint/connection.ts";
import type { Refusal } from "./endpoint/failure.ts";
import { adaptation, chatBody, type Dialect, readCompletion, readEmbeddings } from "./endpoint/wire.ts";
import { type CallOptions, type ChatRequest, type Embedder, type Model, type Reply, weighedLabels } from "./model.ts";
import { mostInput } from "./usage.ts";

/** Settings of `endpoint()`. */
export interface EndpointOptions extends ConnectionOptions, ModelSettings {
  model: string;
  /** The name of the reply limit. It starts as `max_tokens`, and changes if the server refuses that. */
  tokenField?: Dialect["tokenField"];
  /** More fields for each chat request, such as `{ reasoning_effort: "none" }`. */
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
  extraBody: z.record(z.string(), z.unknown()).optional(),
  ...settingsShape,
});

const TEXTS_PER_REQUEST = 32; // Each may have 8,192 tokens, and OpenAI takes 300,000 in a request.

/** A model behind any OpenAI-compatible server. */
export function endpoint(options: EndpointOptions): EndpointModel {
  const { data, error } = optionsSchema.safeParse(options, NEAREST);
  if (error) throw new RangeError(`Cannot set up the endpoint:\n${z.prettifyError(error)}`);
  const { model, extraBody, contextTokens, concurrency, retries, backoffMs, price } = data;
  const limits = { concurrency, retries, backoffMs, price };
  const connection = new Connection(options, extraBody);
  const identity = { baseURL: connection.address, model, extraBody };
  const dialect: Dialect = {
    tokenField: options.tokenField ?? "max_tokens",
    takesTemperature: true,
    givesLogprobs: true,
  };

  async function send(request: ChatRequest, { signal, notify }: SendOptions): Promise<Reply> {
    const own = chatBody(request, dialect);
    const mend = (refusal: Refusal) => {
      const { change, notice } = adaptation(refusal, own) ?? {};
      const before = JSON.stringify(dialect);
      if (JSON.stringify(Object.assign(dialect, change)) !== before) notify?.(`${model} refuses ${notice}.`);
      return change !== undefined;
    };
    const body = { model, ...own, ...extraBody };
    const read = (data: unknown) => readCompletion(data, weighedLabels(request));
    const reply = await connection.post({ path: "/chat/completions", body, read, mend, signal });
    if (seemsTruncated(request, reply)) {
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

  const bound = (request: ChatRequest) => boundOf({ ...chatBody(request, dialect), ...extraBody }, contextTokens);
  return { ...defineModel({ name: model, identity, contextTokens, ...limits, bound, send }), embed };
}

/** Ollama drops what does not fit its context, and the only sign is a count that no tokenizer could reach. */
function seemsTruncated({ messages }: ChatRequest, { usage: { input = 0 } }: Reply): boolean {
  return input >= 1000 && messages.reduce((sum, message) => sum + (message.content?.length ?? 0), 0) > 8 * input;
}
