import { type Example, targetText } from "./example.ts";

/** What a target is an example of: itself, or each member of its list. */
export function labelsOf({ target }: Example): string[] {
  return target === undefined ? [] : [target].flat().map((label) => targetText(label).trim().toLowerCase());
}

/** How many examples have each label; or nothing, if so many targets differ that they are answers and not labels. */
export function labelCounts(examples: readonly Example[]): Map<string, number> | undefined {
  const counts = new Map<string, number>();
  for (const label of examples.flatMap(labelsOf)) counts.set(label, (counts.get(label) ?? 0) + 1);
  return counts.size > 1 && counts.size <= examples.length / 2 ? counts : undefined;
}
