import { z } from "zod";

const whole = z.int().nonnegative();
const figure = z.number().nullable();

const finding = z.enum(["gain", "loss", "no evidence", "unchanged", "no verdict"]);

/** Checks a verdict. */
export const verdictSchema = z.object({
  finding,
  /** The finding, in plain words. */
  sentence: z.string(),
  /** All else that could change a reader's mind. A run adds its own notices to those that are stored here. */
  notices: z.array(z.string()).optional(),
  candidate: whole,
  /** Which comparison on this test set it is, from 1. Testing the seed alone compares nothing, and is 0. */
  look: whole,
  /** The runs of a study that share that look, if they are several. */
  runs: whole.optional(),
  passes: whole,
  /** Examples that both prompts have scores for. */
  n: whole,
  unscored: whole,
  /** How many of those only the seed has no score for, and how many only the best. */
  unscoredBy: z.object({ seed: whole, best: whole }).optional(),
  /** The independent examples or groups that the interval rests on. */
  units: whole.optional(),
  /** Examples that nearly repeat one that the search saw. */
  leaked: whole.optional(),
  seed: figure,
  best: figure,
  gain: figure,
  low: figure,
  high: figure,
  /** The interval's confidence: 0.95 at the first look, and more at each further one. */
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
  /** If the targets are labels: each one's test examples, and its recall under each prompt. The commonest is first. */
  labels: z.array(z.object({ label: z.string(), n: whole, seed: z.number(), best: z.number() })).optional(),
  /** The score of always answering with that commonest label. */
  majority: z.number().optional(),
  /** With no evidence: the gain that this test would find four times in five. */
  detectable: z.number().optional(),
  /** With no evidence: about how many test examples would settle it. */
  examplesNeeded: whole.optional(),
  /** In a run that extends another: the same finding against the prompt that is in use, and that prompt's `score`. */
  inUse: z.object({ finding, sentence: z.string(), score: figure, gain: figure, low: figure, high: figure }).optional(),
});

/** Whether a gain is real, from examples that the search never saw. Scores run from 0 to 1; null is "not defined". */
export type Verdict = z.infer<typeof verdictSchema>;
