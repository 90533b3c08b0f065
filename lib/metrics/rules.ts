// The rules of version 0.1.0, which a run that was begun under them keeps. They are chosen by scope, and not by an
// argument, so that they also reach a built-in metric that a user's own function calls.
import { AsyncLocalStorage } from "node:async_hooks";
import { withoutMarkedReasoning } from "../models/reasoning.ts";
import type { Metric } from "./metric.ts";

const scope = new AsyncLocalStorage<true>();

/** Whether the reply in hand is scored by those rules. */
export function isFormer(): boolean {
  return scope.getStore() ?? false;
}

/** A metric that always scores by those rules. */
export function underFormerRules(metric: Metric): Metric {
  return { ...metric, score: (...given) => scope.run(true, () => metric.score(...given)) };
}

/** The part of a reply that is scored. */
export function replyOf(output: string): string {
  return isFormer() ? output : withoutMarkedReasoning(output);
}
