import type { Example } from "../examples/example.ts";
import { type Bound, CapReached, Meter, type Reservation } from "../models/meter.ts";
import type { Session } from "../models/session.ts";
import { type Candidate, isScored, type Scores } from "../optimizers/step.ts";
import type { Cost } from "../program/cost.ts";
import type { Prompts } from "../program/forward.ts";
import { placeholders } from "../program/placeholders.ts";
import { type Pass, score } from "../program/scorer.ts";
import { type Difference, difference } from "../run/difference.ts";
import type { PromptChoice } from "../run/record.ts";
import type { RunEvent } from "../run/screen.ts";
import type { Setup } from "../run/setup.ts";
import { seeded } from "../statistics/random.ts";
import type { Located } from "../store/ablations.ts";
import { sentencesOf, without } from "../text/sentences.ts";

/** What an ablation is of, and what it may spend. */
export interface AblationOptions extends PromptChoice {
  /** The most calls to make, cached or not: 3,000 by default. The run's own caps hold too. */
  calls?: number;
}

/** A sentence that might be left out. */
export interface Place extends Located {
  /** It holds a placeholder that the prompt must keep. */
  required: boolean;
}

/** The model calls that scoring one example takes. */
export function callsPerExample({ parts, metric }: Setup["program"]): number {
  return Object.values(parts).filter(({ kind }) => kind !== "function").length + (metric.calls ?? 0);
}

/** Checks a budget in calls. */
export function checkCalls(calls: number = 3000): number {
  if (Number.isSafeInteger(calls) && calls > 0) return calls;
  throw new RangeError(`'calls' must be a whole number, 1 or more: received ${calls}`);
}

/** A run's meter, with a further cap on the requests of one stretch of work. Retries count, so a plan is not enough. */
export class Allowance extends Meter {
  #sent = 0;

  constructor(private readonly calls: number, ...meter: ConstructorParameters<typeof Meter>) {
    super(...meter);
  }

  override async reserve(bound: Bound): Promise<Reservation> {
    if (++this.#sent > this.calls) throw new CapReached("calls", this.calls);
    const { settle, cancel } = await super.reserve(bound);
    return {
      settle,
      cancel: () => {
        this.#sent--;
        cancel();
      },
    };
  }
}

/** Scores a candidate with some of its sentences left out. It sees only the calibration examples. */
export class Ablator {
  readonly places: readonly Place[];
  readonly examples: readonly Example[];
  /** The calls made so far, cached or not. */
  calls = 0;

  constructor(
    readonly setup: Setup,
    private readonly session: Session,
    readonly emit: (event: RunEvent) => void,
    readonly candidate: Candidate,
    nodes: readonly string[],
  ) {
    this.examples = setup.data.calibration;
    this.places = nodes.flatMap((node) =>
      sentencesOf(candidate.prompts[node]).map(({ text }, i) => {
        const required = placeholders(text).some((name) => setup.program.parts[node].placeholders.includes(name));
        return { node, sentence: i + 1, text, required };
      })
    );
  }

  /** The calls that scoring this many examples takes. */
  price(examples: number): number {
    return examples * callsPerExample(this.setup.program);
  }

  /** The candidate's prompts, less these sentences. */
  without(gone: readonly Place[]): Prompts {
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
    gone: readonly Place[],
    { examples = this.examples, draw = "ablation", known }: Partial<Pass> & { examples?: readonly Example[] } = {},
  ): Promise<Scores & { cost: Cost }> {
    const { program, model, reflector, seed } = this.setup, cost: Cost = {};
    const scores = await score({ ...program, model, reflector, session: this.session }, this.without(gone), examples, {
      ...{ draw: `${seed}/${draw}`, known, cost },
      progress: (progress) => this.emit({ kind: "progress", label, ...progress }),
    });
    this.calls += this.price(examples.length - (known?.filter(isScored).length ?? 0));
    return { ...scores, cost };
  }

  /** The change from one set of scores to another. */
  compare(before: Scores, after: Scores, examples: readonly Example[] = this.examples): Difference {
    const { program: { metric }, seed } = this.setup;
    return difference(examples, [before.outcomes, after.outcomes], metric, seeded(seed, "bootstrap"));
  }
}
