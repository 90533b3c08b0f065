import { asEmbedder, isEmbedder, type SdkEmbedder } from "../models/ai-sdk/embedder.ts";
import { ReplyCache } from "../models/cache.ts";
import type { Embedder } from "../models/model.ts";
import { checkOptions } from "../text/options.ts";
import { checkCount, type Retriever, type SearchHit } from "./retriever.ts";

/** Settings of `embeddings()`. */
export interface EmbeddingsOptions {
  /** An `endpoint()` of an embedding model, an `embedder()`, or an embedding model of the AI SDK. */
  model: Embedder | SdkEmbedder;
  /** A file in which vectors are kept, so that no text or query is paid for twice. It may be a run's reply cache. */
  cache?: string;
}

/**
 * Indexes texts by their embeddings. A search compares the query's with every one of them, by cosine.
 *
 * ```ts ignore
 * import { embedder, embeddings } from "reflectory";
 *
 * const index = await embeddings(["Patch the inner tube.", "Charge it overnight."], { model: embedder() });
 * const [best] = await index.search("I have a puncture.", 1);
 * ```
 */
export async function embeddings(texts: readonly string[], options: EmbeddingsOptions): Promise<Retriever> {
  checkOptions("embeddings()", options, ["model", "cache"]);
  const { cache: file } = options;
  if (!isEmbedder(options.model)) {
    throw new TypeError("embeddings() needs a 'model' that embeds, such as endpoint() or embedder()");
  }
  const model = asEmbedder(options.model);
  const blank = texts.findIndex((text) => text.trim() === "");
  if (blank >= 0) throw new RangeError(`Cannot embed an empty text: it is at index ${blank}`);
  const embed = async (some: readonly string[]) => {
    const cache = file === undefined ? undefined : new ReplyCache(file);
    try {
      return (await model.embed(some, { cache })).map(unit);
    } finally {
      cache?.close();
    }
  };
  const vectors = await embed(texts);
  return {
    size: texts.length,
    settings: { embeddings: model.identity },
    async search(query, count): Promise<SearchHit[]> {
      checkCount(count);
      if (query.trim() === "") return [];
      const [asked] = await embed([query]);
      return vectors.map((vector, index) => ({ index, score: dot(vector, asked) }))
        .sort((a, b) => b.score - a.score).slice(0, count);
    },
  };
}

function unit(vector: number[]): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return Float32Array.from(vector, (x) => x / length);
}

function dot(a: Float32Array, b: Float32Array): number {
  if (a.length !== b.length) throw new Error(`The model gave vectors of ${a.length} and of ${b.length} numbers`);
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}
