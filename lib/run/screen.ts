import type { Example } from "../examples/example.ts";
import type { Step } from "../optimizers/step.ts";
import type { Scores } from "../program/outcome.ts";
import type { Ablation, SentenceTable } from "../store/sentence-results.ts";
import type { Verdict } from "../store/verdict.ts";
import type { RunCandidate } from "./candidates.ts";
import type { Estimate } from "./estimate.ts";
import type { Watch } from "./events.ts";
import type { Diagnosis } from "./diagnose.ts";
import type { Agreement } from "./agreement.ts";
import type { SideBySide } from "./compare/finding.ts";

/** Something that a cell can end in. */
export type Shown<Run> =
  | { kind: "run"; run: Run }
  | { kind: "step"; step: Step; run: Run }
  | { kind: "candidate"; candidate: RunCandidate; run: Run }
  | { kind: "verdict"; verdict: Verdict }
  | { kind: "diagnosis"; diagnosis: Diagnosis }
  | { kind: "comparison"; comparison: SideBySide }
  | { kind: "agreement"; agreement: Agreement }
  | { kind: "estimate"; estimate: Estimate }
  | { kind: "scores"; scores: Scores; examples: readonly Example[] };

/** All that a run knows of a screen. The charts and tables behind it are loaded only when a run is opened. */
export interface Screen<Run> {
  /** Code may run on after a failure before it, as Deno's kernel does with the cells that Run All has queued. */
  runsOnAfterFailure: boolean;
  /** Code is often run again, as a cell is, so work with no cache of its own keeps its replies for the next time. */
  keepsReplies: boolean;
  /** Lets a value display itself. It stays plain data. */
  present<T extends object>(value: T, as: Shown<Run>): T;
  /** A result as a table, which displays itself as colour on the prompt. */
  tabulate<T extends Ablation>(result: T): SentenceTable<T>;
  /** Starts a view of some work, with a live chart of the run if one is given. */
  watch(run?: Run): Watch;
}
