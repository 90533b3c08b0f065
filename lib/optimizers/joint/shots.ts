// Chooses the training examples that a prompt shows.
import { type Example, targetText } from "../../examples/example.ts";
import { isSuccess } from "../../metrics/metric.ts";
import { roughTokens } from "../../models/model.ts";
import { sample } from "../../statistics/random.ts";
import { wordCount } from "../../text/words.ts";
import type { Iteration } from "../iteration.ts";
import type { ParentBatch } from "../parts/batch.ts";
import { demonstratedInput, labelledReply } from "../parts/demonstrations.ts";
import { promptsOf, type Recipe } from "./recipe.ts";
import type { JointSettings } from "./settings.ts";
import { outputName } from "../../program/nodes.ts";

/** The share of the training set that may be shown. The rest is kept for finding failures. */
const MOST_SHOWN = 0.8;

/** The tokens that go around one demonstration. */
const FRAME = 6;

/** What a target is an example of: its label, each of its labels, or each field that it fills. */
function kindsOf({ target }: Example): string[] {
  if (Array.isArray(target)) return target.map(targetText);
  if (typeof target !== "object" || target === null) return [targetText(target)];
  return Object.entries(target).filter(([, value]) => value !== null && value !== "").map(([field]) => field);
}

/** The first examples that together show every kind of target. If most targets are unique, as in free text, none. */
export function covering(examples: readonly Example[]): Example[] {
  const seen = new Set<string>();
  const firsts = examples.filter((example) => {
    const { size } = seen;
    for (const kind of kindsOf(example)) seen.add(kind);
    return seen.size > size;
  });
  return 2 * firsts.length <= examples.length ? firsts : [];
}

/**
 * A recipe with up to `count` of these examples added, taken from the start of the list while there is room, and then
 * shuffled. Where a target is no reply, such as a rubric, the model's own reply stands in if it was right.
 */
export async function withShots(
  search: Iteration,
  recipe: Recipe,
  from: readonly Example[],
  count: number,
  { settings, answered }: { settings: JointSettings; answered?: ParentBatch },
): Promise<Recipe> {
  const examples = new Map(search.train.map((example) => [example.id, example]));
  const own = new Map(answered?.batch.filter(isSuccess).map(({ example, output }) => [example.id, output]));
  const sizeOf = ({ id, reply }: Recipe["shown"][number]) =>
    roughTokens(demonstratedInput(search, outputName(search.nodes), examples.get(id)!) + reply) + FRAME;
  const most = Math.min(recipe.shown.length + count, Math.floor(MOST_SHOWN * search.train.length));
  const shown = [...recipe.shown];
  let tokens = shown.reduce((sum, shot) => sum + sizeOf(shot), 0);
  for (const example of new Set(from)) {
    if (shown.length >= most) break;
    const { id } = example;
    const reply = await labelledReply(example, search.metric) ?? own.get(id);
    if (!reply || shown.some((shot) => shot.id === id) || tokens + sizeOf({ id, reply }) > settings.shotTokens) {
      continue;
    }
    if (isTooLong(search, { ...recipe, shown: [...shown, { id, reply }] }, settings)) break;
    shown.push({ id, reply });
    tokens += sizeOf({ id, reply });
  }
  // Those that were there keep their places, so that a server's cache of the prompt's start still serves.
  const added = sample(shown.slice(recipe.shown.length), Infinity, search.random("shots", search.iteration));
  return { ...recipe, shown: [...recipe.shown, ...added] };
}

/** Whether a recipe's prompts, with the demonstrations in them, pass the cap on words. */
export function isTooLong(search: Iteration, recipe: Recipe, { maxWords }: JointSettings): boolean {
  if (maxWords === undefined) return false;
  const prompts = promptsOf(search, recipe);
  return Object.keys(recipe.instructions).some((node) => wordCount(prompts[node]) > maxWords);
}

/** A node whose instruction alone passes that cap, as a seed's may. */
export function nodeOverCap({ instructions }: Recipe, { maxWords }: JointSettings): string | undefined {
  return maxWords === undefined
    ? undefined
    : Object.keys(instructions).find((node) => wordCount(instructions[node]) > maxWords);
}
