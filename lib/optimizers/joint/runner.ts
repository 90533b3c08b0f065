import type { Example } from "../../examples/example.ts";
import type { Prompts } from "../../program/nodes.ts";
import type { Outcome } from "../../program/outcome.ts";
import type { Search } from "../optimizer.ts";
import { calibrationOrder } from "../parts/blocks.ts";
import type { Candidate } from "../step.ts";
import { promptsOf, type Recipe } from "./recipe.ts";

/** A recipe on its way through the calibration examples. However many rivals it has, it answers each example once. */
export class Runner {
  readonly prompts: Prompts;
  readonly #order: Example[];
  readonly #known: readonly Outcome[];
  readonly #asked = new Map<string, Promise<Outcome>>();

  /** If it is a `candidate` already, it goes on from that one's calibration. */
  constructor(private readonly search: Search, readonly recipe: Recipe, private readonly candidate?: Candidate) {
    this.prompts = candidate?.prompts ?? promptsOf(search, recipe);
    this.#order = calibrationOrder(search);
    this.#known = (candidate && search.history.calibrations.get(candidate.id)?.outcomes) ?? [];
    for (const outcome of this.#known) this.#asked.set(outcome.example, Promise.resolve(outcome));
  }

  /** How many examples it has been asked in this iteration. */
  get progress(): number {
    return this.#asked.size - this.#known.length;
  }

  /** Its outcomes on the first examples. */
  first(count: number): Promise<Outcome[]> {
    const examples = this.#order.slice(0, count);
    const lacking = examples.filter(({ id }) => !this.#asked.has(id));
    if (lacking.length > 0) {
      const block = this.search.evaluate(this.candidate ?? { prompts: this.prompts }, lacking);
      lacking.forEach(({ id }, i) => this.#asked.set(id, block.then(({ outcomes }) => outcomes[i])));
    }
    return Promise.all(examples.map(({ id }) => this.#asked.get(id)!));
  }

  /** All its outcomes so far. */
  outcomes(): Promise<Outcome[]> {
    return Promise.all(this.#order.flatMap(({ id }) => this.#asked.get(id) ?? []));
  }
}
