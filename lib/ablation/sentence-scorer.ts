import type { Example } from "../examples/example.ts";
import type { Candidate } from "../optimizers/step.ts";
import type { Cost } from "../program/cost.ts";
import type { Prompts } from "../program/nodes.ts";
import { isScored, type Scores } from "../program/outcome.ts";
import { mustStay } from "../program/kept.ts";
import type { Pass } from "../program/scorer.ts";
import { changeOfModel, comparableWith } from "../program/served.ts";
import { callsPerExample } from "../program/task.ts";
import { type Difference, difference } from "../run/difference.ts";
import type { PromptChoice } from "../run/record.ts";
import type { Stepper } from "../run/stepper.ts";
import { seeded } from "../statistics/random.ts";
import type { SentenceEffect } from "../store/sentence-results.ts";
import { sentencesOf, without } from "../text/sentences.ts";

/** What an ablation is of, and what it may spend. */
export interface AblationOptions extends PromptChoice {
  /** The most calls to make, cached or not: 3,000 by default. The run's own caps hold too. */
  calls?: number;
}

/** A sentence that might be left out. */
export interface NodeSentence extends Pick<SentenceEffect, "node" | "sentence" | "text"> {
  /** It holds a placeholder, or a part of a span, that the prompt must keep. */
  required: boolean;
}

/** Checks a budget in calls. */
export function checkCalls(calls: number = 3000): number {
  if (Number.isSafeInteger(calls) && calls > 0) return calls;
  throw new RangeError(`'calls' must be a whole number, 1 or more: received ${calls}`);
}

/** Scores a candidate with some of its sentences left out. It sees only the calibration examples. */
export class SentenceScorer {
  readonly sentences: readonly NodeSentence[];
  readonly examples: readonly Example[];
  /** The calls made so far, cached or not. */
  calls = 0;

  constructor(readonly stepper: Stepper, readonly candidate: Candidate, nodes: readonly string[]) {
    const { setup } = stepper;
    this.examples = setup.data.calibration;
    this.sentences = nodes.flatMap((node) => {
      const isRequired = mustStay(candidate.prompts[node], setup.program.nodes[node]);
      return sentencesOf(candidate.prompts[node])
        .map((place, i) => ({ node, sentence: i + 1, text: place.text, required: isRequired(place) }));
    });
  }

  /** The calls that scoring this many examples takes. */
  price(examples: number): number {
    return Math.ceil(examples * callsPerExample(this.stepper.setup.program, this.stepper.seedScores));
  }

  /** The candidate's prompts, less these sentences. */
  without(gone: readonly NodeSentence[]): Prompts {
    return Object.fromEntries(
      Object.entries(this.candidate.prompts).map(([node, prompt]) => [
        node,
        without(prompt, gone.filter((place) => place.node === node).map(({ sentence }) => sentence - 1)),
      ]),
    );
  }

  /**
   * The scores without some sentences. The draw is not the calibration's, even for the whole prompt: the best candidate
   * was chosen partly for its luck in that draw, against which every sentence would look helpful.
   */
  async score(
    label: string,
    gone: readonly NodeSentence[],
    { examples = this.examples, draw = ["ablation"], known }: Partial<Pass> & { examples?: readonly Example[] } = {},
  ): Promise<Scores & { cost: Cost }> {
    const cost: Cost = {};
    const scores = await this.stepper.scorer.score(this.without(gone), examples, { label, draw, known, cost });
    this.calls += this.price(examples.length - (known?.filter(isScored).length ?? 0));
    return { ...scores, cost };
  }

  /** The change from one set of scores to another, where one model gave both. A `plain` interval is of noise alone. */
  compare(before: Scores, after: Scores, examples: readonly Example[] = this.examples, plain?: boolean): Difference {
    const { setup: { program: { metric }, seed }, session } = this.stepper;
    const change = changeOfModel([...before.outcomes, ...after.outcomes]);
    if (change) session.notify(change);
    const outcomes = [before.outcomes, comparableWith(before.outcomes, after.outcomes)];
    return difference(examples, outcomes, metric, seeded(seed, "bootstrap"), { plain });
  }
}
