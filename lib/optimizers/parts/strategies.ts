import { TOLERANCE } from "../../metrics/metric.ts";
import { balanced, type Evidence, failures, natural, type Observation } from "../../reflection/evidence.ts";
import { CAUTIOUS, templates } from "../../reflection/templates.ts";
import { codeOf, pin } from "../../text/code.ts";
import type { Candidate, Trial } from "../step.ts";
import { RELEASED } from "./released.ts";
import { lookUp } from "./settings.ts";

/** A rewrite, with the group of examples that was drawn for it. */
export interface ChildOption {
  candidate: Candidate;
  group: readonly Observation[];
}

/** The ways to tell children apart. */
export interface SelectionContext {
  /** Scores each child on its own group, against the parent. */
  trials(children: readonly ChildOption[]): Promise<Trial[]>;
  /** Asks the reflector for its favourite. */
  judge(children: readonly ChildOption[]): Promise<ChildOption>;
}

/** Picks the child to calibrate, if any. There is at least one to pick from. */
export type ChildSelector = (
  children: readonly ChildOption[],
  selecting: SelectionContext,
) => Promise<ChildOption | undefined>;

/** What the reflector sees, what it is asked, and how a child is picked. */
export interface Strategy {
  name: string;
  /** Without it, the parent answers no batch, and one child is written blind. */
  evidence?: Evidence;
  /** Whether a child is written without seeing its group. Iterations and reflection calls count from 1. */
  blind?: (iteration: number, call: number) => boolean;
  /** What the reflector is asked to do with the evidence. */
  template: string;
  select: ChildSelector;
}

/** Of the children that beat the parent on their own group: the highest score, then the largest gain, then the first. */
const byOwnGroup: ChildSelector = async (children, selecting) => {
  const trials = await selecting.trials(children);
  const lead = (x: number) => Math.abs(x) > TOLERANCE ? x : 0;
  const [winner] = trials.filter(({ passed }) => passed)
    .sort((a, b) => lead(b.child! - a.child!) || lead(a.parent! - b.parent!));
  return children[trials.indexOf(winner)];
};

/** The judge's favourite, if it beats the parent on its own group. No other is tried. */
const byJudge: ChildSelector = async (children, selecting) => byOwnGroup([await selecting.judge(children)], selecting);

const ungated: ChildSelector = ([first]) => Promise.resolve(first);

const always = () => true;
const inOddIterations = (iteration: number) => iteration % 2 === 1;

const parts = { failures, natural, balanced, byOwnGroup, byJudge, ungated, always, inOddIterations };
for (const [name, part] of Object.entries(parts)) pin(RELEASED[name as keyof typeof parts], part);

const { neutral, blind, noKnowledge, withKnowledge } = templates;

/** The name of one of the paper's strategies. */
export type StrategyName =
  | "failures-only"
  | "natural-mix"
  | "balanced-mix"
  | "no-examples"
  | "no-examples+val"
  | "alternating"
  | "llm-judge"
  | "no-knowledge"
  | "with-knowledge";

const recipes: Record<StrategyName, Omit<Strategy, "name">> = {
  "failures-only": { evidence: failures, template: neutral, select: byOwnGroup },
  "natural-mix": { evidence: natural, template: neutral, select: byOwnGroup },
  "balanced-mix": { evidence: balanced, template: neutral, select: byOwnGroup },
  "no-examples": { template: blind, select: ungated },
  "no-examples+val": { evidence: natural, blind: always, template: blind, select: byOwnGroup },
  "alternating": { evidence: natural, blind: inOddIterations, template: neutral, select: byOwnGroup },
  "llm-judge": { evidence: natural, template: neutral, select: byJudge },
  "no-knowledge": { evidence: natural, template: noKnowledge, select: byOwnGroup },
  "with-knowledge": { evidence: natural, template: withKnowledge, select: byOwnGroup },
};

/**
 * The nine strategies of "What Should the Reflector See?" (Zhou and Cheng), to make a tenth from.
 *
 * ```ts
 * import { paretoSearch, strategies } from "reflectory";
 *
 * const worstFirst = paretoSearch({
 *   strategy: {
 *     ...strategies["natural-mix"],
 *     name: "worst-first",
 *     evidence: (batch, size) => batch.toSorted((a, b) => a.score - b.score).slice(0, size),
 *   },
 * });
 * ```
 */
export const strategies = Object.fromEntries(
  Object.entries(recipes).map(([name, recipe]) => [name, { name, ...recipe }]),
) as Readonly<Record<StrategyName, Strategy>>;

/** A strategy, given as itself or by name. */
export function strategyOf(strategy: StrategyName | Strategy): Strategy {
  return typeof strategy === "string" ? lookUp<Strategy>(strategies, strategy, "strategy") : strategy;
}

/** What tells a user's own strategy from another of its name, when a run is reopened. */
export function markOf(strategy: Strategy): string | undefined {
  const { name, evidence, blind, template, select } = strategy;
  if (strategy === strategies[name as StrategyName]) return undefined;
  return codeOf([evidence, blind, template === neutral ? CAUTIOUS : template, select]); // As format 1 has it.
}
