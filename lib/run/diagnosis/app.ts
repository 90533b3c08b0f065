// What the seed's outcomes show of a user's own program.
import { showsCalls, unusedOf } from "../../program/app/usage.ts";
import { isScored, type Outcome, outputText } from "../../program/outcome.ts";
import type { Program } from "../../program/task.ts";
import { counted } from "../../text/numbers.ts";
import { listed, type Oddity } from "./oddity.ts";

/** Prompts that no call has held, or calls that were not seen at all. */
export function appOddities({ app, seed }: Program, outcomes: readonly Outcome[]): Oddity[] {
  if (!app || !outcomes.some(isScored)) return [];
  if (!showsCalls(outcomes)) {
    return [{
      kind: "unused",
      message: "The program made no call to a model through the `fetch` that it is given, so none is capped or cached.",
      remedy: "Give that `fetch` to its client.",
    }];
  }
  const unused = unusedOf(Object.keys(seed), outcomes);
  if (unused.length === 0) return [];
  return [{
    kind: "unused",
    message: `No call for ${counted(outcomes.length, "calibration example")} held ${
      listed(unused, 10)
    }. Such a prompt is left as it is.`,
    remedy: "See that the program sends it through the given `fetch`, and add examples that bring it out.",
  }];
}

/** Throws if no search could work: the program never gives an output, or sends none of its prompts. */
export function checkAppWorks({ seed }: Program, outcomes: readonly Outcome[]): void {
  const scored = outcomes.filter(isScored);
  if (
    scored.every((outcome) => outputText(outcome) === "" && /^The program (threw|made)/.test(outcome.feedback ?? ""))
  ) {
    throw new Error(
      `The program failed on every calibration example. On example ${scored[0].example}: ${scored[0].feedback}`,
    );
  }
  const names = Object.keys(seed);
  if (unusedOf(names, outcomes).length < names.length) return;
  throw new Error(
    `None of the program's calls held ${listed(names, 10)}. It must send the \`prompts\` that it is given.`,
  );
}
