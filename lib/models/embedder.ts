import { basename } from "node:path";
import type { LlamaEmbeddingContext } from "node-llama-cpp";
import { checkOptions } from "../text/options.ts";
import { Dispatcher } from "./dispatcher.ts";
import type { EmbeddedOptions } from "./embedded.ts";
import { loadLlama } from "./embedded/engine.ts";
import { locate } from "./embedded/source.ts";
import type { CallOptions, Embedder } from "./model.ts";
import { mostInput } from "./usage.ts";

/** Settings of `embedder()`. */
export type EmbedderOptions = Pick<EmbeddedOptions, "model" | "store" | "threads" | "progress">;

/** An embedding model that runs in this process. */
export interface LocalEmbedder extends Embedder {
  /** Frees the model's memory. A later call loads it again. */
  close(): Promise<void>;
}

/**
 * An embedding model on this machine, all-MiniLM-L6-v2 by default. It is downloaded at the first call. Its vectors have
 * length 1, and stand for as much of a text's start as its context holds.
 *
 * ```ts ignore
 * import { embedder } from "reflectory";
 *
 * const [flat, puncture] = await embedder().embed(["My tyre is flat.", "I have a puncture."]);
 * ```
 */
export function embedder(options: EmbedderOptions = {}): LocalEmbedder {
  checkOptions("embedder()", options, ["model", "store", "threads", "progress"]);
  const { model = "sentence-transformers/all-MiniLM-L6-v2", store, threads, progress = () => {} } = options;
  const source = locate(model, "Q8_0", store);
  const identity = { weights: source.id };
  const dispatcher = new Dispatcher(identity, {
    concurrency: 1,
    retries: 0,
    backoffMs: 0,
    price: { input: 0, output: 0 },
  });
  let context: LlamaEmbeddingContext | undefined;

  async function vectorOf(text: string, { signal }: CallOptions) {
    context ??= await load(await source.file(progress, signal), threads);
    const tokens = context.model.tokenize(text).slice(0, sizeOf(context.model) - MARKS);
    if (tokens.length === 0) {
      throw new RangeError(`Cannot embed a text with no words: received ${JSON.stringify(text)}`);
    }
    const { vector } = await context.getEmbeddingFor(tokens);
    const length = Math.hypot(...vector);
    return { vector: vector.map((x) => x / length), usage: { input: tokens.length, output: 0 } };
  }

  return {
    name: basename(model),
    identity,
    async embed(texts, call = {}) {
      const vectors: number[][] = [];
      for (const input of texts) {
        const job = {
          request: { input },
          bound: () => ({ input: mostInput({ input }), output: 0 }),
          send: () => vectorOf(input, call),
        };
        vectors.push((await dispatcher.dispatch(job, call)).vector);
      }
      return vectors;
    },
    async close() {
      await context?.model.llama.dispose();
      context = undefined;
    },
  };
}

/** Room for the tokens that open and close a text, and the one that the engine keeps free. */
const MARKS = 3;

function sizeOf({ trainContextSize }: LlamaEmbeddingContext["model"]): number {
  return Math.min(trainContextSize, 2048);
}

async function load(modelPath: string, threads?: number): Promise<LlamaEmbeddingContext> {
  const { llama, cores } = await loadLlama();
  const model = await llama.loadModel({ modelPath });
  const size = sizeOf(model);
  // Each token attends to all the others, so a text must go in as one batch.
  return model.createEmbeddingContext({ contextSize: size, batchSize: size, threads: threads ?? cores });
}
