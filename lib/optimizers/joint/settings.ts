import { z } from "zod";
import { count, type ReflectorSettings, reflectorShape } from "../parts/settings.ts";

/** The numbers of `jointSearch()`. */
export interface JointSettings extends ReflectorSettings {
  iterations: number;
  /** The demonstrations of the first candidates, or as many more as it takes to show every label. */
  shots: number;
  /** The most tokens that demonstrations may add to a call. */
  shotTokens: number;
  /** The points of score, out of 100, that a prompt must gain to be worth 1,000 more tokens a call. */
  lengthCost: number;
  /** Training examples that the best prompt answers in each iteration. */
  batch: number;
  /** Rewrites in each iteration. */
  children: number;
  /** The failures that the reflector is shown for one rewrite. */
  groupSize: number;
}

/** Checks those numbers. */
export const jointShape = {
  iterations: z.int().nonnegative(),
  shots: count,
  shotTokens: count,
  lengthCost: z.number().nonnegative(),
  batch: count,
  children: count,
  groupSize: count,
  ...reflectorShape,
};

const standard: JointSettings = {
  iterations: 10,
  shots: 24,
  shotTokens: 3000,
  lengthCost: 1,
  batch: 16,
  children: 4,
  groupSize: 4,
  temperature: 1,
  maxTokens: 2048,
};

/** The presets. */
export const JOINT_PRESETS = {
  standard,
  quick: { iterations: 5, batch: 12, children: 1, temperature: 0.3, maxTokens: 400 },
};
