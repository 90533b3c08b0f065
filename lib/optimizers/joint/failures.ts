// Sorts a batch's failures by kind, and finds for each kind a case like it that went right.
import { inputText, targetText } from "../../examples/example.ts";
import { isSuccess, unquoted } from "../../metrics/metric.ts";
import type { Observation } from "../../reflection/evidence.ts";
import { bm25 } from "../../retrieval/bm25.ts";

/** Failures that went wrong in the same way. */
export interface FailureKind {
  /** For labels, which was given for which. Otherwise the feedback, without what it quotes. */
  name: string;
  failures: Observation[];
}

/** The kinds of failure in a batch, the commonest first. */
export function kindsOfFailure(batch: readonly Observation[], hasOneLabel: boolean): FailureKind[] {
  const nameOf = ({ example, output, feedback }: Observation) =>
    hasOneLabel
      ? `${JSON.stringify(output.slice(0, 60))} given for ${JSON.stringify(targetText(example.target))}`
      : unquoted(feedback).slice(0, 120);
  const kinds = Map.groupBy(batch.filter((seen) => !isSuccess(seen)), nameOf);
  return [...kinds].map(([name, failures]) => ({ name, failures })).sort((a, b) =>
    b.failures.length - a.failures.length
  );
}

/** The failures for one of an iteration's rewrites. Each rewrite takes up where the one before it left off. */
export function groupOf(kinds: readonly FailureKind[], child: number, size: number): Observation[] {
  const all = kinds.flatMap(({ failures }) => failures);
  return Array.from({ length: Math.min(size, all.length) }, (_, i) => all[(child * size + i) % all.length]);
}

/** A group's failures, kind by kind. After each kind comes the success whose words are most like it, if any are. */
export function besideSuccesses(
  group: readonly Observation[],
  kinds: readonly FailureKind[],
  batch: readonly Observation[],
): Observation[] {
  const textOf = ({ example }: Observation) => inputText(example.input);
  const successes = batch.filter(isSuccess);
  const index = bm25(successes.map(textOf));
  const cases = kinds.flatMap(({ failures }) => {
    const own = failures.filter((seen) => group.includes(seen));
    return [...own, ...index.search(own.map(textOf).join(" "), 1).map((hit) => successes[hit.index])];
  });
  return [...new Set(cases)];
}
