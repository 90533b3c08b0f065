import { type Example, inputText, type Splits, targetText } from "../examples/example.ts";
import { type Evaluation, splitOf } from "../optimizers/step.ts";
import { isScored, outputText } from "../program/outcome.ts";
import type { PackedEvaluation, PackedRun } from "./browser/data.ts";
import type { TextPool } from "./texts.ts";

/** Evaluations as columns of numbers. Each has its scores from the first, and its replies once they are asked for. */
export class EvaluationPool {
  readonly evaluations: PackedEvaluation[] = [];
  readonly examples: PackedRun["examples"] = [];
  readonly #originals: Evaluation[] = [];
  readonly #evaluationPlaces = new Map<Evaluation, number>();
  readonly #examplePlaces = { train: new Map<string, number>(), calibration: new Map<string, number>() };
  readonly #data: Record<"train" | "calibration", Map<string, Example>>;
  readonly #texts: TextPool;

  constructor({ train, calibration }: Splits, texts: TextPool) {
    const byId = (examples: readonly Example[]) => new Map(examples.map((example) => [example.id, example]));
    this.#data = { train: byId(train), calibration: byId(calibration) };
    this.#texts = texts;
    for (const { id } of calibration) this.addExample("calibration", id);
  }

  /** Returns the example's place in `examples`. */
  addExample(split: "train" | "calibration", id: string): number {
    const places = this.#examplePlaces[split];
    if (!places.has(id)) {
      const { input = "", target } = this.#data[split].get(id) ?? {};
      places.set(id, this.examples.length);
      this.examples.push({
        id,
        input: this.#texts.addClipped(inputText(input)),
        target: this.#texts.addClipped(targetText(target)),
      });
    }
    return places.get(id)!;
  }

  /** Returns the evaluation's place in `evaluations`. */
  add(evaluation: Evaluation): number {
    if (!this.#evaluationPlaces.has(evaluation)) {
      const { outcomes } = evaluation;
      this.#evaluationPlaces.set(evaluation, this.evaluations.length);
      this.#originals.push(evaluation);
      this.evaluations.push({
        examples: outcomes.map(({ example }) => this.addExample(splitOf(evaluation), example)),
        scores: outcomes.map((outcome) => isScored(outcome) ? Math.round(1e6 * outcome.score) / 1e6 : null),
        replies: outcomes.map(() => -1),
        feedback: outcomes.map(() => 0),
        earlierOutputs: outcomes.map(() => 0),
      });
    }
    return this.#evaluationPlaces.get(evaluation)!;
  }

  /** Adds the texts of one outcome of the evaluation at this place. */
  addTexts(place: number, row: number): void {
    const { replies, feedback, earlierOutputs } = this.evaluations[place];
    if (replies[row] >= 0) return;
    const outcome = this.#originals[place].outcomes[row];
    const earlier = isScored(outcome) ? Object.entries(outcome.trace).slice(0, -1) : [];
    replies[row] = this.#texts.addClipped(isScored(outcome) ? outputText(outcome) : "");
    feedback[row] = this.#texts.addClipped(isScored(outcome) ? outcome.feedback : outcome.reason);
    earlierOutputs[row] = this.#texts.addClipped(earlier.map(([node, { text }]) => `[${node}]\n${text}`).join("\n\n"));
  }
}
