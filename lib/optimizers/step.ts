import { aggregate, type Metric, type Score } from "../metrics/metric.ts";
import type { Message } from "../models/model.ts";
import type { Cost } from "../program/cost.ts";
import type { Output, Prompts } from "../program/forward.ts";

/** An example that was answered and scored. */
export interface Scored extends Score {
  kind: "scored";
  example: string;
  /** What each node gave. The last is the output that was scored. */
  trace: Record<string, Output>;
}

/** An example that got no answer or no grade. It is in no mean, no evidence and no pairing. */
export interface Unscored {
  kind: "unscored";
  example: string;
  reason: string;
}

/** What became of one example. */
export type Outcome = Scored | Unscored;

/** The outcomes of some prompts on some examples. */
export interface Scores {
  /** The metric's aggregate, or null if nothing was scored. */
  score: number | null;
  /** How many outcomes were scored. */
  n: number;
  outcomes: Outcome[];
}

/** A set of prompts that a run has seen. Candidate 0 is the seed. */
export interface Candidate {
  id: number;
  prompts: Prompts;
  parents: number[];
}

/** A candidate's scores, within a step. */
export interface Evaluation extends Scores {
  candidate: number;
  /** A `batch` supplies evidence and a `trial` tests a child, as a rule on training examples. */
  purpose: "batch" | "trial" | "calibration";
  /** Set if a batch or a trial was on calibration examples. */
  split?: "calibration";
  /**
   * A partial calibration lacks some scores. A dropped candidate is never a parent or the best. Under racing, either
   * may hold outcomes for only some of the examples.
   */
  status?: "complete" | "partial" | "dropped";
}

/** Words of a prompt that come from an example. */
export interface Copy {
  example: string;
  text: string;
}

/** One exchange with the reflector. */
export interface Reflection {
  /** A `start` writes a first prompt from data, and a `target` is what a node should have said. */
  purpose: "rewrite" | "judge" | "review" | "example" | "start" | "target";
  node: string;
  /** The training examples that it was shown. */
  evidence: string[];
  /** What was sent and said, in order. */
  messages: Message[];
  /** What the reflector found wrong, where it was asked to say so. */
  diagnosis?: string;
  /** The edits that it asked for and that were not made, each with the reason. */
  refused?: string[];
  /** The candidate that it wrote or chose. */
  candidate?: number;
  /** Why it gave none. */
  failure?: string;
  /** What was left out of the evidence, to fit the reflector's context. */
  cut?: string;
  copies?: Copy[];
}

/** A child against its parent, on the examples that both were scored on. */
export interface Trial {
  candidate: number;
  examples: string[];
  parent: number | null;
  child: number | null;
  passed: boolean;
}

/** What an optimizer makes of one iteration. */
export interface Proposal {
  /** The candidates that the step set out from. */
  parents: number[];
  /** The candidates that are new in this step. */
  candidates: Candidate[];
  evaluations: Evaluation[];
  reflections: Reflection[];
  trials: Trial[];
  /** The candidates that were let through to calibration. */
  accepted: number[];
  /** The best candidate after the step. */
  chosen: number;
  /** For each example of the batch, the outputs that its nodes should have given, where those were inferred. */
  targets?: Record<string, Record<string, string>>;
  /** Anything that the records above do not explain, such as why the step did nothing. */
  note?: string;
  /** JSON that only the optimizer reads, and checks, in its next step. */
  memo?: unknown;
  /** Figures of the optimizer's own, to plot by iteration. */
  measures?: Record<string, number>;
  /** The optimizer has nothing more to do, whatever iterations are left. */
  done?: true;
}

/** One entry in the history of a run. Only a `search` step spends an iteration. */
export interface Step extends Proposal {
  kind: "seed" | "search" | "edit" | "retry";
  iteration: number;
  cost?: Cost;
}

/** A step in which nothing has happened yet. */
export function emptyProposal(chosen: number, parents: number[] = []): Proposal {
  return { parents, candidates: [], evaluations: [], reflections: [], trials: [], accepted: [], chosen };
}

/** Whether an outcome has a score. */
export function isScored(outcome: Outcome): outcome is Scored {
  return outcome.kind === "scored";
}

/** Outcomes with their aggregate. */
export function scoresOf(outcomes: Outcome[], metric: Metric): Scores {
  const scored = outcomes.filter(isScored);
  return { score: scored.length > 0 ? aggregate(metric, scored) : null, n: scored.length, outcomes };
}

/** Whether a candidate was dropped for losing a race, and not for want of scores. */
export function isOutraced({ status, n, outcomes }: Evaluation): boolean {
  return status === "dropped" && 2 * n >= outcomes.length;
}

/** The output that was scored, as text. */
export function outputText({ trace }: Scored): string {
  const { text, toolCalls = [] } = Object.values(trace).at(-1) ?? { text: "" }; // A recording has no trace.
  return [text, ...toolCalls.map(({ function: call }) => `${call.name}(${call.arguments})`)].filter(Boolean).join("\n");
}

/** The examples that are scored on both sides, as pairs in the order of the first. */
export function paired(first: readonly Outcome[], second: readonly Outcome[]): [Scored, Scored][] {
  const others = new Map(second.filter(isScored).map((outcome) => [outcome.example, outcome]));
  return first.filter(isScored).filter(({ example }) => others.has(example)).map((a) => [a, others.get(a.example)!]);
}
