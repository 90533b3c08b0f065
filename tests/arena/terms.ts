// What every entrant is held to. Cells that were run under different terms cannot be compared.
import type { BenchmarkName } from "reflectory";

export interface Terms {
  /** Decides the rows, and every entrant's random choices. */
  seed: number;
  sizes: readonly [train: number, calibration: number, test: number];
  /** The most calls that a search may make, the reflector's included. */
  calls: number;
  /** The training rows that the baselines show, and the most that MIPROv2 may. */
  shown: number;
  /** The limit on an answer. */
  answerTokens: number;
}

export const TERMS: Terms = { seed: 1, sizes: [100, 30, 100], calls: 400, shown: 24, answerTokens: 256 };

/** The tasks that an optimizer may be tuned on. */
export const TUNING: readonly BenchmarkName[] = ["trec", "clinc150", "restaurants-8k"];

/** The tasks that are run once, when its design is frozen. */
export const HELD_OUT: readonly BenchmarkName[] = ["subj", "sst-5", "goemotions"];
