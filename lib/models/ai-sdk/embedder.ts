import { refusalIn } from "../attempt.ts";
import { DEFAULT_LIMITS, Dispatcher } from "../dispatcher.ts";
import { classify } from "../endpoint/failure.ts";
import type { Embedder } from "../model.ts";
import { mostInput } from "../usage.ts";
import { sdkFailure } from "./failure.ts";

/** An embedding model of the AI SDK. */
export interface SdkEmbedder {
  readonly provider: string;
  readonly modelId: string;
  readonly maxEmbeddingsPerCall: PromiseLike<number | undefined> | number | undefined;
  doEmbed(options: { values: string[]; abortSignal?: AbortSignal }): PromiseLike<{
    embeddings: number[][];
    usage?: { tokens: number };
  }>;
}

/** Whether a value is an embedding model, ours or the SDK's. */
export function isEmbedder(value: unknown): value is Embedder | SdkEmbedder {
  return typeof Object(value).embed === "function" || typeof Object(value).doEmbed === "function";
}

/** Either as one of ours. */
export function asEmbedder(model: Embedder | SdkEmbedder): Embedder {
  if ("embed" in model) return model;
  const { provider, modelId: name } = model;
  const identity = { provider, modelId: name };
  const dispatcher = new Dispatcher(identity, DEFAULT_LIMITS);

  const send = async (values: string[], abortSignal?: AbortSignal) => {
    try {
      const { embeddings, usage } = await model.doEmbed({ values, abortSignal });
      return { vectors: embeddings, usage: { input: usage?.tokens, output: 0 } };
    } catch (error) {
      abortSignal?.throwIfAborted();
      const refusal = refusalIn(error);
      throw refusal ? classify(refusal, { server: name }) : sdkFailure(name, error);
    }
  };

  return {
    name,
    identity,
    async embed(texts, call = {}) {
      const size = Math.min(32, await model.maxEmbeddingsPerCall ?? Infinity);
      const batches = Array.from({ length: Math.ceil(texts.length / size) }, (_, i) => {
        const values = texts.slice(i * size, (i + 1) * size);
        const bound = () => ({ input: mostInput(values), output: 0 });
        return dispatcher.dispatch({ request: { values }, bound, send: () => send(values, call.signal) }, call);
      });
      return (await Promise.all(batches)).flatMap(({ vectors }) => vectors);
    },
  };
}
