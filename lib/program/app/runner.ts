import PQueue from "p-queue";
import { type Example, inputText } from "../../examples/example.ts";
import { quoted } from "../../metrics/metric.ts";
import { type Model, ModelError } from "../../models/model.ts";
import type { Session } from "../../models/session.ts";
import type { Prompts } from "../nodes.ts";
import type { Output } from "../outcome.ts";
import type { CheckedApp } from "./declare.ts";
import { type AppReply, Gateway, modelIn } from "./gateway.ts";
import { Interceptor, type Outlet, TooManyCalls } from "./intercept.ts";
import { Transcript } from "./transcript.ts";

/** One example to run a program on. */
export interface AppJob {
  prompts: Prompts;
  example: Pick<Example, "id" | "input">;
  /** Names the sample. */
  draw: string;
  /** Hears of each reply, and of the model that it was asked of. */
  heard?(model: string, reply: AppReply): void;
}

/** What a program did on an example. With a `fault`, it gave no output, and scores 0. */
export interface AppResult {
  trace: Record<string, Output>;
  fault?: string;
}

/** Runs a user's program, a few examples at a time. */
export class AppRunner {
  readonly #queue: PQueue;
  readonly #gateway: Gateway;
  /** The places in the program whose errors the user has been told of. */
  readonly #told = new Set<string>();

  /** The first of the `models` is the run's own. */
  constructor(private readonly app: CheckedApp, private readonly models: readonly Model[]) {
    const { concurrency, prices = {} } = app;
    const priceOf = (name: string) =>
      Object.hasOwn(prices, name) ? prices[name] : models.find((model) => model.name === name)?.price;
    this.#queue = new PQueue({ concurrency });
    this.#gateway = new Gateway(concurrency, priceOf);
  }

  /** An outage, a cap or an interrupt is thrown, whatever the program made of it. */
  run(session: Session, job: AppJob): Promise<AppResult> {
    return this.#queue.add(() => this.#run(session, job));
  }

  async #run(session: Session, job: AppJob): Promise<AppResult> {
    const { prompts, example, draw, heard } = job;
    session.check();
    session.halted.throwIfAborted();
    const outlet: Outlet = {
      notify: session.notify,
      send: async (call, repeat) => {
        const reply = await session.send((options) =>
          this.#gateway.call(call, { ...options, draw: `${draw}/${repeat}` })
        );
        heard?.(modelIn(call), reply);
        return reply;
      },
    };
    const transcript = new Transcript(prompts);
    const interceptor = new Interceptor(this.app, transcript, outlet);
    const { fetch, signal, redact } = interceptor;
    const halt = () => interceptor.stop(session.halted.reason);
    session.halted.addEventListener("abort", halt);
    const givenUp = new Promise<never>((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));
    const log = (...values: unknown[]) => transcript.log(values);
    const context = { prompts: { ...prompts }, fetch, log, signal, model: this.models[0].name };
    const whole = async () => {
      try {
        return await this.app.run(structuredClone(example.input), context);
      } finally {
        await interceptor.settled();
      }
    };
    try {
      const [result] = await Promise.allSettled([Promise.race([givenUp, whole()])]);
      if (signal.reason instanceof TooManyCalls) {
        const fault = `The program made more than ${this.app.maxCalls} calls to models, and was stopped.`;
        this.#tell(
          session,
          "calls",
          `On example ${example.id}: ${fault} Such an example scores 0. 'maxCalls' sets the limit.`,
        );
        await interceptor.settled();
        return { trace: transcript.trace("", redact), fault };
      }
      signal.throwIfAborted();
      if (interceptor.failure) throw interceptor.failure;
      if (result.status === "fulfilled") return { trace: transcript.trace(textOf(result.value, example), redact) };
      return { trace: transcript.trace("", redact), fault: this.#faultOf(result.reason, session, job, interceptor) };
    } finally {
      session.halted.removeEventListener("abort", halt);
      interceptor.stop(new Error("The example is over"));
    }
  }

  /** An error that a reply may have caused is one that a better prompt may prevent. Any other is a bug, and is thrown. */
  #faultOf(error: unknown, session: Session, { example }: AppJob, { replies, redact }: Interceptor): string {
    if (error instanceof ModelError) throw error;
    const said = redact(String(error)).slice(0, 500);
    const frames = error instanceof Error ? error.stack?.split("\n") ?? [] : [];
    const place = frames.find((frame) => /^\s+at .*[\\/]/.test(frame) && !/node_modules|\bnode:|\bext:/.test(frame));
    const report = `${failedOn(example)}: ${said}${place ? `\n${redact(place)}` : ""}`;
    if (replies === 0 || error instanceof ReferenceError) throw new Error(report, { cause: error });
    this.#tell(session, place ?? "", `${report}\nThat came after a model's reply, so such an example scores 0.`);
    return `The program threw ${said}`;
  }

  #tell(session: Session, kind: string, message: string): void {
    if (!this.#told.has(kind)) session.notify(message);
    this.#told.add(kind);
  }
}

function failedOn({ id, input }: AppJob["example"]): string {
  return `The program failed on example ${id} (input ${quoted(inputText(input))})`;
}

function textOf(output: unknown, example: AppJob["example"]): string {
  const text = typeof output === "string" ? output : output === null ? "" : JSON.stringify(output);
  const isStream = output instanceof Response || Symbol.asyncIterator in Object(output);
  if (text !== undefined && !isStream) return text;
  const kind = isStream ? "a stream that is still to be read" : typeof output;
  throw new TypeError(`${failedOn(example)}: it must return a text or JSON, and returned ${kind}`);
}
