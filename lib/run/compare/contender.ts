import { sum } from "simple-statistics";
import type { Example } from "../../examples/example.ts";
import type { AnyModel } from "../../models/model.ts";
import { dollarsFor, type Usage } from "../../models/usage.ts";
import { checkWording } from "../../optimizers/wording.ts";
import type { Prompts } from "../../program/nodes.ts";
import { isScored, type Outcome } from "../../program/outcome.ts";
import { type ScoringOptions, type ScoringSetup, setUpScoring, type Side } from "../../program/scorer.ts";
import { withoutTurns } from "../../program/turns.ts";
import type { SideOutcomes } from "./finding.ts";

/** One side of a comparison. What it leaves out is the task's, and the common model. */
export interface ComparedSide {
  /** A prompt, or prompts by name, such as a run's `best.prompts` with its turns. */
  prompt?: string | Prompts;
  model?: AnyModel;
  /** What the result calls it. */
  name?: string;
}

/** A side that has been checked, and that keeps count of what it uses. */
export class Contender {
  readonly setup: ScoringSetup;
  readonly prompts: Prompts;
  readonly #used: { usage: Usage; model: string }[] = [];

  /** Its prompts begin from `base`, or else from the task's. */
  constructor(
    side: ComparedSide,
    options: ScoringOptions,
    examples: readonly Example[],
    { base, former }: { base?: Prompts; former?: boolean } = {},
  ) {
    const { prompt, model = options.model } = side;
    // A single prompt takes the seed's place, so it may have other variables than the seed has.
    const standsAlone = typeof prompt === "string" && !options.task?.nodes && !options.task?.app;
    const task = standsAlone ? { ...options.task, prompt } : options.task;
    this.setup = setUpScoring({ ...options, task, model }, examples, former);
    const { program } = this.setup;
    const given = typeof prompt === "object" ? prompt : undefined;
    const changes = standsAlone
      ? program.seed
      : prompt !== undefined && checkWording(given ? withoutTurns(given) : prompt, program);
    this.prompts = { ...program.seed, ...base, ...given, ...changes };
  }

  /** Both sides have one draw, so that a request which they share has one reply. */
  get side(): Side {
    return { prompts: this.prompts, draw: ["evaluate"], heard: (usage, model) => this.#used.push({ usage, model }) };
  }

  /** Its outcomes, with what they took. */
  answered(name: string, outcomes: readonly Outcome[]): SideOutcomes {
    const { model } = this.setup;
    const scored = outcomes.filter(isScored).length;
    const perThousand = (of: (usage: Usage, name: string) => number | undefined) => {
      const total = sum(this.#used.map(({ usage, model }) => of(usage, model) ?? NaN));
      return this.#used.length > 0 && Number.isFinite(total / scored) ? 1000 * total / scored : null;
    };
    return {
      name,
      outcomes,
      models: [...new Set(this.#used.map(({ model }) => model))].sort(),
      dollarsPerThousand: perThousand((usage, name) =>
        usage.dollars ?? dollarsFor(usage, name === model.name ? model.price : undefined)
      ),
      tokensPerThousand: perThousand(({ input, output }) => input! + output!),
    };
  }

  /** Refuses to pass off a program's own model as another that it was given and has not used. */
  checkModelUsed(): void {
    const { program: { app }, model } = this.setup;
    if (!app || this.#used.length === 0 || this.#used.some((call) => call.model === model.name)) return;
    throw new Error(
      `The program called ${
        this.#used[0].model
      }, and never ${model.name}. To be moved to another model, it must use the \`model\` that it is given.`,
    );
  }
}
