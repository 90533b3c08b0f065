import { TOLERANCE } from "../../metrics/metric.ts";
import type { Prompts } from "../../program/nodes.ts";
import { type Outcome, type Scores, scoresOf } from "../../program/outcome.ts";
import type { Observation } from "../../reflection/evidence.ts";
import { digest } from "../../text/digest.ts";
import { calibration, compare } from "../history.ts";
import type { Iteration } from "../iteration.ts";
import type { ParentBatch } from "../parts/batch.ts";
import { calibrationOrder } from "../parts/blocks.ts";
import type { Candidate } from "../step.ts";
import { promptsOf, type Recipe, tokensOf, type Variant } from "./recipe.ts";
import type { JointSettings } from "./settings.ts";
import { worthOf } from "./worth.ts";

/** The examples in the first block. Each later one doubles the total. */
export const FIRST_BLOCK = 10;

/** A variant that is behind is dropped once it has under a 30% chance, half a standard error, of being a point ahead. */
const HOPELESS = { errors: 0.5, margin: 0.01 };

/** A recipe, with its outcomes on calibration examples. */
export interface Rival {
  recipe: Recipe;
  outcomes: readonly Outcome[];
}

/** How a variant fared. */
export interface VariantResult extends Variant, Rival {
  prompts: Prompts;
  /** Its scores on the failures that it was written from, beside the parent's. */
  trial?: { scores: Scores; before: Outcome[]; passed: boolean };
  /** The estimate of its gain over its rival, less the cost of its further length. */
  value: number;
  /** It answered every calibration example, and its value is above zero. */
  won: boolean;
}

/** The failures that a rewrite was written from. It must do better on them before it is calibrated. */
export interface Gate {
  group: readonly Observation[];
  answered: ParentBatch;
}

/** Takes a variant as far as it takes to tell. It depends on its rival alone, so variants never wait for each other. */
export async function contest(
  search: Iteration,
  settings: JointSettings,
  variant: Variant,
  rival: Rival,
  gate?: Gate,
): Promise<VariantResult> {
  const { metric } = search;
  const prompts = promptsOf(search, variant.recipe);
  const trial = gate && await tryOn(search, prompts, gate);
  const lost = { ...variant, prompts, trial, outcomes: [], value: -Infinity, won: false };
  if (trial?.passed === false || hasLost(search, prompts)) return lost;

  const cost = settings.lengthCost / 100 * (tokensOf(search, variant.recipe) - tokensOf(search, rival.recipe)) / 1000;
  const examples = calibrationOrder(search);
  const outcomes: Outcome[] = [];
  for (let mark = FIRST_BLOCK;; mark *= 2) {
    // A short last block is not worth a wait of its own.
    const end = 1.5 * mark > examples.length ? examples.length : mark;
    outcomes.push(...(await search.evaluate({ prompts }, examples.slice(outcomes.length, end))).outcomes);
    // An example that only the longer prompt cannot answer, as when the context is full, counts against it.
    const counted = outcomes.map((outcome) =>
      outcome.kind === "scored" || metric.aggregate ? outcome : asWrong(outcome)
    );
    const { gain, error } = worthOf([rival.outcomes, counted], variant.hope, { examples, metric });
    const value = gain - cost;
    const isBehind = value <= TOLERANCE;
    if (2 * scoresOf(outcomes, metric).n < outcomes.length) return { ...lost, outcomes };
    if (end === examples.length) return { ...lost, outcomes, value, won: !isBehind };
    if (isBehind && value + HOPELESS.errors * error < HOPELESS.margin) return { ...lost, outcomes, value };
  }
}

/** Enters a result in the step, as a child of these candidates. */
export function enter(search: Iteration, result: VariantResult, parents: number[]): Candidate {
  const { step, metric, history, calibration: { length: size } } = search;
  const { prompts, change, recipe: { shown }, trial, outcomes } = result;
  const known = history.candidates.length + step.candidates.length;
  const candidate = search.admit(prompts, parents);
  const { id } = candidate;
  if (id === known) {
    Object.assign(candidate, {
      change,
      demonstrations: shown.length > 0 ? shown.map(({ id }) => id) : undefined,
    });
  }
  if (trial) {
    const examples = trial.before.map(({ example }) => example);
    step.evaluations.push({ candidate: id, purpose: "trial", ...trial.scores });
    step.trials.push({
      candidate: id,
      examples,
      ...compare({ outcomes: trial.before }, trial.scores, metric),
      passed: trial.passed,
    });
  }
  if (outcomes.length > 0 && !step.accepted.includes(id)) {
    const evaluation = calibration(id, scoresOf([...outcomes], metric), size);
    step.accepted.push(id);
    step.evaluations.push(outcomes.length < size ? { ...evaluation, status: "dropped" } : evaluation);
  }
  return candidate;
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
