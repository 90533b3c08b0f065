/** A score as a percentage. */
export function percent(score: number | null | undefined): string {
  return score === null || score === undefined ? "–" : `${(100 * score).toFixed(1)}%`;
}

/** A difference of scores, in signed percentage points. */
export function points(difference: number | null): string {
  if (difference === null) return "–";
  const size = Math.abs(100 * difference).toFixed(1);
  if (size === "0.0") return size;
  return `${difference < 0 ? "−" : "+"}${size}`;
}

/** A count and its noun. */
export function counted(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}
