import { Dispatcher } from "../../models/dispatcher.ts";
import { fetchWhole } from "../../models/endpoint/body.ts";
import { boundOf } from "../../models/endpoint/bound.ts";
import { classify } from "../../models/endpoint/failure.ts";
import { readRefusal } from "../../models/endpoint/refusal.ts";
import { neverConnected, rootCause } from "../../models/fetch.ts";
import { type CallOptions, DEFAULT_MAX_TOKENS, ModelError } from "../../models/model.ts";
import { Retry } from "../../models/retry.ts";
import { shownAddress } from "../../models/secrets.ts";
import type { Price } from "../../models/usage.ts";
import { structureIn } from "../../text/json.ts";
import { type ApiFormat, eventsIn, lacksUsage, type Said } from "./formats.ts";

/** A program's request to a model. */
export interface AppCall {
  url: URL;
  headers: Headers;
  body: Record<string, unknown>;
  format: ApiFormat;
  /** Takes the program's keys out of a text. */
  redact(text: string): string;
}

/** A reply as it is cached: what it said, and all that is needed to give it to the program again. */
export interface AppReply extends Said {
  body: string;
  type: string;
}

/** A request that the server would not take, with its response, which the program may know what to do with. */
export class Declined extends ModelError {
  constructor(failure: ModelError, readonly response: () => Response) {
    super(failure.kind, failure.message);
  }
}

/** The parameters of an address that may hold a key. */
export const KEY_NAMES = /key|token|auth|secret|sig/i;

const TIMEOUT_MS = 600_000;

/** The model that a call is to. */
export function modelIn({ url, body }: Pick<AppCall, "url" | "body">): string {
  return url.pathname.match(/\/deployments\/([^/]+)/)?.[1] ?? String(body.model);
}

/** Sends a program's calls, with a queue for each model, through the cache, the caps and the retries. */
export class Gateway {
  readonly #dispatchers = new Map<string, Dispatcher>();
  /** The servers that refuse to count the tokens of a stream. */
  readonly #uncounted = new Set<string>();

  constructor(private readonly concurrency: number, private readonly priceOf: (model: string) => Price | undefined) {}

  call(call: AppCall, options: CallOptions): Promise<AppReply> {
    const { url, body } = call;
    const identity = { program: url.origin + url.pathname, model: modelIn(call) };
    const price = this.priceOf(identity.model);
    if (!price && options.meter?.budget.dollars !== undefined) {
      throw new RangeError(`A cap on dollars needs the price of ${identity.model}: give program() its 'prices'`);
    }
    const key = JSON.stringify(identity);
    if (!this.#dispatchers.has(key)) {
      this.#dispatchers.set(key, new Dispatcher(identity, { concurrency: this.concurrency, backoffMs: 150, price }));
    }
    const query = [...url.searchParams].filter(([name]) => !KEY_NAMES.test(name));
    // Few programs limit their replies. One that is longer than this raises what later calls are charged at.
    const bound = () => boundOf(body, DEFAULT_MAX_TOKENS);
    const send = () => this.#send(call, options.signal);
    return this.#dispatchers.get(key)!.dispatch({ request: { body, query }, bound, send }, options);
  }

  async #send(call: AppCall, signal?: AbortSignal): Promise<AppReply> {
    const { url, format, redact } = call;
    const server = shownAddress(url.origin + url.pathname.replace(format.path, ""));
    const asksUsage = lacksUsage(format, call.body) && !this.#uncounted.has(server);
    const body = asksUsage ? { ...call.body, stream_options: { include_usage: true } } : call.body;
    const { status, headers, text } = await post({ ...call, body }, server, signal);
    const type = headers.get("content-type") ?? "application/json";
    const events = status < 400 && call.body.stream && !structureIn(text) ? eventsIn(text) : undefined;
    const data = events?.flatMap((event) => event.data ?? []);
    const reply = data
      ? data.find(({ error, type }) => error || type === "error") ?? format.assemble(data)
      : structureIn(text);

    const failure = reply?.error ?? reply?.choices?.[0]?.error ?? (reply?.type === "error" && reply);
    if (status >= 400 || failure) {
      const refusal = readRefusal(status, failure || (reply ?? text), headers, redact);
      const error = classify(refusal, { server });
      if (asksUsage && /stream_options/.test(`${refusal.param} ${refusal.message}`)) {
        this.#uncounted.add(server);
        throw new Retry(error, { mended: true });
      }
      if (error instanceof Retry || error.kind === "fatal") throw error;
      throw new Declined(error, () => new Response(text, { status, headers: { "content-type": type } }));
    }
    const said = reply && format.read(reply);
    if (!said) {
      throw new Retry(new ModelError("outage", `${server} sent no whole reply: ${text.slice(-200)}`), {
        charged: true,
      });
    }
    const cost = parseFloat(headers.get("x-litellm-response-cost") ?? "");
    if (cost >= 0) said.usage.dollars ??= cost;
    // The program did not ask for the event with the counts, and may not expect one with no choice.
    const own = asksUsage && events?.filter(({ data }) => !(data?.usage && data.choices?.length === 0));
    return { ...said, type, body: own ? own.map((event) => event.text).join("") : text };
  }
}

async function post({ url, headers, body, redact }: AppCall, server: string, signal?: AbortSignal) {
  const limit = AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), signal ?? []].flat());
  try {
    const response = await fetchWhole(url, { method: "POST", headers, body: JSON.stringify(body), signal: limit });
    return { status: response.status, headers: response.headers, text: redact(await response.text()) };
  } catch (error) {
    signal?.throwIfAborted();
    const reason = redact(rootCause(error as Error).message);
    if (neverConnected(error as Error)) {
      throw new Retry(new ModelError("fatal", `Cannot reach ${server}. Is the server running? ${reason}`));
    }
    throw new Retry(new ModelError("outage", `No reply from ${server}: ${reason}`), { charged: true });
  }
}
