import { compare } from "../optimizers/history.ts";
import type { Prompts } from "../program/nodes.ts";
import type { Scorer } from "../program/scorer.ts";
import { seeded } from "../statistics/random.ts";
import type { Journal } from "../store/journal.ts";
import type { TestRecord } from "../store/schema.ts";
import { digest } from "../text/digest.ts";
import type { Setup, TestOptions } from "./setup.ts";
import { verdict } from "./verdict.ts";

/** Makes the looks at the test set. No other part of a run scores those examples. */
export class Tester {
  constructor(private readonly setup: Setup, private readonly journal: Journal, private readonly scorer: Scorer) {}

  /** The test of a candidate, which is made only once. */
  async test(options: Required<TestOptions>, id: number = this.journal.history.chosen): Promise<TestRecord> {
    const same = ({ verdict, rescored }: TestRecord) =>
      verdict.passes === options.passes && Boolean(rescored) === options.rescore;
    return this.journal.testsOf(this.#prompts(id)).findLast(same) ?? await this.#look(options, id);
  }

  /** Asks again for the unscored examples of the best prompt's test. That is no further look. */
  async retry(): Promise<void> {
    const { chosen } = this.journal.history;
    const stored = this.journal.testsOf(this.#prompts(chosen)).at(-1);
    if (!stored?.verdict.unscored) return;
    await this.#look({ passes: stored.verdict.passes, rescore: stored.rescored ?? false }, chosen, stored);
  }

  #prompts(id: number): Prompts {
    return this.journal.history.candidates[id]?.prompts ?? this.setup.program.seed;
  }

  async #look({ passes, rescore }: Required<TestOptions>, chosen: number, known?: TestRecord): Promise<TestRecord> {
    const { data, program, seed } = this.setup;
    const { header, history: { calibrations }, tests } = this.journal;
    const cost = structuredClone(known?.cost) ?? { seed: {}, best: {} };
    const answer = async (side: "seed" | "best", prompts: Prompts) => {
      const outcomes = [];
      for (let pass = 0; pass < passes; pass++) {
        const own = rescore && side === "best" && pass > 0 ? [digest(header.optimizer)] : [];
        const scores = await this.scorer.score(prompts, data.test, {
          label: `Testing the ${side} prompt`,
          draw: ["test", pass, ...own],
          known: known?.[side][pass],
          cost: cost[side],
        });
        outcomes.push(scores.outcomes);
      }
      return outcomes;
    };
    const once = chosen === 0 && !rescore;
    const before = await answer("seed", program.seed);
    const outcomes = { seed: before, best: once ? before : await answer("best", this.#prompts(chosen)) };
    const { parent, child } = compare(
      calibrations.get(0) ?? { outcomes: [] },
      calibrations.get(chosen) ?? { outcomes: [] },
      program.metric,
    );
    return this.journal.append({
      kind: "test",
      prompts: this.#prompts(chosen),
      ...outcomes,
      rescored: rescore || undefined,
      cost: once ? { ...cost, best: cost.seed } : cost,
      verdict: verdict({
        ...outcomes,
        examples: data.test,
        metric: program.metric,
        candidate: chosen,
        look: chosen === 0 ? 0 : known?.verdict.look ?? 1 + Math.max(0, ...tests.map(({ verdict }) => verdict.look)),
        calibrationGain: parent === null ? null : child! - parent,
        random: seeded(seed, "bootstrap"),
      }),
    });
  }
}
