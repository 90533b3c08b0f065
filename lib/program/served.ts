// A server can change the model behind a name, and the cache then holds replies of both.
import type { Example } from "../examples/example.ts";
import { isScored, type Outcome } from "./outcome.ts";
import type { Scorer, Side } from "./scorer.ts";

/** How often a side is asked again. Behind a load balancer, the next reply may be from the other model once more. */
const ROUNDS = 4;

const REASON = "The server answered the two prompts with different models, also when it was asked again.";

/** Whether two outcomes on an example are known to come from different models. */
export function areOfTwoModels(first: Outcome | undefined, second: Outcome | undefined): boolean {
  const [a, b] = [first, second].map(namesIn);
  return Object.keys(a).some((label) => Object.hasOwn(b, label) && a[label] !== b[label]);
}

/** The second outcomes, less those that come from another model than the first did on that example. */
export function comparableWith(first: readonly Outcome[], second: readonly Outcome[]): Outcome[] {
  const others = new Map(first.map((outcome) => [outcome.example, outcome]));
  return second.filter((outcome) => !areOfTwoModels(others.get(outcome.example), outcome));
}

/** Scores two sides in turn. Where two models answered, each side is asked again, until one has answered both. */
export async function scorePair(
  scorer: Scorer,
  sides: readonly [Side, Side],
  examples: readonly Example[],
  { label, attempt = 0 }: { label: string; attempt?: number },
): Promise<Outcome[][]> {
  const outcomes = await scorer.scoreInTurn(sides, examples, label);
  const doubtful = () => [...examples.keys()].filter((i) => isDoubtful(outcomes[0][i], outcomes[1][i]));
  for (let round = 0, rows = doubtful(); round < ROUNDS && rows.length > 0; round++, rows = doubtful()) {
    const change = changeOfModel(outcomes.flat());
    if (change) scorer.session.notify(change);
    const side = round % 2;
    const { prompts, draw, setup } = sides[side];
    const wanted = new Set(rows.flatMap((i) => Object.values(namesIn(outcomes[1 - side][i]))));
    const again = await scorer.under(setup).score(prompts, rows.map((i) => examples[i]), {
      label: "Asking again, as the server's model has changed",
      draw: [...draw, "again", attempt, round, ...[...wanted].sort()],
    });
    rows.forEach((i, place) => outcomes[side][i] = again.outcomes[place]);
  }
  for (const i of doubtful()) {
    scorer.session.notify(`${REASON} Those examples are unscored.`);
    for (const side of outcomes) side[i] = { kind: "unscored", example: examples[i].id, reason: REASON };
  }
  return outcomes;
}

/** What to tell the user, if these outcomes name more than one model for the same call. */
export function changeOfModel(outcomes: readonly Outcome[]): string | undefined {
  const calls = Map.groupBy(outcomes.flatMap((outcome) => Object.entries(namesIn(outcome))), ([label]) => label);
  const names = [...calls.values()].map((all) => new Set(all.map(([, name]) => name))).find(({ size }) => size > 1);
  return names &&
    `The server has answered as ${[...names].sort().map((name) => JSON.stringify(name)).join(" and as ")}. ` +
      "A verdict pairs only replies of one model, but a search may have chosen by scores from different ones.";
}

/** A reply that was stored without its model's name may be from any model. */
function isDoubtful(first: Outcome, second: Outcome): boolean {
  if (!isScored(first) || !isScored(second)) return false;
  const [a, b] = [first, second].map(namesIn);
  return areOfTwoModels(first, second) || Object.keys(first.trace).some((node) => a[node] !== b[node]);
}

function namesIn(outcome: Outcome | undefined): Record<string, string> {
  return outcome && isScored(outcome) && outcome.servedBy || {};
}
