import { checkOptions } from "../text/options.ts";
import { checkCount, type Retriever, type SearchHit } from "./retriever.ts";

/** Settings of `bm25()`. */
export interface Bm25Options {
  /** How soon a word's repeats stop counting: 1.2 by default. */
  k1?: number;
  /** How much a text's length counts against it, from 0 to 1: 0.75 by default. */
  b?: number;
}

/** A retriever that answers at once. */
export interface Bm25 extends Retriever {
  /** The best `count` of the texts that share a word with the query. */
  search(query: string, count: number): SearchHit[];
  /** Orders some of the texts. How rare a word is still comes from the whole corpus. */
  rank(query: string, indices: readonly number[]): SearchHit[];
}

/**
 * Indexes texts for Okapi BM25, with Lucene's inverse document frequency, which is never negative. Words are runs of
 * letters and digits in lower case, with no stemming and no stop list.
 *
 * ```ts
 * import { bm25 } from "reflectory";
 *
 * const passages = ["Brakes rub when the wheel is off centre.", "A battery lasts about 80 km."];
 * const [{ index }] = bm25(passages).search("How long does the battery last?", 1);
 * ```
 */
export function bm25(texts: readonly string[], options: Bm25Options = {}): Bm25 {
  checkOptions("bm25()", options, ["k1", "b"]);
  const { k1 = 1.2, b = 0.75 } = options;
  if (!(k1 >= 0 && k1 < Infinity)) throw new RangeError(`'k1' must be a number, 0 or more: received ${k1}`);
  if (!(b >= 0 && b <= 1)) throw new RangeError(`'b' must be from 0 to 1: received ${b}`);
  const postings = new Map<string, { indices: number[]; counts: number[] }>();
  const lengths = texts.map((text, index) => {
    const all = words(text);
    for (const word of all) {
      if (!postings.has(word)) postings.set(word, { indices: [], counts: [] });
      const { indices, counts } = postings.get(word)!;
      if (indices.at(-1) === index) counts[counts.length - 1]++;
      else {
        indices.push(index);
        counts.push(1);
      }
    }
    return all.length;
  });
  const meanLength = lengths.reduce((sum, length) => sum + length, 0) / texts.length;
  const damping = lengths.map((length) => k1 * (1 - b + b * length / meanLength));
  const rarity = (holders: number) => Math.log(1 + (texts.length - holders + 0.5) / (holders + 0.5));
  const weight = (count: number, index: number) => count * (k1 + 1) / (count + damping[index]);
  const known = (query: string) => words(query).filter((word) => postings.has(word));

  return {
    size: texts.length,
    settings: { bm25: { k1, b } },
    search(query, count) {
      checkCount(count);
      const scores = new Float64Array(texts.length);
      for (const word of known(query)) {
        const { indices, counts } = postings.get(word)!;
        const idf = rarity(indices.length);
        for (let i = 0; i < indices.length; i++) scores[indices[i]] += idf * weight(counts[i], indices[i]);
      }
      return best(scores, count);
    },
    rank(query, indices) {
      const asked = known(query);
      return indices.map((index) => {
        if (texts[index] === undefined) throw new RangeError(`There are ${texts.length} texts, and none at ${index}`);
        const own = Map.groupBy(words(texts[index]), (word) => word);
        const score = asked.filter((word) => own.has(word)).reduce(
          (sum, word) => sum + rarity(postings.get(word)!.indices.length) * weight(own.get(word)!.length, index),
          0,
        );
        return { index, score };
      }).sort((x, y) => y.score - x.score || x.index - y.index);
    },
  };
}

function words(text: string): string[] {
  return text.normalize("NFC").toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** A common word matches nearly every text, so sorting all the matches would take most of a search's time. */
function best(scores: Float64Array, count: number): SearchHit[] {
  const hits: SearchHit[] = [];
  let floor = 0;
  for (let index = 0; index < scores.length; index++) {
    const score = scores[index];
    if (score <= floor) continue;
    hits.splice(hits.findLastIndex((hit) => hit.score >= score) + 1, 0, { index, score });
    if (hits.length > count) hits.pop();
    if (hits.length === count) floor = hits[count - 1].score;
  }
  return hits;
}
