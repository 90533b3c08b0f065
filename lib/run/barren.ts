// A search that could not work is a failure, and not a null result.
import type { History } from "../optimizers/history.ts";
import { isScored } from "../program/outcome.ts";
import type { Reflection } from "../reflection/reflector.ts";
import { counted } from "../text/numbers.ts";

/** A search got nothing that it could try. What it made is kept, and `test()` still tests the best of that. */
export class SearchFailed extends Error {
  override name = "SearchFailed";
}

/** After so many failures and no success, more are to be expected. */
const PLAIN = 4;

/** What to do about each cause. */
const REMEDIES: [RegExp, string][] = [
  [/cut off/, "Give the optimizer a higher 'maxTokens' (--reflector-max-tokens), which covers reasoning too"],
  [/words, and the cap|cap on words/, "Give the optimizer a higher 'maxWords' (--max-words)"],
  [/context|too long/i, "Use a model with a longer context, or shorter examples"],
  [/answered \d{3}/, "Mend what the server objects to"],
  [/./, "Use another reflector"],
];

/** Whether any prompt but the seed has been scored or chosen. */
export function hasTried({ steps, chosen }: History): boolean {
  return chosen !== 0 ||
    steps.some(({ evaluations, trials }) =>
      evaluations.some(({ candidate, n }) => candidate !== 0 && n > 0) ||
      trials.some(({ candidate, child }) => candidate !== 0 && child !== null)
    );
}

/** Throws if the search cannot work: as soon as that is plain, or when it `isOver` and has tried nothing. */
export function checkFruitful(history: History, isOver: boolean): void {
  const { failures, usable, isPlain } = rewritesOf(history);
  const isIdle = !hasTried(history);
  if (usable === 0 && (isPlain || (isOver && isIdle && failures.length > 0))) {
    const rest = history.chosen === 0 ? "" : ` Its best prompt so far, candidate ${history.chosen}, needed none.`;
    throw failure(`The search got no usable rewrite from ${counted(failures.length, "request")}.${rest}`, failures);
  }
  if (!isIdle) return;
  const unanswered = history.steps.flatMap(({ evaluations }) => evaluations)
    .filter(({ candidate, outcomes }) => candidate !== 0 && outcomes.length > 0);
  if (unanswered.length >= (isOver ? 1 : PLAIN)) {
    const reasons = unanswered.flatMap(({ outcomes }) => outcomes.flatMap((one) => isScored(one) ? [] : one.reason));
    throw failure("The model answered no example under any of the search's candidates.", reasons);
  }
}

/** That most rewrites were lost, if they were. */
export function wasteNotice(history: History): string[] {
  const { failures, usable } = rewritesOf(history);
  if (failures.length <= usable) return [];
  return [
    `Of the reflector's replies, ${failures.length} could not be used, and ${usable} gave a prompt. ${
      commonest(failures)
    }`,
  ];
}

function rewritesOf({ steps }: History): { failures: string[]; usable: number; isPlain: boolean } {
  const asked = steps.flatMap(({ reflections }) => reflections).filter(({ purpose }) => purpose !== "judge");
  const rewrites = asked.filter(({ purpose }) => purpose === "rewrite" || purpose === "start");
  const faultOf = ({ failure, candidate }: Reflection) => candidate === 0 ? "It repeats the seed prompt." : failure;
  // If no rewrite was asked for, it may be that all the questions which lead to one have failed.
  const relevant = rewrites.length > 0 ? rewrites : asked.every(faultOf) ? asked : [];
  const failures = relevant.flatMap((reflection) => faultOf(reflection) ?? []);
  // A reflector that leaves the seed as it is may yet find fault on another batch.
  const isPlain = relevant.filter(({ failure }) => failure).length >= PLAIN;
  return { failures, usable: relevant.length - failures.length, isPlain };
}

function commonest(reasons: readonly string[]): string {
  const kinds = [...Map.groupBy(reasons, (reason) => reason.replace(/\d+/g, "")).values()];
  return kinds.reduce((most, kind) => kind.length > most.length ? kind : most)[0];
}

function failure(finding: string, reasons: readonly string[]): SearchFailed {
  const cause = commonest(reasons);
  const [, remedy] = REMEDIES.find(([pattern]) => pattern.test(cause))!;
  return new SearchFailed(`${finding}\nThe cause: ${cause}\n${remedy}, in a fork or a new folder.`);
}
