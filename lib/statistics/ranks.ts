/** Ranks from 1 for the lowest. Values that agree to nine decimals tie, and share the mean of their ranks. */
export function ranks(values: readonly number[]): number[] {
  const rounded = values.map((value) => Math.round(value * 1e9));
  return rounded.map((value) =>
    rounded.filter((other) => other < value).length + (rounded.filter((other) => other === value).length + 1) / 2
  );
}
