// The end of an iteration: what was tried is recorded, what helped is joined, and the best is chosen.
import { scoresOf } from "../../program/outcome.ts";
import { digest } from "../../text/digest.ts";
import { counted, percent } from "../../text/numbers.ts";
import { addedPassages, joinChanges } from "../../text/passages.ts";
import type { Iteration } from "../iteration.ts";
import { contest, duel, type VariantResult } from "./contest.ts";
import type { JointMemo } from "./memo.ts";
import { type Recipe, tokensOf } from "./recipe.ts";
import { enter, enterCalibration } from "./records.ts";
import type { Redraft } from "./rewrites.ts";
import type { Runner } from "./runner.ts";
import type { JointSettings } from "./settings.ts";
import { isTooLong } from "./shots.ts";
import { objection } from "../../reflection/brief.ts";

/** How many failed passages the reflector is reminded of, and the characters of each. */
const REMINDERS = { count: 4, length: 240 };

/** One change that was tried. A rewrite has no result if its reply could not be used. */
export interface Attempt {
  kind: string;
  redraft?: Redraft;
  result?: VariantResult;
}

/** Records the attempts, joins those that won, and chooses. It gives the best prompt after that. */
export async function conclude(
  search: Iteration,
  memo: JointMemo,
  parent: Runner,
  attempts: readonly Attempt[],
  settings: JointSettings,
): Promise<Runner> {
  const { step, best: { id: parentId } } = search;
  const ids = new Map<VariantResult, number>();
  for (const { redraft, result } of attempts) {
    if (result) ids.set(result, enter(search, result, [parentId]));
    if (redraft) step.reflections.push({ ...redraft.record, candidate: result && ids.get(result) });
  }
  const winners = [...ids.keys()].filter(({ won }) => won).sort((a, b) => b.value - a.value);
  const joined = await join(search, parent.recipe, winners, settings);
  if (joined) ids.set(joined, enter(search, joined, [...new Set(winners.map((one) => ids.get(one)!))]));
  const best = joined ? (joined.won ? joined : winners[0]) : await playOff(search, winners, settings);

  await enterCalibration(search, parentId, parent, true);
  for (const [{ runner, won }, id] of ids) await enterCalibration(search, id, runner, won);
  step.chosen = best ? ids.get(best)! : parentId;
  search.remember({ ...afterAttempts(memo, attempts), best: step.chosen, recipe: best?.recipe ?? memo.recipe });
  if (attempts.length === 0) search.stop("The best prompt fails on no training example, and nothing is left to try.");
  else search.note(await summary(search, attempts, best));
  return best?.runner ?? parent;
}

/** Of winners that cannot be joined, the first two meet. That both beat the parent says little of which is better. */
async function playOff(
  search: Iteration,
  [leader, second]: readonly VariantResult[],
  settings: JointSettings,
): Promise<VariantResult | undefined> {
  if (!second) return leader;
  const { won } = await duel(search, settings, second.runner, leader.runner, second.hope - leader.hope);
  return won ? second : leader;
}

/** All that the winners changed in one recipe, against the best of them. Of changes that clash, the better stays. */
async function join(
  search: Iteration,
  parent: Recipe,
  winners: readonly VariantResult[],
  settings: JointSettings,
): Promise<VariantResult | undefined> {
  if (winners.length < 2) return undefined;
  const [leader, ...others] = winners;
  const instructions = Object.entries(parent.instructions)
    .map(([node, text]) => [node, joinChanges(text, winners.map(({ recipe }) => recipe.instructions[node]))]);
  const examples = winners.find(({ recipe }) => recipe.shown !== parent.shown)?.recipe ?? parent;
  const recipe = { ...examples, instructions: Object.fromEntries(instructions) };
  const isKnown = winners.some((one) => digest(one.recipe) === digest(recipe));
  const isFaulty = instructions.some(([node, text]) =>
    objection(text, { ...search.nodes[node], prompt: parent.instructions[node] })
  );
  if (isKnown || isFaulty || isTooLong(search, recipe, settings)) return undefined;
  // Changes that mend the same failures do not add up, so half of the others' gain is hoped for.
  const hope = others.reduce((sum, { value }) => sum + value, 0) / 2;
  return await contest(search, settings, { recipe, change: `${winners.length} changes joined`, hope }, leader.runner);
}

function afterAttempts(memo: JointMemo, attempts: readonly Attempt[]): JointMemo {
  const record = { ...memo.record };
  const failed = [...memo.failed];
  for (const { kind, redraft, result } of attempts) {
    const { tries, wins } = record[kind] ?? { tries: 0, wins: 0 };
    record[kind] = { tries: tries + 1, wins: wins + Number(result?.won ?? false) };
    if (!redraft || !result || result.won) continue;
    const { node } = redraft.record;
    const added = addedPassages(memo.recipe.instructions[node], result.recipe.instructions[node]);
    if (added) failed.push(added.slice(0, REMINDERS.length).toWellFormed());
  }
  return { ...memo, record, failed: failed.slice(-REMINDERS.count) };
}

async function summary(search: Iteration, attempts: readonly Attempt[], best?: VariantResult): Promise<string> {
  const tried = `Of ${counted(attempts.length, "change")}`;
  if (!best) return `${tried}, none was worth keeping.`;
  const { score, n } = scoresOf(await best.runner.outcomes(), search.metric);
  const tokens = Number(tokensOf(search, best.recipe).toPrecision(2)).toLocaleString("en");
  return `${tried}, ${attempts.filter(({ result }) => result?.won).length} helped. The best is now candidate ` +
    `${search.step.chosen}, with ${best.change}. It scores ${percent(score)} on ${counted(n, "example")}, ` +
    `and has about ${tokens} tokens.`;
}
