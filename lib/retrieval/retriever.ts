/** A text's place in the corpus, and how well it fits a query. */
export interface SearchHit {
  index: number;
  score: number;
}

/** A corpus that is ready to search. Hits come best first, and ties in the order of the texts. */
export interface Retriever {
  /** How many texts it holds. */
  size?: number;
  /** All that decides its hits besides the texts, as JSON. A run refuses to reopen with other settings. */
  settings?: unknown;
  search(query: string, count: number): SearchHit[] | Promise<SearchHit[]>;
}

/** Checks how many hits are asked for. */
export function checkCount(count: number): void {
  if (!(Number.isInteger(count) && count > 0)) {
    throw new RangeError(`'count' must be a positive whole number: received ${count}`);
  }
}
