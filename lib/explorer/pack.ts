import { History } from "../optimizers/history.ts";
import { paretoFront } from "../optimizers/parts/front.ts";
import type { Reflection, Step } from "../optimizers/step.ts";
import type { RunRecord, Standing } from "../run/record.ts";
import { counted } from "../text/numbers.ts";
import { ancestry, type PackedCandidate, type PackedReflection, type PackedRun, pairsOf } from "./browser/data.ts";
import { comparableEvaluations, reflectionsOf, sourceOf, splitOf } from "./origins.ts";
import { EvaluationPool } from "./sheets.ts";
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
  const texts = new TextPool();
  const sheets = new EvaluationPool(data, texts);
  const births = history.steps.flatMap((step) => step.candidates.map(() => step));
  const front = new Set(paretoFront(history.calibrations.values()).map(({ candidate }) => candidate));
  const accepted = new Set(history.steps.flatMap((step) => step.accepted));
  const batches = new Map(
    history.steps.flatMap((step) => step.evaluations).filter(({ purpose }) => purpose === "batch")
      .map(({ candidate, score }) => [candidate, score]),
  );

  const memberOf = ({ id, prompts, parents, words, iteration, origin, score, dropped }: Standing): PackedCandidate => {
    const step: Step | undefined = births[id];
    const calibration = history.calibrations.get(id);
    return {
      id,
      parents,
      words,
      iteration,
      origin,
      accepted: accepted.has(id),
      note: step?.note,
      prompts: Object.values(prompts).map((prompt) => texts.add(prompt)),
      state: dropped ? "dropped" : !calibration ? "uncalibrated" : front.has(id) ? "front" : "dominated",
      score: dropped ? null : score,
      batch: batches.get(id) ?? null,
      sheet: calibration && sheets.add(calibration),
      trial: step?.trials.find(({ candidate }) => candidate === id),
      matches: parents.map((parent) => {
        const [before, after] = comparableEvaluations(history, step, parent, id) ?? [];
        return before && after ? { before: sheets.add(before), after: sheets.add(after), on: after.purpose } : null;
      }),
    };
  };
  const members = candidates.map(memberOf);

  const exchangeOf = ({ id, parents }: PackedCandidate, reflection: Reflection): PackedReflection => {
    const { purpose, node, messages, diagnosis, failure, cut, refused, copies } = reflection;
    const source = sourceOf(history, births[id], parents[0], reflection);
    const sheet = source && sheets.add(source);
    const evidence = reflection.evidence.map((id) => sheets.example(source ? splitOf(source) : "train", id));
    if (sheet !== undefined) {
      sheets.sheets[sheet].examples.forEach((example, row) => evidence.includes(example) && sheets.fill(sheet, row));
    }
    const said = messages.map(({ role, content }) => ({ role, text: texts.add(content ?? "") }));
    return { purpose, node, evidence, sheet, messages: said, diagnosis, failure, cut, refused, copies };
  };

  // While there is room: first what explains each candidate, the likeliest to be read first; then the other replies.
  const likeliest = [
    ...new Set([
      ...[first, ...ancestry(members, history.chosen)].map((id) => members[id]),
      ...members.toSorted((a, b) => (b.score ?? -1) - (a.score ?? -1)),
    ]),
  ];
  const limit = texts.size + room;
  const fillAll = ({ sheet }: PackedCandidate) => {
    if (sheet === undefined) return;
    sheets.sheets[sheet].examples.forEach((_, row) => texts.size < limit && sheets.fill(sheet, row));
  };
  for (const member of likeliest) {
    if (texts.size >= limit) break;
    const step = births[member.id];
    member.exchanges = step ? reflectionsOf(step, candidates[member.id]).map((one) => exchangeOf(member, one)) : [];
    for (const { before, after } of member.matches.filter((match) => match !== null)) {
      for (const { rows, gain } of pairsOf(sheets.sheets[before], sheets.sheets[after])) {
        if (gain !== 0 && texts.size < limit) [before, after].forEach((sheet, side) => sheets.fill(sheet, rows[side]));
      }
    }
    member.whole = texts.size < limit;
    if (member.id === first) fillAll(member);
  }
  likeliest.forEach(fillAll);

  return {
    title: `${optimizer.name} on ${model.name}: ${counted(history.iterations, "iteration")}`,
    redacted,
    first,
    members,
    choices: choicesOf(history),
    nodes: Object.keys(candidates[0].prompts),
    best: history.chosen,
    columns: data.calibration.length,
    examples: sheets.examples,
    sheets: sheets.sheets,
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
