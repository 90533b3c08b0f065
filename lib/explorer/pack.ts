import { History } from "../optimizers/history.ts";
import { paretoFront } from "../optimizers/parts/front.ts";
import { splitOf, type Step } from "../optimizers/step.ts";
import type { Reflection } from "../reflection/reflector.ts";
import type { RunCandidate } from "../run/candidates.ts";
import type { RunRecord } from "../run/record.ts";
import { counted } from "../text/numbers.ts";
import {
  ancestry,
  type PackedCandidate,
  type PackedReflection,
  type PackedRun,
  pairsOf,
  type ParentComparison,
} from "./browser/data.ts";
import { EvaluationPool } from "./evaluations.ts";
import { comparableEvaluations, inferredFor, reflectionsOf, sourceOf } from "./origins.ts";
import { TextPool } from "./texts.ts";

/** The characters of distinct replies and reflections that a page holds. Compressed, they take about a third of that. */
const ROOM = 4_000_000;

/** What the browser needs of a run. It always has every prompt and score, and never a test example. */
export function pack(run: RunRecord, opening?: number, room: number = ROOM): PackedRun {
  const { candidates, settings: { optimizer, model, redacted = false }, data } = run;
  const history = new History(run.steps);
  const first = opening ?? history.chosen;
  if (!Number.isInteger(first) || !candidates[first]) {
    throw new RangeError(`The run has no candidate ${JSON.stringify(first)}. It has 0 to ${candidates.length - 1}.`);
  }
  const nodes = [...new Set(candidates.flatMap(({ prompts }) => Object.keys(prompts)))];
  const texts = new TextPool();
  const pool = new EvaluationPool(data, texts);
  const stepOf = history.steps.flatMap((step) => step.candidates.map(() => step));
  const front = new Set(paretoFront(history.calibrations.values()).map(({ candidate }) => candidate));
  const accepted = new Set(history.steps.flatMap((step) => step.accepted));
  const batches = new Map(
    history.steps.flatMap((step) => step.evaluations).filter(({ purpose }) => purpose === "batch")
      .map((batch) => [batch.candidate, batch]),
  );

  const stateOf = ({ id, dropped }: RunCandidate): PackedCandidate["state"] => {
    if (dropped) return "dropped";
    if (!history.calibrations.has(id)) return "uncalibrated";
    return front.has(id) ? "front" : "dominated";
  };
  const packCandidate = (candidate: RunCandidate): PackedCandidate => {
    const { id, prompts, parents, words, iteration, origin, score, dropped } = candidate;
    const step: Step | undefined = stepOf[id];
    const calibration = history.calibrations.get(id);
    return {
      id,
      parents,
      words,
      iteration,
      origin,
      accepted: accepted.has(id),
      note: candidate.change ?? step?.note,
      prompts: nodes.map((node) => texts.add(prompts[node] ?? "")),
      state: stateOf(candidate),
      score: dropped ? null : score,
      batch: batches.get(id)?.score ?? null,
      batchSize: batches.get(id)?.n,
      calibration: calibration && pool.add(calibration),
      trial: step?.trials.find(({ candidate }) => candidate === id),
      comparisons: parents.map((parent) => {
        const [before, after] = comparableEvaluations(history, step, parent, id) ?? [];
        return before && after ? { before: pool.add(before), after: pool.add(after), on: after.purpose } : null;
      }),
    };
  };
  const packed = candidates.map(packCandidate);

  const packReflection = ({ id, parents }: PackedCandidate, reflection: Reflection): PackedReflection => {
    const { purpose, node, diagnosis, failure, cut, refused, copies } = reflection;
    const source = sourceOf(history, stepOf[id], parents[0], reflection);
    const evaluation = source && pool.add(source);
    const evidence = reflection.evidence.map((id) => pool.addExample(source ? splitOf(source) : "train", id));
    if (evaluation !== undefined) {
      for (const [row, example] of pool.evaluations[evaluation].examples.entries()) {
        if (evidence.includes(example)) pool.addTexts(evaluation, row);
      }
    }
    const messages = reflection.messages.map(({ role, content }) => ({ role, text: texts.add(content ?? "") }));
    const targets = source && stepOf[id].targets &&
      reflection.evidence.map((example) =>
        inferredFor(stepOf[id], source, reflection, example).map(({ node, output, target }) => {
          return { node, output: texts.addClipped(output), target: texts.addClipped(target) };
        })
      );
    return { purpose, node, evidence, evaluation, messages, targets, diagnosis, failure, cut, refused, copies };
  };

  const limit = texts.size + room;
  const hasRoom = () => texts.size < limit;
  const addChangedReplies = ({ before, after }: ParentComparison) => {
    for (const { rows, gain } of pairsOf(pool.evaluations[before], pool.evaluations[after])) {
      if (gain === 0 || !hasRoom()) continue;
      pool.addTexts(before, rows[0]);
      pool.addTexts(after, rows[1]);
    }
  };
  const addAllReplies = ({ calibration }: PackedCandidate) => {
    if (calibration === undefined) return;
    for (const row of pool.evaluations[calibration].examples.keys()) {
      if (hasRoom()) pool.addTexts(calibration, row);
    }
  };

  // While there is room: first what explains each candidate, the likeliest to be read first; then the other replies.
  const likeliest = new Set([
    packed[first],
    ...[...ancestry(packed, history.chosen)].map((id) => packed[id]),
    ...packed.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)),
  ]);
  for (const candidate of likeliest) {
    if (!hasRoom()) break;
    const step = stepOf[candidate.id];
    const reflections = step ? reflectionsOf(step, candidates[candidate.id]) : [];
    candidate.reflections = reflections.map((reflection) => packReflection(candidate, reflection));
    candidate.comparisons.filter((comparison) => comparison !== null).forEach(addChangedReplies);
    candidate.complete = hasRoom();
    if (candidate.id === first) addAllReplies(candidate);
  }
  likeliest.forEach(addAllReplies);

  return {
    title: `${optimizer.name} on ${model.name}: ${counted(history.iterations, "iteration")}`,
    redacted,
    ...run.settings.task.app && { isApp: true },
    ...run.notes.length > 0 && { notes: run.notes },
    first,
    candidates: packed,
    choices: choicesOf(history),
    nodes,
    best: history.chosen,
    columns: data.calibration.length,
    examples: pool.examples,
    evaluations: pool.evaluations,
    lines: texts.lines,
    texts: texts.texts,
  };
}

/** Each change of the run's choice, with the candidate at which it came: the new one itself, or else the latest. */
function choicesOf({ steps }: History): PackedRun["choices"] {
  const choices = [{ at: 0, chosen: 0 }];
  let latest = 0;
  for (const { candidates, chosen } of steps) {
    latest = candidates.at(-1)?.id ?? latest;
    const at = candidates.some(({ id }) => id === chosen) ? chosen : latest;
    if (chosen !== choices.at(-1)!.chosen) choices.push({ at, chosen });
  }
  return choices;
}
