import { type Example, inputText, targetText } from "../examples/example.ts";
import { isSuccess } from "../metrics/metric.ts";
import { isScored, type Outcome, outputText, type Scored } from "../program/outcome.ts";
import { type Random, sample } from "../statistics/random.ts";

/** How the parent did on one training example. */
export interface Observation {
  example: Example;
  output: string;
  score: number;
  feedback: string;
  /** What a user's program did on the way: its calls, their tools' results, and its logs. */
  story?: string;
}

/** Draws one group of evidence from the parent's batch. An empty group asks for no child. */
export type Evidence = (batch: readonly Observation[], size: number, random: Random) => Observation[];

/** The scored outcomes, joined to their examples. Where the metric gave no feedback, the target stands in for it. */
export function observations(outcomes: readonly Outcome[], examples: readonly Example[]): Observation[] {
  const byId = new Map(examples.map((example) => [example.id, example]));
  return outcomes.filter(isScored).map((outcome: Scored) => {
    const example = byId.get(outcome.example)!;
    const target = example.target === undefined ? "" : ` The target is ${targetText(example.target)}.`;
    const feedback = outcome.feedback ?? `It scored ${Number(outcome.score.toFixed(2))} out of 1.${target}`;
    return { example, output: outputText(outcome), score: outcome.score, feedback };
  });
}

/** Failures only, repeated in turn when there are too few. */
export const failures: Evidence = (batch, size, random) => {
  const drawn = sample(batch.filter((seen) => !isSuccess(seen)), size, random);
  return drawn.length === 0 ? [] : Array.from({ length: size }, (_, i) => drawn[i % drawn.length]);
};

/** Successes and failures as they come. */
export const natural: Evidence = sample;

/** Half failures and half successes, with a coin for the odd one. Either kind makes up for a lack of the other. */
export const balanced: Evidence = (batch, size, random) => {
  const wanted = Math.floor(size / 2) + (random() < 0.5 ? size % 2 : 0);
  const right = batch.filter(isSuccess);
  const wrong = batch.filter((seen) => !isSuccess(seen));
  const failed = sample(wrong, Math.max(wanted, size - right.length), random);
  return sample([...failed, ...sample(right, size - failed.length, random)], size, random);
};

/** An observation as the reflector reads it. */
export interface Case {
  id: string;
  correct: boolean;
  input: string;
  output: string;
  feedback: string;
  story?: string;
}

const SHORTEST = 400;

/**
 * The evidence, cut until it fits: first the middles of long texts go, down to 400 characters each; then whole
 * cases, successes before failures and the last first. One case always stays.
 */
export function fit(
  evidence: readonly Observation[],
  fits: (cases: Case[]) => boolean,
): { cases: Case[]; cut?: string } {
  const whole = evidence.map((seen): Case => {
    const { example, output, feedback, story } = seen;
    return {
      id: example.id,
      correct: isSuccess(seen),
      input: inputText(example.input),
      output,
      feedback,
      ...story && { story },
    };
  });
  const longest = Math.max(
    0,
    ...whole.flatMap((c) => [c.input.length, c.output.length, c.feedback.length, c.story?.length ?? 0]),
  );
  let limit = longest;
  let cases = whole;
  while (!fits(cases) && limit > SHORTEST) {
    const most = limit = Math.max(SHORTEST, Math.floor(limit * 0.8));
    cases = whole.map((c) => ({
      ...c,
      input: elide(c.input, most),
      output: elide(c.output, most),
      feedback: elide(c.feedback, most),
      ...c.story && { story: elide(c.story, most) },
    }));
  }
  const dropped: string[] = [];
  while (!fits(cases) && cases.length > 1) {
    const at = cases.findLastIndex((c) => c.correct);
    dropped.push(cases.at(at)!.id);
    cases = cases.toSpliced(at, 1);
  }
  const cuts = [
    ...limit < longest ? [`Texts were shortened to ${limit} characters.`] : [],
    ...dropped.length > 0 ? [`Left out: example ${dropped.join(", ")}.`] : [],
  ];
  return { cases, cut: cuts.join(" ") || undefined };
}

function elide(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit / 2)} […] ${text.slice(-limit / 2)}`.toWellFormed();
}
