import { isSuccess } from "../metrics/metric.ts";
import { observations } from "../reflection/evidence.ts";
import { sample } from "../statistics/random.ts";
import type { Optimizer, Search } from "./optimizer.ts";
import { Track } from "./parts/blocks.ts";
import { breed, type Breeder, breedSchema, type BreedSettings, quick } from "./parts/children.ts";
import { lookUp, settle } from "./parts/settings.ts";
import { markOf, strategies, type Strategy, type StrategyName, strategyOf } from "./parts/strategies.ts";
import { FEWEST, heat, mostInHeat } from "./race/elimination.ts";
import { chooseParent, type Memo, memoOf, PATIENCE } from "./race/parent.ts";
import { type Candidate, emptyProposal, isScored, type Outcome, type Proposal, scoresOf } from "./step.ts";

/** Settings of `raceSearch()`. */
export interface RaceOptions extends Partial<BreedSettings> {
  /** The evidence and the template come from this: "failures-only" by default. The race does the selecting. */
  strategy?: StrategyName | Strategy;
  /** The numbers to start from: "standard" by default, or "quick" ones for a model on a small machine. */
  preset?: "standard" | "quick";
}

const presets: Record<string, BreedSettings> = {
  standard: { iterations: 10, batch: 12, children: 4, groupSize: 3, temperature: 1, maxTokens: 2048, addRules: false },
  quick,
};

/**
 * The default optimizer. It rewrites the best prompt from its failures, and races the rewrites against it on blocks of
 * calibration examples, so that each is scored only as far as it takes to tell.
 *
 * ```ts
 * import { raceSearch } from "reflectory";
 *
 * const optimizer = raceSearch({ iterations: 20, maxWords: 300 });
 * ```
 */
export function raceSearch({ strategy = "failures-only", preset = "standard", ...given }: RaceOptions = {}): Optimizer {
  const chosen = strategyOf(strategy),
    settings = settle("the race", breedSchema, lookUp(presets, preset, "preset"), given);
  if (!chosen.evidence) {
    throw new RangeError(
      `The race gates each child on examples, and "${chosen.name}" draws none. Try "no-examples+val".`,
    );
  }
  const gated = { ...chosen, select: strategies["failures-only"].select };
  const { iterations, ...fixed } = settings, { batch, children, groupSize, maxWords } = settings;
  return {
    name: "race",
    settings: { ...fixed, strategy: markOf(chosen) ?? chosen.name },
    iterations,
    step: (search) => step(search, gated, settings),
    plan({ train, calibration }) {
      const trials = children * groupSize, revived = Math.ceil(calibration / (Math.ceil(PATIENCE / children) + 1));
      return {
        least: { evaluations: Math.min(train, batch) + trials, reflections: children },
        most: { evaluations: train + trials + mostInHeat(children, calibration) + revived, reflections: children },
        shown: groupSize,
        maxWords,
      };
    },
  };
}

async function step(search: Search, strategy: Strategy, settings: BreedSettings): Promise<Proposal> {
  const { history, metric } = search, memo = memoOf(search), track = new Track(search);
  const parent = chooseParent(search, memo), step = emptyProposal(history.chosen, [parent.id]);
  const breeder = await gather(search, step, parent, settings), isBest = parent.id === memo.best;
  if (isBest && breeder.batch.filter(isSuccess).length === search.train.length) {
    Object.assign(step, { note: "The best prompt gets every training example right.", done: true });
  } else {
    const brood = await breed(search, step, breeder, strategy, settings);
    const trials = await brood?.selecting.trials(brood.children) ?? [];
    const passed = trials.filter(({ passed, candidate }) => passed && !history.calibrations.has(candidate));
    step.accepted = [...new Set(passed.map(({ candidate }) => candidate))];
  }

  const candidates = [...history.candidates, ...step.candidates];
  const winner = await heat(search, track, parent, step.accepted.map((id) => candidates[id]));
  // A best prompt that has held its place is worth knowing well, as its early lead may have been luck.
  await track.run(parent, isBest && !winner ? Infinity : FEWEST);
  step.evaluations.push(...track.calibrations);
  const best = history.best(step, metric);
  const next: Memo = best !== memo.best
    ? { best, misses: 0 }
    : { best, misses: isBest ? memo.misses + settings.children : 0, rising: winner?.id };
  return { ...step, chosen: best, memo: next };
}

/** The parent answers a batch, and twice as many again while that gives too few failures to fill a group. */
async function gather(search: Search, step: Proposal, parent: Candidate, settings: BreedSettings): Promise<Breeder> {
  const examples = sample(search.train, Infinity, search.random("batch", search.iteration)), outcomes: Outcome[] = [];
  const failures = () => outcomes.filter((outcome) => isScored(outcome) && !isSuccess(outcome)).length;
  for (let end = settings.batch; outcomes.length < examples.length && failures() < settings.groupSize; end *= 2) {
    outcomes.push(...(await search.evaluate(parent, examples.slice(outcomes.length, end))).outcomes);
  }
  step.evaluations.push({ candidate: parent.id, purpose: "batch", ...scoresOf(outcomes, search.metric) });
  return { parent, outcomes, batch: observations(outcomes, examples) };
}
