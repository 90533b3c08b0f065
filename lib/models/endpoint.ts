import { z } from "zod";
import { Dispatcher } from "./dispatcher.ts";
import { Connection, type ConnectionOptions, Mended } from "./endpoint/connection.ts";
import type { Refusal } from "./endpoint/failure.ts";
import { adaptation, chatBody, type Dialect, readCompletion, readEmbeddings } from "./endpoint/wire.ts";
import {
  type CallOptions,
  type ChatRequest,
  DEFAULT_MAX_TOKENS,
  type Embedder,
  type Model,
  type Price,
  type Reply,
} from "./model.ts";

/** Settings of `endpoint()`. */
export interface EndpointOptions extends ConnectionOptions {
  model: string;
  /** The most requests in flight: 8 by default. Fewer are sent while the server says that it is busy. */
  concurrency?: number;
  /** Further attempts after a failure: 6 by default, and twice as many while the server is busy. */
  retries?: number;
  /** The wait before the first retry, doubled for each further one: 150 ms by default. */
  backoffMs?: number;
  price?: Price;
  /** Room for a request and its reply. Evidence for a reflector is cut to fit it. */
  contextTokens?: number;
  /** The name of the reply limit. It starts as `max_tokens`, and changes if the server refuses that. */
  tokenField?: Dialect["tokenField"];
  /** More fields for each chat request, such as `{ reasoning_effort: "none" }`. */
  extraBody?: Record<string, unknown>;
}

/** A model behind a server. */
export interface EndpointModel extends Model, Embedder {}

const dollars = z.number().nonnegative();
const settings = z.object({
  model: z.string().min(1),
  concurrency: z.int().positive().default(8),
  retries: z.int().nonnegative().default(6),
  backoffMs: z.number().nonnegative().default(150),
  price: z.object({ input: dollars, output: dollars, cachedInput: dollars.optional() }).optional(),
});

const TEXTS_PER_REQUEST = 32; // Each may have 8,192 tokens, and OpenAI takes 300,000 in a request.

/** A model behind any OpenAI-compatible server. */
export function endpoint(options: EndpointOptions): EndpointModel {
  const { data: limits, error } = settings.safeParse(options);
  if (error) throw new RangeError(`Cannot set up the endpoint:\n${z.prettifyError(error)}`);
  const { model, extraBody, price, contextTokens } = options;
  const connection = new Connection(options);
  const identity = { baseURL: connection.address, model, extraBody };
  const dispatcher = new Dispatcher(identity, limits);
  const dialect: Dialect = { tokenField: options.tokenField ?? "max_tokens", takesTemperature: true };

  async function chat(request: ChatRequest, call: CallOptions = {}): Promise<Reply> {
    const send = async () => {
      const own = chatBody(request, dialect), body = { model, ...own, ...extraBody };
      const mend = (refusal: Refusal) => {
        const { change, notice } = adaptation(refusal, own) ?? {};
        const before = JSON.stringify(dialect);
        if (JSON.stringify(Object.assign(dialect, change)) !== before) call.notify?.(`${model} refuses ${notice}.`);
        return change !== undefined;
      };
      const reply = await connection.post({ path: "/chat/completions", body, read: readCompletion, mend, ...call });
      if (seemsTruncated(request, reply)) {
        call.notify?.(`${model} counted too few prompt tokens: the server may be cutting prompts. Raise its context.`);
      }
      return reply;
    };
    try {
      return await dispatcher.dispatch({ request, maxOutput: request.maxTokens ?? DEFAULT_MAX_TOKENS, send }, call);
    } catch (error) {
      if (error instanceof Mended) return chat(request, call); // The adapted request no longer has the refused field.
      throw error;
    }
  }

  async function embed(texts: readonly string[], call: CallOptions = {}): Promise<number[][]> {
    if (texts.includes("")) throw new RangeError(`Cannot embed an empty text: it is at index ${texts.indexOf("")}`);
    const batches = Array.from({ length: Math.ceil(texts.length / TEXTS_PER_REQUEST) }, (_, i) => {
      const input = texts.slice(i * TEXTS_PER_REQUEST, (i + 1) * TEXTS_PER_REQUEST);
      const body = { model, input, encoding_format: "float" };
      const read = (data: unknown) => readEmbeddings(data, input.length);
      const send = () => connection.post({ path: "/embeddings", body, read, signal: call.signal });
      return dispatcher.dispatch({ request: body, maxOutput: 0, send }, call);
    });
    return (await Promise.all(batches)).flatMap((batch) => batch.vectors);
  }

  return { name: model, identity, price, contextTokens, concurrency: limits.concurrency, chat, embed };
}

/** Ollama drops what does not fit its context, and the only sign is a count that no tokenizer could reach. */
function seemsTruncated({ messages }: ChatRequest, { usage: { input = 0 } }: Reply): boolean {
  return input >= 1000 && messages.reduce((sum, message) => sum + (message.content?.length ?? 0), 0) > 8 * input;
}
