import { clusters, type Example } from "../examples/example.ts";
import { CapReached } from "../models/meter.ts";
import type { Difference } from "../run/difference.ts";
import { sample, seeded } from "../statistics/random.ts";
import { holm } from "../statistics/significance.ts";
import type { Attribution, SentenceEffect } from "../store/sentence-results.ts";
import type { NodeSentence, SentenceScorer } from "./sentence-scorer.ts";

/** On fewer examples than this an effect says nothing, so a small budget measures fewer sentences instead. */
const FEWEST = 10;

/** A sentence is idle if its whole interval lies this close to zero. */
export const NEGLIGIBLE = 0.05;

/** Scores a candidate without each of its sentences in turn. A sentence's effect is what its loss costs. */
export async function attribute(scorer: SentenceScorer, budget: number): Promise<Attribution> {
  const { sentences, candidate: { id: candidate, prompts } } = scorer;
  const free = sentences.filter(({ required }) => !required);
  const examples = affordable(scorer, budget / (free.length + 1));
  const price = scorer.price(examples.length);
  const reached = free.slice(0, Math.max(0, Math.floor(budget / price) - 1));
  if (reached.length === 0 && free.length > 0) {
    throw new RangeError(`Measuring even one sentence takes ${2 * price} calls, and the budget allows ${budget}.`);
  }
  const whole = await scorer.score(`Scoring candidate ${candidate} whole`, [], { examples });
  const effects = new Map<NodeSentence, Difference>();
  try {
    for (const [i, place] of reached.entries()) {
      const rest = await scorer.score(`Leaving out sentence ${i + 1} of ${reached.length}`, [place], { examples });
      effects.set(place, scorer.compare(rest, whole, examples));
    }
  } catch (error) {
    if (!(error instanceof CapReached)) throw error;
    const message = `Attribution stopped after ${effects.size} of ${free.length} sentences. ${error.message}`;
    scorer.stepper.session.notify(message, { passing: true });
  }
  const tested = [...effects].filter(([, { p }]) => p !== null);
  const adjusted = holm(tested.map(([, { p }]) => p!));
  const holms = new Map(tested.map(([place], i) => [place, adjusted[i]]));
  const rows = sentences.map((place) => {
    const { required, ...where } = place;
    const holm = holms.get(place) ?? null;
    const { gain: effect = null, low = null, high = null, n = 0, better = 0, worse = 0 } = effects.get(place) ?? {};
    const figures = { effect, low, high, holm, n, better, worse };
    return { ...where, finding: required ? "required" as const : findingOf(figures), ...figures };
  });
  const sizes = { examples: examples.length, calibration: scorer.examples.length };
  return { kind: "attribution", candidate, prompts, score: whole.score, ...sizes, calls: scorer.calls, budget, rows };
}

/** As many whole groups as these calls pay for. They come in a seeded order, so a higher budget only adds to them. */
function affordable(scorer: SentenceScorer, calls: number): Example[] {
  const groups = sample(clusters(scorer.examples), Infinity, seeded(scorer.stepper.setup.seed, "ablation"));
  const taken = new Set<Example>();
  for (const group of groups) {
    if (taken.size >= FEWEST && scorer.price(taken.size + group.length) > calls) break;
    for (const example of group) taken.add(example);
  }
  return scorer.examples.filter((example) => taken.has(example));
}

function findingOf(
  { effect, low, high, holm }: Pick<SentenceEffect, "effect" | "low" | "high" | "holm">,
): SentenceEffect["finding"] {
  if (effect === null) return "not measured";
  if (holm === null) return "unclear";
  if (holm < 0.05) return effect > 0 ? "helpful" : "harmful";
  return Math.max(-low!, high!) <= NEGLIGIBLE ? "idle" : "unclear";
}
