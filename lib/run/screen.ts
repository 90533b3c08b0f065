import type { Example } from "../examples/example.ts";
import type { Scores, Step } from "../optimizers/step.ts";
import type { Finding, Findings } from "../papers/answer-free/findings.ts";
import type { Progress } from "../program/scorer.ts";
import type { Attribution, Pruning } from "../store/ablations.ts";
import type { StudyRecord } from "../study/record.ts";
import type { Estimate } from "./estimate.ts";
import type { RunRecord, Standing } from "./record.ts";
import type { Verdict } from "./verdict.ts";

/** News from work in progress. */
export type RunEvent =
  | { kind: "progress"; label: string } & Progress
  | { kind: "step"; step: Step }
  | { kind: "notice"; message: string };

/** Something that a cell can end in. */
export type Subject =
  | { kind: "run"; run: RunRecord }
  | { kind: "study"; study: StudyRecord }
  | { kind: "step"; step: Step; run: RunRecord }
  | { kind: "candidate"; candidate: Standing; run: RunRecord }
  | { kind: "findings"; findings: Findings }
  | { kind: "finding"; finding: Finding }
  | { kind: "ablation"; result: Attribution | Pruning }
  | { kind: "verdict"; verdict: Verdict }
  | { kind: "estimate"; estimate: Estimate }
  | { kind: "scores"; scores: Scores; examples: readonly Example[] };

/** A view of work in progress. */
export interface Watch {
  hear(event: RunEvent): void;
  /** Aborts when the user interrupts. */
  signal?: AbortSignal;
  close(): Promise<void>;
}

/** All that a run knows of a screen. */
export interface Screen {
  /** Lets a value display itself as the subject. It stays plain data. */
  present<T extends object>(value: T, subject: Subject): T;
  /** Starts a view of some work, with a live chart of the run if one is given. */
  watch(run?: RunRecord): Watch | undefined;
  /** Starts a view of a study at work, under its estimate. */
  follow(study: StudyRecord, estimate: Estimate): Watch;
}
