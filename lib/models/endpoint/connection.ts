import OpenAI, { APIConnectionTimeoutError, APIError, AzureOpenAI } from "openai";
import { neverConnected, rootCause } from "../fetch.ts";
import { ModelError } from "../model.ts";
import type { Provider } from "../providers.ts";
import { Retry } from "../retry.ts";
import { redactor, shownAddress } from "../secrets.ts";
import type { Usage } from "../usage.ts";
import { addressOf, type AddressOptions } from "./address.ts";
import { fetchWhole, MAX_REPLY_BYTES, ReplyTooLarge } from "./body.ts";
import { classify } from "./failure.ts";
import { readRefusal, type Refusal } from "./refusal.ts";

/** How to reach a server. */
export interface ConnectionOptions extends AddressOptions {
  /** How long one attempt may take: ten minutes by default. */
  timeoutMs?: number;
}

/** One attempt at a request, and how to make sense of what comes back. */
interface Exchange<T> {
  path: string;
  body: object;
  signal?: AbortSignal;
  read(body: unknown): T | undefined;
  /** The result that a refusal stands for, if any. */
  salvage?(refusal: Refusal): T | undefined;
  /** Whether the refusal has been dealt with, so that the request is worth making afresh. */
  mend?(refusal: Refusal): boolean;
}

/** An OpenAI-compatible server. Each `post` is a single attempt, and throws a `Retry` or a `ModelError`. */
export class Connection {
  /** The base URL, less its query and its credentials. */
  readonly address: string;
  /** The same, fit to be shown. */
  readonly #server: string;
  readonly provider: Provider;
  readonly #client: OpenAI;
  readonly #key?: string;
  readonly #withoutSecrets: (text: string) => string;

  constructor(options: ConnectionOptions, extraBody?: object) {
    const { apiVersion, timeoutMs: timeout = 600_000 } = options;
    const { url, provider, key } = addressOf(options);
    this.provider = provider;
    this.#key = key;
    this.address = url.origin + url.pathname.replace(/\/+$/, "");
    const defaultQuery = Object.fromEntries(url.searchParams);
    this.#server = shownAddress(this.address);
    const queried = Object.values(defaultQuery).flatMap((value) => [value, encodeURIComponent(value)]);
    this.#withoutSecrets = redactor({ baseURL: this.address, model: "", extraBody }, queried);
    const transport = { fetch: fetchWhole, maxRetries: 0, timeout };
    const settings = { baseURL: this.address, apiKey: this.#key || "none", defaultQuery, ...transport };
    const azure = { ...settings, baseURL: this.address.replace(/(\/openai)?$/, "/openai"), apiVersion };
    this.#client = apiVersion ? new (adapted(AzureOpenAI))(azure) : new (adapted(OpenAI))(settings);
  }

  async post<T extends { usage: Usage }>({ path, body, signal, read, salvage, mend }: Exchange<T>): Promise<T> {
    const { status, data, headers } = await this.#send(path, body, signal);
    const failure = (data as { error?: unknown } | null)?.error ??
      (data as { choices?: { error?: unknown }[] } | null)?.choices?.[0]?.error;
    if (status >= 400 || failure) {
      const refusal = readRefusal(status, failure ?? data, headers, (text) => this.#redacted(text));
      const result = salvage?.(refusal);
      if (result) return result;
      if (mend?.(refusal)) throw new Retry(new ModelError("rejected", refusal.message), { mended: true });
      throw classify(refusal, { server: this.#server, keyIn: `${this.provider.key}, or the 'apiKey' of endpoint()` });
    }
    const result = read(data);
    if (!result) {
      const excerpt = this.#redacted(JSON.stringify(data) ?? "nothing").slice(0, 200);
      throw new Retry(new ModelError("outage", `${this.#server} sent no usable reply: ${excerpt}`), { charged: true });
    }
    const charged = parseFloat(headers?.get("x-litellm-response-cost") ?? "");
    if (charged >= 0) result.usage.dollars ??= charged;
    return result;
  }

  async #send(path: string, body: object, signal?: AbortSignal) {
    try {
      const { data, response } = await this.#client.post(path, { body, signal }).withResponse();
      return { status: response.status, data, headers: response.headers };
    } catch (cause) {
      signal?.throwIfAborted();
      if (cause instanceof APIError && cause.status) {
        return { status: cause.status as number, data: cause.error as unknown, headers: cause.headers as Headers };
      }
      const root = rootCause(cause as Error);
      if (root instanceof ReplyTooLarge) {
        const message = `${this.#server} sent a reply of over ${MAX_REPLY_BYTES / 1e6} MB, which is the limit`;
        throw new Retry(new ModelError("outage", message), { charged: true, final: true });
      }
      const unreachable = neverConnected(root);
      const timedOut = cause instanceof APIConnectionTimeoutError && !unreachable;
      const reason = timedOut ? `it timed out ('timeoutMs' is ${this.#client.timeout})` : this.#redacted(root.message);
      const failure = unreachable
        ? new ModelError("fatal", `Cannot reach ${this.#server}. Is the server running? ${reason}`, { cause })
        : new ModelError("outage", `No reply from ${this.#server}: ${reason}`, { cause });
      throw new Retry(failure, { charged: !unreachable });
    }
  }

  /** Some servers quote the request in their errors. A very short key is a placeholder, and may be part of any word. */
  #redacted(text: string): string {
    return this.#withoutSecrets(this.#key && this.#key.length >= 8 ? text.replaceAll(this.#key, "[key]") : text);
  }
}

type BuiltRequest = Awaited<ReturnType<OpenAI["buildRequest"]>>;

function withoutTelemetry(built: BuiltRequest): BuiltRequest {
  const headers = built.req.headers as Headers;
  for (const name of [...headers.keys()]) {
    if (name.startsWith("x-stainless-")) headers.delete(name);
  }
  return built;
}

function adapted(Client: typeof OpenAI): typeof OpenAI {
  return class extends Client {
    readonly #built = new Map<string, Promise<BuiltRequest>>();

    /** The address and the headers never change, and making them anew would be much of a call's CPU time. */
    override async buildRequest(...[options]: Parameters<OpenAI["buildRequest"]>): Promise<BuiltRequest> {
      const { path, body, signal } = options;
      if (!this.#built.has(path)) this.#built.set(path, super.buildRequest(options).then(withoutTelemetry));
      const { req, ...rest } = await this.#built.get(path)!;
      return { ...rest, req: { ...req, body: JSON.stringify(body), signal } };
    }

    /** The package keeps only the `error` field of a refusal, which Gemini and old vLLM do not have. */
    protected override makeStatusError(status: number, body: object, text: string | undefined, headers: Headers) {
      return new APIError(status, body ?? { message: text }, text, headers);
    }
  };
}
