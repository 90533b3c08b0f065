import type { Progress } from "../models/session.ts";
import type { Step } from "../optimizers/step.ts";

/** News from work in progress. */
export type RunEvent =
  | { kind: "progress" } & Progress
  | { kind: "step"; step: Step }
  /** One that is `passing`, such as a wait, is not kept with the result. */
  | { kind: "notice"; message: string; passing?: boolean };

/** A view of work in progress. */
export interface Watch {
  hear(event: RunEvent): void;
  /** Aborts when the user interrupts. */
  signal?: AbortSignal;
  close(): Promise<void>;
}
