import type { Example, Input, Model, Task } from "reflectory";
import type { JointMemo } from "../../lib/optimizers/joint/memo.ts";
import type { Role } from "./ledger.ts";
import type { Terms } from "./terms.ts";

/** Whether the result must be one text, or may also have example turns. */
export type League = "text" | "turns";

/** All that an entrant is given. */
export interface Contest {
  task: Task;
  train: readonly Example[];
  calibration: readonly Example[];
  terms: Terms;
  /** The same model in two roles, under one budget. Past it, a call throws `CapReached`. */
  models: Record<Role, Model>;
  /** Ends the search and gives the test inputs, without their targets. One call is then allowed for each. */
  endSearch(): Input[];
}

/** What an entrant hands in. */
export interface Entry {
  /** The prompt, without its demonstrations. */
  instruction: string;
  /** The ids of the training rows that are shown, in order. */
  demonstrations: string[];
  /** The reply to each test input. One that was cut off is empty. */
  replies: string[];
  settings: Record<string, unknown>;
  /** How often each kind of change was tried, and how often it beat the best prompt. */
  changes?: JointMemo["record"];
  /** A peer's packages. */
  versions?: Record<string, string>;
  /** A peer's own wording, which a reflector may have echoed into the instruction. */
  templates?: string[];
}

export interface Entrant {
  name: string;
  league: League;
  enter(contest: Contest): Promise<Entry>;
}
