import { type ColumnTable, from } from "arquero";
import { inputText, targetText } from "../examples/example.ts";
import { isSuccess, unquoted } from "../metrics/metric.ts";
import { splitOf } from "../optimizers/step.ts";
import { isScored, outputText, type Scored } from "../program/outcome.ts";
import type { RunRecord } from "../run/record.ts";
import { shortened } from "../text/cut.ts";

/** A candidate's reply to a training or calibration example. */
export interface Answer {
  id: string;
  split: "train" | "calibration";
  input: string;
  target: string;
  reply: string;
  score: number;
  feedback: string;
}

/** One of those that is wrong. */
export interface Failure extends Answer {
  /** For labels, which was given for which. Otherwise the feedback, without what it quotes. */
  kind: string;
  /** Whether it is the target that looks wrong. */
  doubtful: boolean;
}

/** The best prompt's answers, and those that are wrong, the commonest kind first. */
export interface Marking {
  answers: Answer[];
  labels?: string[];
  failures: Failure[];
}

/** So many prompts must agree on another reply before a target is doubted. */
const WITNESSES = 3;

/** A candidate's latest reply to each example that it answered in the search. */
function answersOf({ steps, data }: RunRecord, candidate: number): Answer[] {
  return (["calibration", "train"] as const).flatMap((split) => {
    const own = steps.flatMap((step) => step.evaluations)
      .filter((evaluation) => evaluation.candidate === candidate && splitOf(evaluation) === split);
    const latest = new Map(own.flatMap(({ outcomes }) => outcomes.filter(isScored)).map((one) => [one.example, one]));
    return data[split].filter(({ id }) => latest.has(id)).map(({ id, input, target }) => {
      const outcome = latest.get(id)!;
      const { score, feedback = "" } = outcome;
      return {
        id,
        split,
        input: inputText(input),
        target: targetText(target),
        reply: outputText(outcome),
        score,
        feedback,
      };
    });
  });
}

/** The labels, if each target is one of a few short texts and the right replies name theirs. */
function labelsIn({ data }: RunRecord, answers: readonly Answer[]): string[] | undefined {
  const targets = [...data.train, ...data.calibration].map(({ target }) => target);
  const labels = [...new Set(targets.map(targetText))].sort();
  const isLabel = (target: unknown) => typeof target !== "object" && /^.{1,80}$/.test(targetText(target));
  const right = answers.filter(isSuccess);
  const named = right.filter(({ reply, target }) => reply.toLowerCase().includes(target.toLowerCase()));
  const areFew = labels.length <= targets.length / 2;
  return areFew && targets.every(isLabel) && 2 * named.length >= right.length ? labels : undefined;
}

/** The label that a reply gives, or none if it names several or no label. */
export function labelIn({ reply, target, score }: Answer, labels: readonly string[]): string | undefined {
  if (isSuccess({ score })) return target;
  const holds = (text: string, label: string) => text.toLowerCase().includes(label.toLowerCase());
  const named = labels.filter((label) => holds(reply, label));
  const longest = named.filter((label) => !named.some((other) => other !== label && holds(other, label)));
  return longest.length === 1 && longest[0] !== target ? longest[0] : undefined;
}

/** What the best prompt gets right and wrong. A recording has no replies to tell that by. */
export function markingOf(run: RunRecord): Marking {
  if (run.settings.redacted) return { answers: [], failures: [] };
  const answers = answersOf(run, run.best.id);
  const labels = labelsIn(run, answers);
  const replies = repliesOf(run);
  const kindOf = (answer: Answer) => {
    if (!labels) return shortened(unquoted(answer.feedback), 120) || "Wrong";
    const given = labelIn(answer, labels);
    return `${given === undefined ? "No label" : JSON.stringify(given)} given for ${JSON.stringify(answer.target)}`;
  };
  // Where a label is often missed, the likelier cause is a rule that the prompt lacks.
  const isDoubtful = (answer: Answer) => {
    const all = [...replies.get(`${answer.split} ${answer.id}`)!.values()];
    const peers = answers.filter((other) => other !== answer && (!labels || other.target === answer.target));
    const isUnanimous = all.every((outcome) => outputText(outcome).trim() === answer.reply.trim());
    return answer.target !== "" && answer.score === 0 && all.length >= WITNESSES && isUnanimous &&
      peers.filter(isSuccess).length >= 0.8 * Math.max(1, peers.length);
  };
  const failures = answers.filter((answer) => !isSuccess(answer))
    .map((answer) => ({ kind: kindOf(answer), ...answer, doubtful: isDoubtful(answer) }));
  const kinds = [...Map.groupBy(failures, ({ kind }) => kind).values()];
  return { answers, labels, failures: kinds.sort((a, b) => b.length - a.length).flat() };
}

/**
 * A row for each training or calibration example that the best prompt answered wrongly, the commonest `kind` first. A
 * target is `doubtful` if three or more prompts all gave one other reply, though four in five like it are right.
 *
 * ```ts
 * import { failureTable, loadRun } from "reflectory";
 *
 * failureTable(await loadRun("outputs/recorded/tickets")).filter("d.doubtful");
 * ```
 */
export function failureTable(run: RunRecord): ColumnTable {
  if (run.settings.redacted) throw new Error(`The run in ${run.folder} is a recording, with no examples or replies.`);
  const columns = ["kind", "id", "split", "input", "target", "reply", "score", "feedback", "doubtful"];
  return from(markingOf(run).failures, columns);
}

/** For each example, each candidate's outcome. */
function repliesOf({ steps }: RunRecord): Map<string, Map<number, Scored>> {
  const replies = new Map<string, Map<number, Scored>>();
  for (const evaluation of steps.flatMap((step) => step.evaluations)) {
    for (const outcome of evaluation.outcomes.filter(isScored)) {
      const key = `${splitOf(evaluation)} ${outcome.example}`;
      replies.set(key, (replies.get(key) ?? new Map()).set(evaluation.candidate, outcome));
    }
  }
  return replies;
}
