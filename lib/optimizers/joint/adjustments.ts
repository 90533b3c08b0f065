// The changes that need no reflector: to the demonstrations, and taking an edit back.
import type { Example } from "../../examples/example.ts";
import { isSuccess } from "../../metrics/metric.ts";
import { objection } from "../../reflection/brief.ts";
import { sample } from "../../statistics/random.ts";
import { counted } from "../../text/numbers.ts";
import { withoutEachChange } from "../../text/passages.ts";
import type { Iteration } from "../iteration.ts";
import type { ParentBatch } from "../parts/batch.ts";
import { type JointMemo, winRate } from "./memo.ts";
import { formatsOf, type Recipe, type Variant } from "./recipe.ts";
import type { JointSettings } from "./settings.ts";
import { covering, withShots } from "./shots.ts";

/** What an adjustment is made from. */
interface Standing {
  search: Iteration;
  memo: JointMemo;
  settings: JointSettings;
  answered?: ParentBatch;
}

/** Each gives nothing where it does not apply. Until any has won, they are tried in this order. */
const ADJUSTMENTS: Record<string, (standing: Standing) => Promise<Variant | undefined> | Variant | undefined> = {
  async more(standing) {
    const { shown } = standing.memo.recipe;
    const recipe = await added(standing, [...failuresOf(standing), ...unshown(standing)], 2 * shown.length);
    if (!recipe || recipe.shown.length < 1.5 * shown.length) return undefined;
    return { recipe, change: `${recipe.shown.length} examples in place of ${shown.length}`, hope: 0.03 };
  },
  async fixes(standing) {
    const recipe = await added(standing, failuresOf(standing), 2 * standing.settings.groupSize);
    const count = (recipe?.shown.length ?? 0) - standing.memo.recipe.shown.length;
    return recipe && { recipe, change: `${counted(count, "failure")} as further examples`, hope: 0.01 };
  },
  fewer({ search, memo: { recipe } }) {
    const ids = recipe.shown.map(({ id }) => id);
    const needed = covering(search.train.filter(({ id }) => ids.includes(id))).map(({ id }) => id);
    const kept = [...new Set([...needed, ...ids.toReversed()])].slice(0, Math.max(needed.length, ids.length >> 1));
    if (kept.length === ids.length) return undefined;
    const shown = recipe.shown.filter(({ id }) => kept.includes(id));
    return { recipe: { ...recipe, shown }, change: `${kept.length} examples in place of ${ids.length}`, hope: -0.02 };
  },
  undo({ search, memo: { recipe }, settings: { maxWords } }) {
    const seed = search.history.candidates[0].prompts;
    const undone = Object.entries(recipe.instructions).flatMap(([node, prompt]) =>
      withoutEachChange(seed[node], prompt)
        .filter((text) => text && !objection(text, { ...search.nodes[node], prompt, maxWords }))
        .map((text) => ({ ...recipe, instructions: { ...recipe.instructions, [node]: text } }))
    );
    const [one] = sample(undone, 1, search.random("undo", search.iteration));
    return one && { recipe: one, change: "an earlier edit taken back", hope: -0.01 };
  },
  order({ search, memo: { recipe } }) {
    if (recipe.shown.length < 3) return undefined;
    const shown = sample(recipe.shown, Infinity, search.random("order", search.iteration));
    return { recipe: { ...recipe, shown }, change: "the examples in another order", hope: -0.005 };
  },
};

/** An adjustment that has lost more than two tries for each that it won is not tried again. */
const WORTH_A_TRY = 0.3;

/** The first candidates: the best prompt with examples of every label, in each format that the task allows. */
export async function openings(standing: Standing): Promise<Variant[]> {
  const { search, memo, settings } = standing;
  const examples = unshown(standing);
  const needed = covering(examples);
  const variants: Variant[] = [];
  for (const format of formatsOf(search)) {
    const inFormat = { ...standing, memo: { ...memo, recipe: { ...memo.recipe, format } } };
    const recipe = await added(inFormat, [...needed, ...examples], Math.max(settings.shots, needed.length));
    if (recipe) variants.push({ recipe, change: `${counted(recipe.shown.length, "example")} (${format})`, hope: 0.03 });
  }
  return variants;
}

/** The adjustment with the best record, of those that apply. */
export async function adjustment(standing: Standing): Promise<{ kind: string; variant: Variant } | undefined> {
  const rateOf = (kind: string) => winRate(standing.memo, kind);
  const kinds = Object.keys(ADJUSTMENTS).filter((kind) => rateOf(kind) >= WORTH_A_TRY);
  for (const kind of kinds.sort((a, b) => rateOf(b) - rateOf(a))) {
    const variant = await ADJUSTMENTS[kind](standing);
    if (variant) return { kind, variant };
  }
}

/** The training examples that the best prompt does not show, in this iteration's order. */
export function unshown({ search, memo }: Pick<Standing, "search" | "memo">): Example[] {
  const shown = new Set([...memo.absorbed, ...memo.recipe.shown.map(({ id }) => id)]);
  return sample(search.train.filter(({ id }) => !shown.has(id)), Infinity, search.random("unshown", search.iteration));
}

function failuresOf({ answered }: Standing): Example[] {
  return answered?.batch.filter((seen) => !isSuccess(seen)).map(({ example }) => example) ?? [];
}

async function added(standing: Standing, from: readonly Example[], count: number): Promise<Recipe | undefined> {
  const { search, memo } = standing;
  if (formatsOf(search).length === 0) return undefined;
  const recipe = await withShots(search, memo.recipe, from, count, standing);
  return recipe.shown.length > memo.recipe.shown.length ? recipe : undefined;
}
