import { sample } from "../../statistics/random.ts";
import type { Search } from "../optimizer.ts";

/**
 * An iteration's share of a shuffle that is made anew for each epoch. The last batch of an epoch is filled up from
 * the end of the shuffle backwards, so it may hold an item twice.
 */
export function epochBatch<T>(items: readonly T[], size: number, iteration: number, random: Search["random"]): T[] {
  const batches = Math.ceil(items.length / size);
  const start = (iteration - 1) % batches * size;
  const order = sample(items, items.length, random("epoch", Math.floor((iteration - 1) / batches)));
  return Array.from({ length: size }, (_, i) => order[start + i] ?? order.at(-1 - (start + i) % items.length)!);
}
