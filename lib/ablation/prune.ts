import { TOLERANCE } from "../metrics/metric.ts";
import { roughTokens } from "../models/model.ts";
import { calibration } from "../optimizers/history.ts";
import { emptyProposal, type Step } from "../optimizers/step.ts";
import type { Cost } from "../program/cost.ts";
import type { Scores } from "../program/outcome.ts";
import type { Journal } from "../store/journal.ts";
import {
  type Attribution,
  type Pruning,
  readAblations,
  type SentenceDecision,
  storeAblation,
} from "../store/sentence-results.ts";
import { digest } from "../text/digest.ts";
import { attribute } from "./attribute.ts";
import type { AblationOptions, NodeSentence, SentenceScorer } from "./sentence-scorer.ts";

/** What `run.prune()` takes. */
export interface PruneOptions extends AblationOptions {
  /** A sentence that holds any of these phrases stays. */
  keep?: readonly string[];
  /** The loss of score, from 0 to 1, that counts as none: by default, the noise between two passes of one prompt. */
  tolerance?: number;
}

const NOTE = "Pruning cut";

type Priced = Scores & { cost: Cost };

/** The candidate to prune if none is named: the best, or what that was cut from if the same nodes were pruned before. */
export function uncut(journal: Journal, node?: string): number {
  const { folder, history: { chosen } } = journal;
  const made = readAblations(folder, "pruning").filter(({ candidate, best }) => candidate === chosen && best);
  const unfinished = unrecorded(journal);
  const from = unfinished?.accepted[0] === chosen ? unfinished.parents[0] : chosen;
  return made.findLast(({ options }) => options.node === node)?.from ?? from;
}

/** The last step, if a pruning made it and was killed before it could store its result. */
function unrecorded({ folder, history: { steps } }: Journal): Step | undefined {
  const step = steps.at(-1);
  if (step?.kind !== "edit" || !step.note?.startsWith(NOTE)) return undefined;
  const isOfStep = ({ from, candidate }: Pruning) => from === step.parents[0] && candidate === step.accepted[0];
  return readAblations(folder, "pruning").some(isOfStep) ? undefined : step;
}

/** Cuts a candidate down to the sentences that its score needs, and enters what is left in the journal. */
export async function prune(
  scorer: SentenceScorer,
  journal: Journal,
  { calls: budget, node, keep = [], tolerance: given }: PruneOptions & { calls: number },
): Promise<Pruning> {
  const { candidate: { id: from, prompts }, sentences, examples } = scorer;
  const pass = scorer.price(examples.length);
  checkPruning(sentences, keep, given);
  const options = { node, keep: [...keep], tolerance: given };
  const asked = digest([prompts, options, budget]);
  const earlier = readAblations(journal.folder, "pruning")
    .find((made) => made.from === from && digest([made.prompts, made.options, made.budget]) === asked);
  if (earlier) return earlier;

  const stored = storedEffects(scorer, journal.folder);
  const least = (stored ? 4 : 8) * pass;
  if (budget < least) throw new RangeError(`Pruning takes at least ${least} calls, and the budget allows ${budget}.`);
  const measured = stored ?? await attribute(scorer, Math.floor(budget / 2));
  const rowOf = (place: NodeSentence) =>
    measured.rows.find((row) => row.node === place.node && row.sentence === place.sentence)!;

  const whole = await scorer.score(`Scoring candidate ${from} whole`, []);
  const known = journal.history.calibrations.get(from)?.outcomes;
  const again = await scorer.score(`Calibrating candidate ${from}`, [], { draw: ["calibration"], known });
  const tolerance = given ?? noise(scorer, whole, again);
  // An effect that was measured on a part of the examples is that much noisier.
  const doubt = tolerance * Math.sqrt(examples.length / measured.examples) + TOLERANCE;

  const reasons = new Map(sentences.map((place): [NodeSentence, SentenceDecision["reason"]] => {
    const { effect } = rowOf(place);
    if (place.required) return [place, "required"];
    if (keep.some((phrase) => place.text.includes(phrase))) return [place, "asked for"];
    return [place, effect !== null && effect > 2 * doubt ? "needed" : "not tried"];
  }));
  const effectOf = (place: NodeSentence) => rowOf(place).effect!;
  const suspects = sentences.filter((place) => reasons.get(place) === "not tried" && effectOf(place) !== null)
    .reverse().sort((a, b) => effectOf(a) - effectOf(b));

  let gone: NodeSentence[] = [];
  let current = whole;
  const holds = (scores: Scores) =>
    10 * scores.n >= 9 * examples.length &&
    [whole, current].every((bar) => (scorer.compare(bar, scores).gain ?? -1) >= -tolerance - TOLERANCE);
  // Each cut is scored on top of those before it, so of two sentences that stand in for each other, one stays.
  const cut = async (group: readonly NodeSentence[]): Promise<void> => {
    if (group.length === 0 || scorer.calls + 2 * pass > budget) return; // One pass is kept for the calibration.
    const next = [...gone, ...group];
    const empties = Object.values(scorer.without(next)).includes("");
    const scores = !empties &&
      await scorer.score(`Trying without ${next.length} of ${sentences.length} sentences`, next);
    if (scores && holds(scores)) {
      [gone, current] = [next, scores];
      for (const place of group) reasons.set(place, rowOf(place).finding === "harmful" ? "harmful" : "not needed");
    } else if (group.length === 1) reasons.set(group[0], empties ? "required" : "needed");
    else for (const half of [group.slice(0, group.length >> 1), group.slice(group.length >> 1)]) await cut(half);
  };
  // Those that seem to harm go apart from the rest, or their gain could hide the loss of one that is needed.
  await cut(suspects.filter((place) => effectOf(place) < -doubt));
  await cut(suspects.filter((place) => Math.abs(effectOf(place)) <= doubt));
  for (const place of suspects.filter((place) => effectOf(place) > doubt)) await cut([place]);

  const { before, after, low, high, n } = scorer.compare(whole, current);
  const candidate = gone.length > 0 ? await enter(scorer, journal, gone, uncut(journal, node) === from) : from;
  const rows = sentences.map((place) => {
    const { node, sentence, text, effect } = rowOf(place);
    return { node, sentence, text, kept: !gone.includes(place), reason: reasons.get(place)!, effect };
  });
  // Its own attribution is stored only now. Found on resuming, that would leave more of the budget than this had.
  return storeAblation(journal.folder, {
    kind: "pruning",
    candidate,
    from,
    prompts,
    options,
    best: journal.history.chosen === candidate,
    before,
    after,
    low,
    high,
    n,
    tolerance,
    tokens: tokensOf(scorer, gone, whole, current),
    calls: scorer.calls,
    budget,
    rows,
  }, stored ? [] : [measured]);
}

function checkPruning(sentences: readonly NodeSentence[], keep: readonly string[], tolerance: number = 0): void {
  if (!(tolerance >= 0 && tolerance < 1)) {
    throw new RangeError(`'tolerance' must be a score from 0 to below 1, such as 0.02: received ${tolerance}`);
  }
  if (!Array.isArray(keep)) throw new TypeError(`'keep' must be a list of phrases: received ${keep}`);
  const stray = keep.find((phrase) => !sentences.some(({ text }) => text.includes(phrase)));
  if (stray !== undefined) throw new RangeError(`Cannot keep "${stray}": no sentence of the prompt holds it.`);
}

/** The latest attribution of these prompts that measured each of the sentences. */
function storedEffects({ candidate, sentences }: SentenceScorer, folder: string): Attribution | undefined {
  return readAblations(folder, "attribution").findLast(({ prompts, rows }) =>
    digest(prompts) === digest(candidate.prompts) &&
    sentences.every(({ node, sentence, text }) =>
      rows.some((row) =>
        row.node === node && row.sentence === sentence && row.text === text && row.finding !== "not measured"
      )
    )
  );
}

/** Half the width of the interval between two passes of one prompt, or none if the model repeats itself. */
function noise(scorer: SentenceScorer, first: Scores, second: Scores): number {
  const { low, high, better, worse } = scorer.compare(first, second, scorer.examples, true);
  return better + worse === 0 || low === null ? 0 : (high! - low) / 2;
}

/** Calibrates the shorter prompt as a candidate. If it was cut from the best, it takes that place even without a gain. */
async function enter(
  scorer: SentenceScorer,
  journal: Journal,
  gone: readonly NodeSentence[],
  ofBest: boolean,
): Promise<number> {
  const { history } = journal;
  const { candidate: { id: from }, sentences, stepper } = scorer;
  const step = emptyProposal(history.chosen, [from]);
  const { id } = history.admit(step, scorer.without(gone), [from]);
  const { cost, ...scores } = await scorer.score(`Calibrating candidate ${id}`, gone, { draw: ["calibration"] });
  if ((id === history.chosen && history.calibrations.has(id)) || unrecorded(journal)?.accepted[0] === id) return id;
  step.accepted.push(id);
  step.evaluations.push(calibration(id, scores));
  const inherits = ofBest && step.evaluations[0].status !== "dropped";
  stepper.append({
    ...step,
    kind: "edit",
    iteration: history.iterations,
    cost,
    chosen: inherits ? id : history.after(step, stepper.setup.program.metric),
    note: `${NOTE} ${gone.length} of ${sentences.length} sentences from candidate ${from}.`,
  });
  return id;
}

function tokensOf(
  scorer: SentenceScorer,
  gone: readonly NodeSentence[],
  whole: Priced,
  pruned: Priced,
): Pruning["tokens"] {
  const estimated = [whole, pruned].some(({ cost: { task } }) => !task || task.unmetered > 0);
  const [before, after] = estimated
    ? [[], gone].map((sentences) => roughTokens(Object.values(scorer.without(sentences)).join("")))
    : [whole, pruned].map(({ cost, n }) => Math.round(cost.task!.input / Math.max(1, n)));
  return { before, after, saved: before - after, estimated };
}
