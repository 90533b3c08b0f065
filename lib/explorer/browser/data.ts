import type { Evaluation, Step, Trial } from "../../optimizers/step.ts";
import type { Reflection } from "../../reflection/reflector.ts";
import type { Note } from "../../reflection/notes.ts";

/** A place in `texts`. 0 is the empty text, and -1 one that was left out for lack of room. */
export type TextId = number;

/** An evaluation, with a row for each example that was asked. An unscored one has a null score. */
export interface PackedEvaluation {
  examples: number[];
  scores: (number | null)[];
  replies: TextId[];
  feedback: TextId[];
  /** What the earlier nodes of a workflow gave. */
  earlierOutputs: TextId[];
}

/** The evaluations on which a parent and its child can be compared. */
export interface ParentComparison {
  before: number;
  after: number;
  on: Evaluation["purpose"];
}

/** A reflection. Its evidence is places in `examples`, and `evaluation` has the parent's replies to them. */
export interface PackedReflection extends Omit<Reflection, "evidence" | "messages" | "candidate"> {
  evidence: number[];
  evaluation?: number;
  messages: { role: string; text: TextId }[];
  /** Where targets were inferred: for each example of the evidence, what a node gave and what it should have given. */
  targets?: { node: string; output: TextId; target: TextId }[][];
}

/** A candidate. */
export interface PackedCandidate {
  id: number;
  parents: number[];
  /** In the order of `nodes`. */
  prompts: TextId[];
  words: number;
  iteration: number;
  origin: Step["kind"];
  note?: string;
  accepted: boolean;
  state: "front" | "dominated" | "dropped" | "uncalibrated";
  /** Null if it was dropped, as a score on part of the examples is not comparable. */
  score: number | null;
  /** Its score on the last batch that it answered. */
  batch: number | null;
  /** How many examples that was on. */
  batchSize?: number;
  /** A place in `evaluations`. */
  calibration?: number;
  trial?: Trial;
  /** One for each parent. */
  comparisons: (ParentComparison | null)[];
  /** Absent if they were left out for lack of room. */
  reflections?: PackedReflection[];
  /** Whether there was room for all that explains it. */
  complete?: boolean;
}

/** A run, as the browser gets it. */
export interface PackedRun {
  title: string;
  redacted: boolean;
  /** It is a user's program, whose earlier outputs are its calls and logs. */
  isApp?: boolean;
  notes?: readonly Note[];
  nodes: string[];
  candidates: PackedCandidate[];
  best: number;
  /** The candidate to open at. */
  first: number;
  choices: { at: number; chosen: number }[];
  /** The calibration examples come first, and there are `columns` of them. */
  examples: { id: string; input: TextId; target: TextId }[];
  columns: number;
  evaluations: PackedEvaluation[];
  /** Each text, as places in `lines`. */
  texts: number[][];
  lines: string[];
}

/** An example that two evaluations both have a score for. */
export interface ScorePair {
  example: number;
  rows: [before: number, after: number];
  gain: number;
}

export function textOf({ texts, lines }: PackedRun, text: TextId): string {
  return texts[text].map((line) => lines[line]).join("\n");
}

export function pairsOf(before: PackedEvaluation, after: PackedEvaluation): ScorePair[] {
  const rows = new Map(before.examples.map((example, row) => [example, row]));
  return after.examples.flatMap((example, row): ScorePair[] => {
    const other = rows.get(example) ?? -1;
    const old = before.scores[other] ?? null;
    const fresh = after.scores[row];
    return old === null || fresh === null ? [] : [{ example, rows: [other, row], gain: fresh - old }];
  });
}

/** A candidate and all that it descends from, the nearest first. */
export function ancestry(candidates: readonly PackedCandidate[], id: number): Set<number> {
  const line = new Set([id]);
  for (const one of line) for (const parent of candidates[one].parents) line.add(parent);
  return line;
}

export function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}
