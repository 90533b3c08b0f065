import { basename } from "node:path";
import { Dispatcher } from "./dispatcher.ts";
import type { Transfer } from "./download.ts";
import { type Engine, loadEngine } from "./embedded/engine.ts";
import type { Quantization } from "./embedded/quantize.ts";
import { locate } from "./embedded/source.ts";
import { DEFAULT_MAX_TOKENS, type Model } from "./model.ts";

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
  /** Hears how the download and the conversion are going. */
  progress?: (transfer: Transfer) => void;
}

/** A model that runs in this process. */
export interface EmbeddedModel extends Model {
  /** Frees the model's memory. A later call loads it again. */
  close(): Promise<void>;
}

/** Each model is in memory once, however often a notebook's cell calls `embedded()`. */
const residents = new Map<string, { dispatcher: Dispatcher; engine?: Engine }>();

/** A model on this machine, SmolLM3-3B by default. Nothing is downloaded or loaded until the first call. */
export function embedded(options: EmbeddedOptions = {}): EmbeddedModel {
  const { model = "HuggingFaceTB/SmolLM3-3B", quantization = "Q4_0", contextTokens = 8192, threads } = options;
  if (quantization !== "Q4_0" && quantization !== "Q8_0") {
    throw new RangeError(`'quantization' must be Q4_0 or Q8_0: received ${quantization}`);
  }
  const source = locate(model, quantization, options.store);
  const identity = { weights: source.id, contextTokens }, price = { input: 0, output: 0 };
  const key = JSON.stringify([identity, threads]);
  const resident = residents.get(key) ??
    { dispatcher: new Dispatcher(identity, { concurrency: 1, retries: 0, backoffMs: 0, price }) };
  residents.set(key, resident);
  return {
    name: basename(model),
    identity,
    price,
    contextTokens,
    concurrency: 1,
    chat(request, call = {}) {
      const send = async () => {
        resident.engine ??= await loadEngine(await source.file(options.progress ?? (() => {}), call.signal), {
          contextTokens,
          threads,
        });
        return await resident.engine.reply(request, call.draw ?? "", call.signal);
      };
      const draw = request.temperature ? call.draw : undefined; // All greedy draws are the same reply.
      const maxOutput = request.maxTokens ?? DEFAULT_MAX_TOKENS;
      return resident.dispatcher.dispatch({ request, maxOutput, send }, { ...call, draw });
    },
    async close() {
      await resident.engine?.close();
      resident.engine = undefined;
    },
  };
}
