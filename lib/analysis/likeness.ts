import { wordsOf } from "../text/words.ts";

/** Sentences at least this alike say nearly the same. */
const NEAR = 0.7;

/**
 * A measure of how alike two of these texts are, from 0 to 1: Dice's coefficient of their words. A word counts for
 * less the more of the texts have it, so that rules which only share a form ("If it is about …") are not alike.
 */
export function likeness(texts: readonly string[]): (a: string, b: string) => number {
  const bags = new Map(texts.map((text) => [text, new Set(wordsOf(text).map(({ word }) => word))]));
  const spread = Map.groupBy([...bags.values()].flatMap((bag) => [...bag]), (word) => word);
  const weights = new Map(
    [...spread].map(([word, { length }]) => [word, Math.log(1 + bags.size / Math.max(2, length))]),
  );
  const weigh = (words: Set<string>) => words.values().reduce((sum, word) => sum + weights.get(word)!, 0);
  const sizes = new Map([...bags].map(([text, bag]) => [text, weigh(bag)]));
  return (a, b) =>
    a === b ? 1 : 2 * weigh(bags.get(a)!.intersection(bags.get(b)!)) / (sizes.get(a)! + sizes.get(b)! || 1);
}

/** Checks a threshold of likeness. */
export function checkLikeness(similarity: number = NEAR): number {
  if (similarity > 0 && similarity <= 1) return similarity;
  throw new RangeError(`'similarity' must be above 0, and 1 at most: received ${similarity}`);
}

/** Of some items, the first of those that measure highest, if that is at least `least`. */
export function closest<T>(items: Iterable<T>, measure: (item: T) => number, least: number): T | undefined {
  let best: T | undefined;
  let most = least - 1e-12;
  for (const item of items) {
    const value = measure(item);
    if (value > most) {
      best = item;
      most = value;
    }
  }
  return best;
}
