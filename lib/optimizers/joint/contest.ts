import { sum } from "simple-statistics";
import { TOLERANCE } from "../../metrics/metric.ts";
import type { Prompts } from "../../program/nodes.ts";
import { isScored, type Outcome, type Scores } from "../../program/outcome.ts";
import type { Observation } from "../../reflection/evidence.ts";
import { digest } from "../../text/digest.ts";
import { compare } from "../history.ts";
import type { Iteration } from "../iteration.ts";
import type { ParentBatch } from "../parts/batch.ts";
import { type Recipe, tokensOf, type Variant } from "./recipe.ts";
import { Runner } from "./runner.ts";
import type { JointSettings } from "./settings.ts";
import { worthOf, worthOfKnowing } from "./worth.ts";
import { wordCount } from "../../text/words.ts";
import { isRare } from "../parts/nodes.ts";

/** The examples in the first block. Each later one doubles the total. */
export const FIRST_BLOCK = 10;

/** The fewest examples that a prompt can win on, or that a shorter one which keeps up is dropped on. */
const FEWEST = 40;

/** What a call could be expected to add to the score, if it were spent on another change. */
const CALL = 0.0003;

/** How one prompt fared against another. */
export interface Advantage {
  /** The estimate of its gain, less the cost of its further length. */
  value: number;
  won: boolean;
}

/** How a variant fared. */
export interface VariantResult extends Variant, Advantage {
  runner: Runner;
  /** Its scores on the failures that it was written from, beside the parent's. */
  trial?: { scores: Scores; before: Outcome[]; passed: boolean };
}

/** The failures that a rewrite was written from. It must do better on them before it is calibrated. */
export interface Gate {
  group: readonly Observation[];
  answered: ParentBatch;
}

const LOST: Advantage = { value: -Infinity, won: false };

/** Takes a variant as far as it takes to tell. It depends on its rival alone, so variants never wait for each other. */
export async function contest(
  search: Iteration,
  settings: JointSettings,
  variant: Variant,
  rival: Runner,
  gate?: Gate,
): Promise<VariantResult> {
  const runner = new Runner(search, variant.recipe);
  const trial = gate && await tryOn(search, runner.prompts, gate);
  const isOut = trial?.passed === false || hasLost(search, runner.prompts);
  return { ...variant, runner, trial, ...isOut ? LOST : await duel(search, settings, runner, rival, variant.hope) };
}

/** Runs two prompts block by block, until the next block would be worth less than its calls. */
export async function duel(
  search: Iteration,
  settings: JointSettings,
  runner: Runner,
  rival: Runner,
  hope: number,
): Promise<Advantage> {
  const { metric, calibration: examples } = search;
  const tokens = tokensOf(search, runner.recipe) - tokensOf(search, rival.recipe);
  const cost = settings.lengthCost / 100 * tokens / 1000 +
    (excess(runner.recipe, settings) - excess(rival.recipe, settings));
  // A short last block is not worth a wait of its own.
  const endOf = (mark: number) => 1.5 * mark >= examples.length ? examples.length : mark;
  // Where a rare label weighs as much as a common one, or only a rare prompt differs, a block that lacks it says little.
  const changed = Object.keys(runner.prompts).filter((node) => runner.prompts[node] !== rival.prompts[node]);
  const needsAll = metric.majorityScore || (changed.length > 0 && changed.every((node) => isRare(search, node)));
  for (let end = needsAll ? examples.length : endOf(FIRST_BLOCK);; end = endOf(2 * end)) {
    const [before, after] = await search.all([rival.first(end), runner.first(end)]);
    if (2 * after.filter(isScored).length < end) return LOST;
    // An example that only the longer prompt cannot answer, as when the context is full, counts against it.
    const counted = metric.aggregate ? after : after.map((outcome) => isScored(outcome) ? outcome : asWrong(outcome));
    const worth = worthOf([before, counted], hope, { examples, metric });
    const value = worth.gain - cost;
    const won = value > TOLERANCE;
    const more = endOf(2 * end) - end;
    const isPromising = won || (cost < 0 && worth.gain > hope);
    const goesOn = (isPromising && end < FEWEST) || worthOfKnowing(value, worth, more / end) > CALL * more;
    if (more === 0 || !goesOn) return { value, won };
  }
}

/** What passing the cap on words costs a recipe: 5 points of score at once, and up to 5 more the further it goes. */
function excess({ instructions }: Recipe, { maxWords }: JointSettings): number {
  if (maxWords === undefined) return 0;
  const lengths = Object.values(instructions).map(wordCount);
  return sum(lengths.map((words) => words > maxWords ? 0.05 * (2 - maxWords / words) : 0));
}

async function tryOn(search: Iteration, prompts: Prompts, { group, answered }: Gate): Promise<VariantResult["trial"]> {
  const examples = group.map(({ example }) => example);
  const before = examples.map(({ id }) => answered.outcomes.find(({ example }) => example === id)!);
  const scores = await search.evaluate({ prompts }, examples);
  return { scores, before, passed: compare({ outcomes: before }, scores, search.metric).passed };
}

/** Prompts that were calibrated in an earlier step have had their chance. */
function hasLost({ history }: Iteration, prompts: Prompts): boolean {
  const key = digest(prompts);
  return history.candidates.some((one) => history.calibrations.has(one.id) && digest(one.prompts) === key);
}

function asWrong({ example }: Outcome): Outcome {
  return { kind: "scored", example, score: 0, trace: {} };
}
