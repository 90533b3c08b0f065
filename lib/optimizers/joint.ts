import { isSuccess } from "../metrics/metric.ts";
import { insistOnReply } from "../reflection/reflect.ts";
import { defineOptimizer } from "./define.ts";
import type { Iteration } from "./iteration.ts";
import { adjustment, openings, unshown } from "./joint/adjustments.ts";
import { type Attempt, conclude } from "./joint/conclude.ts";
import { contest, FIRST_BLOCK } from "./joint/contest.ts";
import { INLINE_FORMATS } from "./joint/formats.ts";
import { type JointMemo, jointMemoOf } from "./joint/memo.ts";
import { formatsOf, type Variant } from "./joint/recipe.ts";
import { rewritesOf } from "./joint/rewrites.ts";
import { Runner } from "./joint/runner.ts";
import { JOINT_PRESETS, type JointSettings, jointShape } from "./joint/settings.ts";
import { reportTurns, tryTurns } from "./joint/turns.ts";
import type { Optimizer } from "./optimizer.ts";
import { answerBatch } from "./parts/batch.ts";
import { isPrivate } from "./parts/demonstrations.ts";
import type { PresetOption } from "./parts/presets.ts";
import { checkSettings } from "./parts/settings.ts";

/** Settings of `jointSearch()`. */
export interface JointOptions extends Partial<JointSettings>, PresetOption {}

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
    guessesLimits: options.maxTokens === undefined,
    iterations,
    settings: fixed,
    usesChances: true,
    plan: ({ train, calibration, parts }) => ({
      least: { evaluations: Math.min(train, batch) + children * groupSize, reflections: children },
      most: { evaluations: train + children * groupSize + (children + 2) * calibration, reflections: children },
      first: { evaluations: INLINE_FORMATS.length * Math.min(FIRST_BLOCK, calibration), reflections: 0 },
      shown: 2 * groupSize,
      maxWords,
      shotTokens: isPrivate(parts) ? 0 : shotTokens,
    }),
  });
}

async function iterate(search: Iteration, settings: JointSettings): Promise<void> {
  const memo = jointMemoOf(search);
  const parent = new Runner(search, memo.recipe, search.best);
  search.step.parents.push(search.best.id);

  const first = search.memo === undefined ? await openingsOf(search, memo, settings) : [];
  const open = async (variant: Variant): Promise<Attempt> => ({
    kind: "opening",
    result: await contest(search, settings, variant, parent),
  });
  const attempts = first.length > 0 ? search.all(first.map(open)) : improve(search, memo, parent, settings);
  const asTurns = tryTurns(search, first[0]?.recipe);
  await search.all<unknown>([attempts, asTurns]);

  const best = await conclude(search, memo, parent, await attempts, settings);
  const turns = await asTurns;
  if (turns) reportTurns(search, turns, await best.outcomes());
}

/** Where no target can stand as a reply, the prompt answers a batch first, and its right answers are shown. */
async function openingsOf(search: Iteration, memo: JointMemo, settings: JointSettings): Promise<Variant[]> {
  const labelled = await openings({ search, memo, settings });
  if (labelled.length > 0 || formatsOf(search).length === 0) return labelled;
  const answered = await answerBatch(search, search.best, search.train, settings);
  const own = await openings({ search, memo, settings, answered });
  if (own.length === 0) search.step.evaluations.pop(); // The rewrites will record the same batch.
  return own;
}

/** Has the best prompt answer a batch, and tries some rewrites and one adjustment side by side. */
async function improve(
  search: Iteration,
  memo: JointMemo,
  parent: Runner,
  settings: JointSettings,
): Promise<Attempt[]> {
  const fresh = unshown({ search, memo });
  const batch = await answerBatch(search, search.best, fresh, settings);
  const adjusted = await adjustment({ search, memo, settings, answered: batch });
  // Of a small training set, few rows are left unshown. A row can fail though it is shown, as when a tool is misused.
  const shown = search.train.filter((example) => !fresh.includes(example));
  const isBarren = batch.batch.every(isSuccess) && shown.length > 0;
  const answered = isBarren ? await answerBatch(search, search.best, shown, settings) : batch;
  const rewrites = rewritesOf(search, memo, answered, settings).map(async (pending): Promise<Attempt> => {
    const redraft = await pending;
    const { kind, variant, group } = redraft;
    return {
      kind,
      redraft,
      result: variant && await contest(search, settings, variant, parent, group && { group, answered }),
    };
  });
  const others = adjusted
    ? [contest(search, settings, adjusted.variant, parent).then((result) => ({ kind: adjusted.kind, result }))]
    : [];
  const attempts = await search.all<Attempt>([...others, ...rewrites]);
  if (rewrites.length > 0) insistOnReply(attempts.flatMap(({ redraft }) => redraft ?? []));
  return attempts;
}
