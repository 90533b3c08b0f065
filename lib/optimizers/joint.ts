import { insistOnReply } from "../reflection/reflect.ts";
import { digest } from "../text/digest.ts";
import { counted, percent } from "../text/numbers.ts";
import { addedPassages, joinChanges } from "../text/passages.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import { adjustment, openings, unshown } from "./joint/adjustments.ts";
import { contest, enter, type Rival, type VariantResult } from "./joint/contest.ts";
import { INLINE_FORMATS } from "./joint/formats.ts";
import { type JointMemo, jointMemoOf } from "./joint/memo.ts";
import { formatsOf, type Recipe, tokensOf } from "./joint/recipe.ts";
import { type Redraft, rewritesOf } from "./joint/rewrites.ts";
import { JOINT_PRESETS, type JointSettings, jointShape } from "./joint/settings.ts";
import { isTooLong } from "./joint/shots.ts";
import { reportTurns, tryTurns } from "./joint/turns.ts";
import type { Optimizer } from "./optimizer.ts";
import { answerBatch } from "./parts/batch.ts";
import { BlockCalibrator } from "./parts/blocks.ts";
import type { PresetOption } from "./parts/presets.ts";
import { checkSettings } from "./parts/settings.ts";
import { scoresOf } from "../program/outcome.ts";

/** Settings of `jointSearch()`. */
export interface JointOptions extends Partial<JointSettings>, PresetOption {}

/** How many failed passages the reflector is reminded of, and the characters of each. */
const REMINDERS = { count: 4, length: 240 };

/**
 * Searches a prompt's instruction and its demonstrations together. It begins with training examples of every label,
 * then races rewrites and changes to those examples against the best prompt, and joins the changes that helped.
 *
 * ```ts
 * import { jointSearch } from "reflectory";
 *
 * const optimizer = jointSearch({ iterations: 12, shotTokens: 1000 });
 * ```
 */
export function jointSearch(options: JointOptions = {}): Optimizer {
  const settings = checkSettings("jointSearch()", jointShape, JOINT_PRESETS, options);
  const { iterations, ...fixed } = settings;
  const { batch, children, groupSize, maxWords, shotTokens } = settings;
  return defineOptimizer("joint", (search) => iterate(search, settings), {
    iterations,
    settings: fixed,
    usesChances: true,
    plan: ({ train, calibration, parts }) => ({
      least: { evaluations: Math.min(train, batch) + children * groupSize, reflections: children },
      most: { evaluations: train + children * groupSize + (children + 2) * calibration, reflections: children },
      first: { evaluations: INLINE_FORMATS.length * Math.min(10, calibration), reflections: 0 },
      shown: 2 * groupSize,
      maxWords,
      shotTokens: Object.values(parts).at(-1)!.demonstrations === "none" ? 0 : shotTokens,
    }),
  });
}

/** One change that was tried. A rewrite has no result if its reply could not be used. */
interface Attempt {
  kind: string;
  redraft?: Redraft;
  result?: VariantResult;
}

async function iterate(search: Iteration, settings: JointSettings): Promise<void> {
  const memo = jointMemoOf(search);
  const blocks = new BlockCalibrator(search);
  const parent: Rival = { recipe: memo.recipe, outcomes: (await blocks.run(search.best)).outcomes };
  search.step.parents.push(search.best.id);
  search.step.evaluations.push(...blocks.calibrations);

  const first = search.memo === undefined ? await openingsOf(search, memo, settings) : [];
  const [attempts, turns] = await Promise.all([
    first.length > 0
      ? search.all(
        first.map(async (one) => ({ kind: "opening", result: await contest(search, settings, one, parent) })),
      )
      : improve(search, memo, parent, settings),
    tryTurns(search, first[0]?.recipe),
  ]);
  const best = await conclude(search, memo, attempts, settings);
  if (turns) reportTurns(search, turns, best ?? parent);
}

/** Where no target can stand as a reply, the prompt answers a batch first, and its right answers are shown. */
async function openingsOf(search: Iteration, memo: JointMemo, settings: JointSettings) {
  const labelled = await openings({ search, memo, settings });
  if (labelled.length > 0 || formatsOf(search).length === 0) return labelled;
  const answered = await answerBatch(search, search.best, search.train, settings);
  const own = await openings({ search, memo, settings, answered });
  if (own.length === 0) search.step.evaluations.pop(); // The rewrites will record the same batch.
  return own;
}

/** Has the best prompt answer a batch, and tries some rewrites and one adjustment side by side. */
async function improve(search: Iteration, memo: JointMemo, parent: Rival, settings: JointSettings): Promise<Attempt[]> {
  const answered = await answerBatch(search, search.best, unshown({ search, memo }), settings);
  const adjusted = await adjustment({ search, memo, settings, answered });
  const rewrites = rewritesOf(search, memo, answered, settings).map(async (pending): Promise<Attempt> => {
    const redraft = await pending;
    const { kind, variant, group } = redraft;
    return { kind, redraft, result: variant && await contest(search, settings, variant, parent, { group, answered }) };
  });
  const others = adjusted
    ? [contest(search, settings, adjusted.variant, parent).then((result) => ({ kind: adjusted.kind, result }))]
    : [];
  const attempts = await search.all<Attempt>([...others, ...rewrites]);
  if (rewrites.length > 0) insistOnReply(attempts.flatMap(({ redraft }) => redraft ?? []));
  return attempts;
}

/** Records the attempts, joins those that won, and chooses. It gives the new best, if there is one. */
async function conclude(
  search: Iteration,
  memo: JointMemo,
  attempts: readonly Attempt[],
  settings: JointSettings,
): Promise<VariantResult | undefined> {
  const { step, best: parent } = search;
  const ids = new Map<VariantResult, number>();
  for (const { redraft, result } of attempts) {
    if (result) ids.set(result, enter(search, result, [parent.id]).id);
    if (redraft) step.reflections.push({ ...redraft.record, candidate: result && ids.get(result) });
  }
  const winners = [...ids.keys()].filter(({ won }) => won).sort((a, b) => b.value - a.value);
  const joined = await join(search, memo.recipe, winners, settings);
  if (joined) ids.set(joined, enter(search, joined, [...new Set(winners.map((one) => ids.get(one)!))]).id);

  const best = joined?.won ? joined : winners.at(0);
  step.chosen = best ? ids.get(best)! : parent.id;
  search.remember({ ...afterAttempts(memo, attempts), best: step.chosen, recipe: best?.recipe ?? memo.recipe });
  if (attempts.length === 0) search.stop("The best prompt fails on no training example, and nothing is left to try.");
  else search.note(summary(search, attempts, best));
  return best;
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
  const { shown, format } = winners.find(({ recipe }) => recipe.shown !== parent.shown)?.recipe ?? parent;
  const recipe = { instructions: Object.fromEntries(instructions), shown, format };
  if (winners.some((one) => digest(one.recipe) === digest(recipe)) || isTooLong(search, recipe, settings)) {
    return undefined;
  }
  // Changes that mend the same failures do not add up, so half of the others' gain is hoped for.
  const hope = others.reduce((sum, { value }) => sum + value, 0) / 2;
  return await contest(search, settings, { recipe, change: `${winners.length} changes joined`, hope }, leader);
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

function summary(search: Iteration, attempts: readonly Attempt[], best?: VariantResult): string {
  const tried = `Of ${counted(attempts.length, "change")}`;
  if (!best) return `${tried}, none was worth keeping.`;
  const { score, n } = scoresOf([...best.outcomes], search.metric);
  const tokens = Number(tokensOf(search, best.recipe).toPrecision(2)).toLocaleString("en");
  return `${tried}, ${attempts.filter(({ result }) => result?.won).length} helped. The best is now candidate ` +
    `${search.step.chosen}, with ${best.change}. It scores ${percent(score)} on ${counted(n, "example")}, ` +
    `and has about ${tokens} tokens.`;
}
