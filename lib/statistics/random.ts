import { createHash } from "node:crypto";
import { shuffle } from "simple-statistics";
import { digest } from "../text/digest.ts";

/** A stream of numbers in [0, 1). */
export type Random = () => number;

/** The stream that belongs to these labels: the same labels always give the same numbers. */
export function seeded(...labels: (string | number)[]): Random {
  const seed = digest(labels);
  let block = 0;
  let words = new Uint32Array(0);
  let used = 0;
  return () => {
    if (used === words.length) {
      const bytes = createHash("shake128", { outputLength: 1024 }).update(`${seed}/${block++}`).digest();
      words = new Uint32Array(Uint8Array.from(bytes).buffer);
      used = 0;
    }
    return words[used++] / 2 ** 32;
  };
}

/** Up to `count` items, without replacement, in random order. */
export function sample<T>(items: readonly T[], count: number, random: Random): T[] {
  return shuffle([...items], random).slice(0, count);
}

/** One item, with probability proportional to its weight; uniform when every weight is zero. */
export function weightedChoice<T>(items: readonly T[], weight: (item: T) => number, random: Random): T {
  const weights = items.map(weight);
  const total = weights.reduce((a, b) => a + b, 0);
  if (total === 0) return items[Math.floor(random() * items.length)];
  let left = random() * total;
  for (const [i, item] of items.entries()) {
    left -= weights[i];
    if (left < 0) return item;
  }
  return items.at(-1)!;
}
