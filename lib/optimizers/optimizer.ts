import type { Example } from "../examples/example.ts";
import type { Metric } from "../metrics/metric.ts";
import type { ProgramNode } from "../program/nodes.ts";
import type { Scored, Scores } from "../program/outcome.ts";
import type { Reflector } from "../reflection/reflector.ts";
import type { Random } from "../statistics/random.ts";
import type { History } from "./history.ts";
import type { Candidate, Evaluation, Proposal } from "./step.ts";

/** All that an optimizer may touch. The test set is not here. */
export interface Search {
  /** The iteration being made, from 1. */
  iteration: number;
  history: History;
  /** The memo of this optimizer's last step. */
  memo: unknown;
  description?: string;
  /** The placeholders that the prompt must keep. In a workflow, each of `nodes` has its own. */
  placeholders: readonly string[];
  /** Each node comes after those it needs, and the last gives the output. A single prompt is one node. */
  nodes: Readonly<Record<string, ProgramNode>>;
  /** What a node was given on an example. Without the outcome, it is only the part that came from the example. */
  inputOf(node: string, example: Example, outcome?: Scored): string;
  train: readonly Example[];
  calibration: readonly Example[];
  metric: Metric;
  reflector: Reflector;
  /**
   * Scores a candidate on examples of `train`, or of `calibration`. Labels ask for fresh draws; without them, earlier
   * replies are reused, those of a calibration too.
   */
  evaluate(
    candidate: Partial<Candidate> & Pick<Candidate, "prompts">,
    examples: readonly Example[],
    ...labels: (string | number)[]
  ): Promise<Scores>;
  /** Scores a candidate on `calibration`. If it competes with only some others, `among` names them, for racing. */
  calibrate(candidate: Candidate, among?: readonly number[]): Promise<Evaluation>;
  /** Like `Promise.all`, but after a failure it sends nothing more, and keeps the replies that are on their way. */
  all<T>(jobs: readonly Promise<T>[]): Promise<T[]>;
  /** Tells the user something at once. */
  notify(message: string): void;
  /** The stream of the run's seed and these labels. */
  random(...labels: (string | number)[]): Random;
}

/** The work in one iteration. */
export interface PlannedWork {
  /** Examples answered. */
  evaluations: number;
  /** Requests to the reflector. */
  reflections: number;
}

/** What an optimizer expects to do. */
export interface Plan {
  /** A lean iteration, and a full one. */
  least: PlannedWork;
  most: PlannedWork;
  /** More work, in the first iteration only. */
  first?: PlannedWork;
  /** The examples shown in a reflection. */
  shown: number;
  maxWords?: number;
  /** The most tokens that demonstrations may add to a call. */
  shotTokens?: number;
  /** It is done once the seed's step and the search's steps hold this many outcomes. */
  budget?: number;
  /** The optimizer gave no plan, and this one stands in for it. */
  guessed?: boolean;
}

/** A function from the history so far to the next step. */
export interface Optimizer {
  name: string;
  /** All that decides its steps, as JSON. A run refuses to reopen with other settings. */
  settings: unknown;
  /** How many iterations make a finished run. This may change on reopening. */
  iterations: number;
  /** Its outcomes are to hold the labels' probabilities, where the model can tell them. */
  usesChances?: boolean;
  step(search: Search): Promise<Proposal>;
  /** The work ahead, for the estimate. `nodes` counts the tunable ones, and `parts` describes them all. */
  plan(sizes: { train: number; calibration: number; nodes: number; parts: Search["nodes"] }): Plan;
}
