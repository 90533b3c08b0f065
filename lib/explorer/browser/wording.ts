import { counted, percent } from "../../text/numbers.ts";
import { type PackedCandidate, type PackedRun, pairsOf, type ParentComparison, type ScorePair } from "./data.ts";

export function nameOf(id: number): string {
  return id === 0 ? "The seed prompt" : `Candidate ${id}`;
}

/** How many calibration examples a candidate has a score for. */
export function scoredOf({ evaluations }: PackedRun, { calibration = -1 }: PackedCandidate): number {
  return evaluations[calibration]?.scores.filter((score) => score !== null).length ?? 0;
}

/** The run in a sentence or two. */
export function summary(run: PackedRun): string {
  const { candidates, best } = run;
  const [seed] = candidates;
  const { score } = candidates[best];
  const count = counted(candidates.length, "candidate");
  if (seed.score === null) return "The run has no steps yet.";
  const start = `${count}. The seed scores ${percent(seed.score)} on ${
    counted(scoredOf(run, seed), "calibration example")
  }`;
  if (best === 0) return `${start}, and is the run's choice.`;
  const end = score === null
    ? "has not been calibrated"
    : `scores ${percent(score)} on ${scoredOf(run, candidates[best])}`;
  return `${start}; the run's choice, candidate ${best}, ${end}.`;
}

export function caveat({ redacted }: PackedRun): string {
  return redacted
    ? "This is a redacted recording: it has prompts and scores, but no inputs, replies or reflections."
    : "";
}

/** How a candidate fared. */
export function standingText(
  run: PackedRun,
  { state, score, calibration, trial, accepted, batch, batchSize = 0, id }: PackedCandidate,
): string {
  if (calibration !== undefined) {
    const { scores } = run.evaluations[calibration];
    const n = scores.filter((score) => score !== null).length;
    const unscored = scores.length > n ? ` (${scores.length - n} more unscored)` : "";
    if (state !== "dropped") return `It scores ${percent(score)} on ${counted(n, "calibration example")}${unscored}.`;
    const all = counted(run.columns, "calibration example");
    return `It was dropped with ${n} of ${all} scored${unscored}, so it has no score.`;
  }
  if (trial) {
    const outdone = trial.passed && !accepted ? ", but another child was preferred" : "";
    const scores = `${percent(trial.child)} against its parent's ${percent(trial.parent)}`;
    return `It was not calibrated. In its trial on ${
      counted(trial.examples.length, "example")
    } it scored ${scores}${outdone}.`;
  }
  if (id === 0) return "It has not been scored yet.";
  return `It was not calibrated.${
    batch === null ? "" : ` It scored ${percent(batch)} on its own batch of ${batchSize}.`
  }`;
}

/** The examples on which a child did better and worse than a parent, the largest change first. */
export function changesOf(
  { evaluations }: PackedRun,
  { before, after }: ParentComparison,
): { name: string; pairs: ScorePair[] }[] {
  const pairs = pairsOf(evaluations[before], evaluations[after]).sort((a, b) => Math.abs(b.gain) - Math.abs(a.gain));
  const whole = [before, after].every((evaluation) =>
    evaluations[evaluation].scores.every((score) => !score || score === 1)
  );
  return [
    { name: whole ? "Fixed" : "Better on", pairs: pairs.filter(({ gain }) => gain > 0) },
    { name: whole ? "Broke" : "Worse on", pairs: pairs.filter(({ gain }) => gain < 0) },
  ];
}

/** What a child fixed and broke, in a sentence. */
export function tallyText(run: PackedRun, parent: number, comparison: ParentComparison | null): string {
  const name = nameOf(parent).toLowerCase();
  if (!comparison) return `It was never scored on the same examples as ${name}.`;
  const n = pairsOf(run.evaluations[comparison.before], run.evaluations[comparison.after]).length;
  const examples = comparison.on === "trial"
    ? `${counted(n, "example")} in its trial`
    : counted(n, "calibration example");
  const counts = changesOf(run, comparison).map(({ name, pairs }) => `${name.toLowerCase()} ${pairs.length}`);
  return `Against ${name}: ${counts.join(" and ")} of ${examples}.`;
}
