import { z } from "zod";

const whole = z.int().nonnegative();
const figure = z.number().nullable();

/** Checks a verdict. */
export const verdictSchema = z.object({
  finding: z.enum(["gain", "loss", "no evidence", "unchanged", "no verdict"]),
  /** The finding, in plain words. */
  sentence: z.string(),
  candidate: whole,
  /** Which comparison on this test set it is, from 1. Testing the seed alone compares nothing, and is 0. */
  look: whole,
  passes: whole,
  /** Examples that both prompts have scores for. */
  n: whole,
  unscored: whole,
  seed: figure,
  best: figure,
  gain: figure,
  low: figure,
  high: figure,
  /** The interval's confidence: 0.95 at the first look, and 1 − 0.05 / k at look k. */
  level: z.number(),
  method: z.enum(["Tango", "bootstrap"]).nullable(),
  /** The p-value that goes with the interval, not adjusted for the look. */
  p: z.number().optional(),
  /** The gain on the examples that chose the prompt. */
  calibrationGain: figure,
  /** How much of that did not carry over to the test. */
  calibrationGap: figure,
  /** Of the examples that the seed got right in the first pass, the share that the best gets wrong. */
  adverse: figure,
  /** Of those that the seed got wrong, the share that the best gets right. */
  beneficial: figure,
});

/** Whether a gain is real, from examples that the search never saw. Scores run from 0 to 1; null is "not defined". */
export type Verdict = z.infer<typeof verdictSchema>;
