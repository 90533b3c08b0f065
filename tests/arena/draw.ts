import { type Example, split, type Splits } from "reflectory";
import { clusters } from "../../lib/examples/example.ts";
import type { Terms } from "./terms.ts";

/** The arena's own rows, or others to tune an optimizer on. */
export type Draw = "arena" | "development";

/** The rows of a draw. No input comes twice in it, and none is in both draws. */
export function drawRows(examples: readonly Example[], { sizes, seed }: Terms, draw: Draw): Splits {
  const distinct = clusters(examples).map(([first]) => first);
  const arena = split(distinct, { sizes, seed });
  if (draw === "arena") return arena;
  const taken = new Set([...arena.train, ...arena.calibration, ...arena.test]);
  return split(distinct.filter((example) => !taken.has(example)), { sizes, seed });
}
