import { clearTimeout, setTimeout } from "node:timers";
import { rootCause } from "../../models/fetch.ts";
import { ModelError } from "../../models/model.ts";
import { digest } from "../../text/digest.ts";
import { structureIn } from "../../text/json.ts";
import type { CheckedApp } from "./declare.ts";
import { formatOf } from "./formats.ts";
import { type AppCall, type AppReply, Declined, KEY_NAMES } from "./gateway.ts";
import type { Transcript } from "./transcript.ts";

/** The program has made more calls than it may for one example. */
export class TooManyCalls extends Error {}

/** The way out for one run's calls. `repeat` counts the earlier ones that had the same request. */
export interface Outlet {
  send(call: AppCall, repeat: number): Promise<AppReply>;
  notify(message: string): void;
}

/** A program that goes on calling after it has been given up is refused this often, and then left waiting. */
const REFUSALS = 5;

/** The `fetch` of one run of a program, and all that has gone wrong in it, whatever the program made of that. */
export class Interceptor {
  readonly #end = new AbortController();
  readonly #keys = new Set<string>();
  readonly #repeats = new Map<string, number>();
  /** The failures that no later success has made good, by the host of another kind of request, or "" for a model. */
  readonly #failures = new Map<string, ModelError>();
  /** Replies are given in the order of their calls, so that what the program does next does not depend on timing. */
  #latest: Promise<unknown> = Promise.resolve();
  #calls = 0;
  #waiting = 0;
  #refusals = 0;
  #timer?: ReturnType<typeof setTimeout>;
  #since = 0;
  #leftMs: number;

  /** How many calls have been answered. */
  replies = 0;

  constructor(
    private readonly app: CheckedApp,
    private readonly transcript: Transcript,
    private readonly outlet: Outlet,
  ) {
    this.#leftMs = app.timeoutMs;
    this.#startClock();
  }

  /** Aborts with the reason when the example is given up. */
  get signal(): AbortSignal {
    return this.#end.signal;
  }

  /** A failure that the program may have swallowed. */
  get failure(): ModelError | undefined {
    return [...this.#failures.values()][0];
  }

  /** Gives the example up. */
  stop(reason: unknown): void {
    clearTimeout(this.#timer);
    this.#end.abort(reason);
  }

  /** Waits for the calls that the program has not waited for. */
  async settled(): Promise<void> {
    while (this.#waiting > 0) await this.#latest;
  }

  readonly redact = (text: string): string =>
    [...this.#keys].reduce((rest, key) => rest.replaceAll(key, "[key]"), text);

  readonly fetch = async (resource: string | URL | Request, init?: RequestInit): Promise<Response> => {
    if (this.signal.aborted) return await this.#refusal();
    const given = resource instanceof Request ? resource : undefined;
    const url = new URL(given?.url ?? resource as string | URL);
    const headers = new Headers(init?.headers ?? given?.headers);
    for (const [name, value] of [...headers, ...url.searchParams]) {
      const key = value.split(" ").at(-1)!;
      if (KEY_NAMES.test(name) && key.length >= 8) this.#keys.add(key);
    }
    const isPost = (init?.method ?? given?.method)?.toUpperCase() === "POST";
    const isJson = isPost && given?.body && !init?.body && /json/.test(headers.get("content-type") ?? "");
    const body = isPost ? structureIn(isJson ? await given.clone().text() : init?.body) : undefined;
    const format = formatOf(url, body);
    if (!format) return await this.#passOn(url, body, () => fetch(resource, init));
    headers.delete("content-length");
    return await this.#call({ url, headers, body: body as AppCall["body"], format, redact: this.redact });
  };

  async #call(call: AppCall): Promise<Response> {
    if (++this.#calls > this.app.maxCalls) this.stop(new TooManyCalls());
    if (this.signal.aborted) return await this.#refusal();
    const key = digest([call.url.pathname, call.body]);
    const repeat = this.#repeats.get(key) ?? 0;
    this.#repeats.set(key, repeat + 1);
    const record = this.transcript.call(call);
    if (this.#waiting++ === 0) this.#stopClock();
    const sent = (async () => await this.outlet.send(call, repeat))();
    const answered = Promise.allSettled([sent, this.#latest]).then(([result]) => {
      if (--this.#waiting === 0) this.#startClock();
      if (result.status === "rejected") return this.#failed(result.reason, record);
      this.replies++;
      this.#failures.delete("");
      record(result.value);
      return new Response(result.value.body, { headers: { "content-type": result.value.type } });
    });
    this.#latest = answered;
    return await answered ?? await this.#refusal();
  }

  /** The program may get round a refusal, as by cutting its request. Any other failure has had its retries. */
  #failed(error: unknown, record: (text: string) => void): Response | undefined {
    if (!(error instanceof Declined)) return void this.stop(error);
    record(`(refused) ${error.message}`);
    this.#failures.set("", error);
    return error.response();
  }

  async #passOn({ host }: URL, body: unknown, send: () => Promise<Response>): Promise<Response> {
    if (this.transcript.request(host, body)) {
      this.outlet.notify(
        `The program sends a prompt to ${host} in a format that is not read, so that is not capped or cached.`,
      );
    }
    const failed = (reason: string) =>
      this.#failures.set(host, new ModelError("outage", `The program's request to ${host} ${this.redact(reason)}`));
    try {
      const response = await send();
      if (response.status >= 500 || response.status === 429) failed(`was answered ${response.status}.`);
      else this.#failures.delete(host);
      return response;
    } catch (error) {
      if ((error as Error).name !== "AbortError") failed(`failed: ${rootCause(error as Error).message}`);
      throw error;
    }
  }

  /** No client retries a 400. A loop that does would hold the thread for ever if each came at once. */
  #refusal(): Promise<Response> {
    if (++this.#refusals > REFUSALS) return new Promise(() => {});
    return Promise.resolve(Response.json({ error: { message: "The example has been given up." } }, { status: 400 }));
  }

  #startClock(): void {
    if (this.signal.aborted) return;
    const message = `The program took over ${
      this.app.timeoutMs / 1000
    } s, besides its calls to models. Its 'timeoutMs' sets that.`;
    this.#since = performance.now();
    this.#timer = setTimeout(() => this.stop(new ModelError("rejected", message)), this.#leftMs);
  }

  #stopClock(): void {
    clearTimeout(this.#timer);
    this.#leftMs = Math.max(1, this.#leftMs - (performance.now() - this.#since));
  }
}
