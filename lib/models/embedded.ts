import { basename } from "node:path";
import { checkOptions } from "../text/options.ts";
import { modelOf } from "./define.ts";
import type { Transfer } from "./download.ts";
import { type Engine, loadEngine } from "./embedded/engine.ts";
import type { Quantization } from "./embedded/quantize.ts";
import { locate } from "./embedded/source.ts";
import { type ChatRequest, DEFAULT_MAX_TOKENS, type Model } from "./model.ts";
import type { Thinking } from "./providers.ts";
import { thinkingSchema } from "./thinking.ts";
import PQueue from "p-queue";

/** Settings of `embedded()`. */
export interface EmbeddedOptions {
  /** A GGUF file, a folder, or on Hugging Face "owner/repository" or "owner/repository/file.gguf". */
  model?: string;
  /** For weights that need converting. The default is Q4_0; models under a billion weights need Q8_0. */
  quantization?: Quantization;
  /** Where downloads are kept: by default REFLECTORY_MODELS, or else ~/.cache/reflectory/models. */
  store?: string;
  /** Room for a request and its reply: 8,192 tokens by default. */
  contextTokens?: number;
  threads?: number;
  /** Lets the model think before it answers, which is slow. It is off by default, and has no degrees. */
  thinking?: Thinking;
  /** Hears how the download and the conversion are going. */
  progress?: (transfer: Transfer) => void;
}

/** A model that runs in this process. */
export interface EmbeddedModel extends Model {
  /** Frees the model's memory. A later call loads it again. */
  close(): Promise<void>;
}

/** Each model is in memory once, however often a notebook's cell calls `embedded()`. */
const residents = new Map<string, { turns: PQueue; engine?: Engine }>();

/** A model on this machine, SmolLM3-3B by default. Nothing is downloaded or loaded until the first call. */
export function embedded(options: EmbeddedOptions = {}): EmbeddedModel {
  checkOptions("embedded()", options, [
    "model",
    "quantization",
    "store",
    "contextTokens",
    "threads",
    "thinking",
    "progress",
  ]);
  const { model = "HuggingFaceTB/SmolLM3-3B", quantization = "Q4_0", contextTokens = 8192, threads } = options;
  if (quantization !== "Q4_0" && quantization !== "Q8_0") {
    throw new RangeError(`'quantization' must be Q4_0 or Q8_0: received ${quantization}`);
  }
  const { data: thinking, error } = thinkingSchema.safeParse(options.thinking);
  if (error) throw new RangeError(`'thinking' ${error.issues[0].message}: received ${options.thinking}`);
  const source = locate(model, quantization, options.store);
  const identity = { weights: source.id, contextTokens, ...thinking && { thinking: true } };
  const key = JSON.stringify([source.id, contextTokens, threads]);
  const resident = residents.get(key) ?? { turns: new PQueue({ concurrency: 1 }) };
  residents.set(key, resident);
  // A short limit saves nothing here. A preset's own keeps a small reflector's time in bounds, so it does not grow.
  const firstLimit = ({ maxTokens }: ChatRequest) =>
    thinking ? contextTokens : maxTokens ? undefined : DEFAULT_MAX_TOKENS;
  const defined = modelOf({
    name: basename(model),
    identity,
    price: { input: 0, output: 0 },
    contextTokens,
    concurrency: 1,
    retries: 0,
    deterministic: true,
    send: (request, { draw = "", signal }) =>
      resident.turns.add(async () => {
        signal?.throwIfAborted();
        if (!resident.engine) {
          const file = await source.file(options.progress ?? (() => {}), signal);
          resident.engine = await loadEngine(file, { contextTokens, threads });
        }
        return await resident.engine.reply({ ...request, thinking: Boolean(thinking) }, draw, signal);
      }),
  }, firstLimit);
  const close = async () => {
    await resident.engine?.close();
    resident.engine = undefined;
  };
  return { ...defined, close: () => resident.turns.add(close) };
}
