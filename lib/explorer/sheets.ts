import { inputText, type Splits, targetText } from "../examples/example.ts";
import { type Evaluation, isScored, outputText } from "../optimizers/step.ts";
import type { PackedEvaluation, PackedRun } from "./browser/data.ts";
import { splitOf } from "./origins.ts";
import { remembered } from "./remembered.ts";
import type { TextPool } from "./texts.ts";

/** Evaluations as columns of numbers. Each has its scores from the first, and its replies once they are asked for. */
export class EvaluationPool {
  readonly sheets: PackedEvaluation[] = [];
  readonly examples: PackedRun["examples"] = [];
  readonly #sources: Evaluation[] = [];
  readonly #sheets = new Map<Evaluation, number>();
  readonly #places = { train: new Map<string, number>(), calibration: new Map<string, number>() };
  readonly #known;

  constructor({ train, calibration }: Splits, private readonly texts: TextPool) {
    const byId = (examples: typeof train) => new Map(examples.map((example) => [example.id, example]));
    this.#known = { train: byId(train), calibration: byId(calibration) };
    for (const { id } of calibration) this.example("calibration", id);
  }

  /** An example's place in `examples`. */
  example(split: "train" | "calibration", id: string): number {
    return remembered(this.#places[split], id, () => {
      const { input = "", target } = this.#known[split].get(id) ?? {};
      const texts = { input: this.texts.clipped(inputText(input)), target: this.texts.clipped(targetText(target)) };
      return this.examples.push({ id, ...texts }) - 1;
    });
  }

  /** An evaluation's place in `sheets`. */
  add(evaluation: Evaluation): number {
    return remembered(this.#sheets, evaluation, () => {
      const { outcomes } = evaluation;
      const split = splitOf(evaluation);
      this.#sources.push(evaluation);
      return this.sheets.push({
        examples: outcomes.map(({ example }) => this.example(split, example)),
        scores: outcomes.map((outcome) => isScored(outcome) ? Math.round(1e6 * outcome.score) / 1e6 : null),
        replies: outcomes.map(() => -1),
        feedback: outcomes.map(() => 0),
        workings: outcomes.map(() => 0),
      }) - 1;
    });
  }

  /** Adds the texts of one outcome. */
  fill(sheet: number, row: number): void {
    const { replies, feedback, workings } = this.sheets[sheet];
    const outcome = this.#sources[sheet].outcomes[row];
    if (replies[row] >= 0) return;
    replies[row] = this.texts.clipped(isScored(outcome) ? outputText(outcome) : "");
    feedback[row] = this.texts.clipped(isScored(outcome) ? outcome.feedback : outcome.reason);
    const earlier = isScored(outcome) ? Object.entries(outcome.trace).slice(0, -1) : [];
    workings[row] = this.texts.clipped(earlier.map(([node, { text }]) => `[${node}]\n${text}`).join("\n\n"));
  }
}
