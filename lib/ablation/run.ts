import { candidateOf, tunedNodes } from "../run/record.ts";
import { SearchRun } from "../run/run.ts";
import type { Stepper } from "../run/stepper.ts";
import { type Attribution, type Pruning, type SentenceTable, storeAblation } from "../store/sentence-results.ts";
import { checkOptions } from "../text/options.ts";
import { attribute } from "./attribute.ts";
import { prune, type PruneOptions, uncut } from "./prune.ts";
import { type AblationOptions, checkCalls, SentenceScorer } from "./sentence-scorer.ts";

/** An optimization that can be stepped through, and whose prompts can be taken apart sentence by sentence. */
export class Run extends SearchRun {
  /** Each sentence's effect on the score, from leaving it out on the calibration set. It shows as colour on the prompt. */
  async attribute(options: AblationOptions = {}): Promise<SentenceTable<Attribution>> {
    checkOptions("attribute()", options, ["candidate", "node", "calls"]);
    const calls = checkCalls(options.calls);
    const result = await this.work({ searching: true, calls }, async (stepper) => {
      const scorer = this.#sentenceScorer(stepper, options.candidate, options.node);
      return storeAblation(this.folder, await attribute(scorer, calls));
    });
    return this.screen.tabulate(result);
  }

  /**
   * Cuts the sentences that the calibration score does not need, and enters the shorter prompt as a candidate. Cut from
   * the best, it becomes the best, so that `test()` and an export take it.
   */
  async prune(options: PruneOptions = {}): Promise<SentenceTable<Pruning>> {
    checkOptions("prune()", options, ["candidate", "node", "calls", "keep", "tolerance"]);
    const calls = checkCalls(options.calls);
    const result = await this.work({ searching: true, calls }, (stepper) => {
      const scorer = this.#sentenceScorer(
        stepper,
        options.candidate ?? uncut(this.journal, options.node),
        options.node,
      );
      return prune(scorer, this.journal, { ...options, calls });
    });
    return this.screen.tabulate(result);
  }

  #sentenceScorer(stepper: Stepper, id?: number, node?: string): SentenceScorer {
    if (this.journal.history.steps.length === 0) {
      throw new Error("The run has scored no prompt yet. Call scoreSeed(), step() or finish() first.");
    }
    const candidate = candidateOf(this, id);
    return new SentenceScorer(stepper, candidate, tunedNodes(candidate, node));
  }
}
