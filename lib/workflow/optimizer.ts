import type { Example } from "../examples/example.ts";
import type { Metric } from "../metrics/metric.ts";
import type { ChatRequest, Reply } from "../models/model.ts";
import type { Random } from "../statistics/random.ts";
import type { History } from "./history.ts";
import type { Candidate, Evaluation, Proposal, Scores } from "./step.ts";

/** A way to ask the reflector. */
export interface Reflector {
  /** The labels name the draw: asking again under the same labels gives the same reply. */
  ask(request: ChatRequest, ...labels: (string | number)[]): Promise<Reply>;
  contextTokens?: number;
}

/** All that an optimizer may touch. The test set is not here. */
export interface Search {
  /** The iteration being made, from 1. */
  iteration: number;
  history: History;
  /** The memo of this optimizer's last step. */
  memo: unknown;
  description?: string;
  /** The placeholders that every prompt must keep. */
  placeholders: readonly string[];
  train: readonly Example[];
  calibration: readonly Example[];
  metric: Pick<Metric, "aggregate">;
  reflector: Reflector;
  /**
   * Scores a candidate on examples of `train`, or of `calibration`. Labels ask for fresh draws; without them, earlier
   * replies are reused, those of a calibration too.
   */
  evaluate(candidate: Candidate, examples: readonly Example[], ...labels: (string | number)[]): Promise<Scores>;
  calibrate(candidate: Candidate): Promise<Evaluation>;
  /** Like `Promise.all`, but after a failure it sends nothing more, and keeps the replies that are on their way. */
  all<T>(jobs: readonly Promise<T>[]): Promise<T[]>;
  /** The stream of the run's seed and these labels. */
  random(...labels: (string | number)[]): Random;
}

/** The work in one iteration. */
export interface Work {
  /** Examples answered. */
  evaluations: number;
  /** Requests to the reflector. */
  reflections: number;
}

/** A function from the history so far to the next step. */
export interface Optimizer {
  name: string;
  /** All that decides its steps, as JSON. A run refuses to reopen with other settings. */
  settings: unknown;
  /** How many iterations make a finished run. This may change on reopening. */
  iterations: number;
  step(search: Search): Promise<Proposal>;
  /** The work of a lean iteration and of a full one, and the examples shown in a reflection, for the estimate. */
  plan(sizes: { train: number; calibration: number }): { least: Work; most: Work; shown: number; maxWords?: number };
}
