import type { History } from "../optimizers/history.ts";
import { type Candidate, type Evaluation, splitOf, type Step } from "../optimizers/step.ts";
import type { Reflection } from "../reflection/reflector.ts";
import { isScored } from "../program/outcome.ts";

/** The exchanges of a step that led to one of its candidates. */
export function reflectionsOf(step: Step, { id }: Candidate): Reflection[] {
  const own = step.reflections.filter(({ candidate }) => candidate === id);
  // Targets, reviews and synthetic examples name no candidate. A first prompt is written before any of them.
  if (own.some(({ purpose }) => purpose === "start")) return own;
  return step.reflections.filter(({ candidate, purpose }) =>
    candidate === id || candidate === undefined && purpose !== "rewrite" && purpose !== "start"
  );
}

/** The parent's replies that a reflection was shown, if it was shown any: its batch, or else its calibration. */
export function sourceOf(history: History, step: Step, parent: number, shown: Reflection): Evaluation | undefined {
  const { purpose, evidence } = shown;
  if (purpose === "start" || purpose === "example" || purpose === "review") return undefined;
  return [...batchesOf(step, parent), history.calibrations.get(parent)].find((source) => {
    const answered = new Set(source?.outcomes.map(({ example }) => example));
    return evidence.every((id) => answered.has(id));
  });
}

/** What nodes gave for an example, and their targets: the one node of a rewrite, or all for a step backward. */
export function inferredFor(
  { targets = {} }: Step,
  batch: Evaluation,
  reflection: Reflection,
  example: string,
): { node: string; output: string; target: string }[] {
  const outcome = batch.outcomes.filter(isScored).find((outcome) => outcome.example === example);
  return Object.entries(targets[example] ?? {})
    .filter(([node]) => reflection.purpose !== "rewrite" || node === reflection.node)
    .map(([node, target]) => ({ node, output: outcome?.trace[node]?.text ?? "", target }));
}

/** A parent and its child on the same examples: their calibrations, or failing that the child's trial. */
export function comparableEvaluations(
  { calibrations }: History,
  step: Step,
  parent: number,
  child: number,
): [before: Evaluation, after: Evaluation] | undefined {
  const before = calibrations.get(parent);
  const after = calibrations.get(child);
  if (before && after) return [before, after];
  const trial = step.evaluations.find(({ candidate, purpose }) => candidate === child && purpose === "trial");
  if (!trial) return undefined;
  const tried = new Set(trial.outcomes.map(({ example }) => example));
  const rival = [...batchesOf(step, parent), before].find((other) =>
    other && splitOf(other) === splitOf(trial) && other.outcomes.some(({ example }) => tried.has(example))
  );
  return rival && [rival, trial];
}

function batchesOf({ evaluations }: Step, parent: number): Evaluation[] {
  return evaluations.filter(({ candidate, purpose }) => candidate === parent && purpose === "batch");
}
