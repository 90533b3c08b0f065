import { cash } from "../display/run.ts";
import type { Budget, Estimate, Progress, Run } from "../mod.ts";
import type { Bar } from "../output/terminal.ts";
import { counted, percent } from "../text/numbers.ts";

/** How a whole run stands: its place, its best score, its spending and the time left. */
export class RunProgress {
  readonly #began = performance.now();
  /** The calls that were spent before this command, which took none of its time. */
  readonly #earlier: number;
  readonly #last: number;
  /** The calls that the run is expected to end at. */
  #expected = 0;
  #best: number | null = null;
  #isTesting = false;
  /** The calls of each iteration that this command has made. */
  readonly #iterations: number[] = [];
  #mark: number;
  #estimate: Estimate;
  /** The tokens that the user has been told that the whole run may take. */
  #told: number;

  constructor(private readonly run: Run, estimate: Estimate, private readonly budget: Budget = {}) {
    this.#earlier = this.#mark = run.spent.calls;
    this.#last = run.iterations + estimate.iterations;
    this.#estimate = estimate;
    this.#told = run.spent.tokens + estimate.tokens.most;
    this.#expect(estimate);
  }

  /** Takes a finished step into account. */
  step(isIteration: boolean): void {
    const { calls } = this.run.spent;
    if (isIteration) this.#iterations.push(calls - this.#mark);
    this.#mark = calls;
    this.#estimate = this.run.estimate();
    this.#expect(this.#estimate);
  }

  /** The latest estimate, if it is half as high again as the last that was shown. */
  revised(): Estimate | undefined {
    const whole = this.run.spent.tokens + this.#estimate.tokens.most;
    if (whole < 1.5 * this.#told || this.run.spent.unmetered > this.run.spent.replies / 2) return undefined;
    this.#told = whole;
    return this.#estimate;
  }

  /** Takes into account that the search is over. */
  test(): void {
    this.#isTesting = true;
  }

  /** The bar while some part of the work is under way. */
  bar(part: Progress): Bar {
    const { calls } = this.run.spent;
    if (this.#isTesting) this.#expected = calls + part.total - part.done;
    return { label: this.#place(), share: Math.min(0.99, calls / this.#expected || 0), detail: this.standing() };
  }

  /** The best score, the spending and the time left. */
  standing(): string {
    const { calls, dollars, minutes } = this.run.spent;
    const elapsed = (performance.now() - this.#began) / 60_000;
    const made = calls - this.#earlier;
    const left = Math.min(
      elapsed * Math.max(0, this.#expected - calls) / made,
      (this.budget.minutes ?? Infinity) - minutes,
    );
    return [
      this.#best !== null && `best ${percent(this.#best)}`,
      counted(calls, "call"),
      dollars > 0 && cash(dollars),
      made >= 10 && (left < 1 ? "under 1 min left" : `about ${Math.round(left)} min left`),
    ].filter(Boolean).join(", ");
  }

  #place(): string {
    const { iterations } = this.run;
    if (this.#isTesting) return "test:";
    return this.#best === null && iterations === 0 ? "seed:" : `${Math.min(iterations + 1, this.#last)}/${this.#last}:`;
  }

  /** The estimate's range is wide, so the iterations that were made say where in it the rest will fall. */
  #expect({ iterations, calls: { least, most } }: Estimate): void {
    const { spent: { calls, dollars }, best, data } = this.run;
    const made = this.#iterations;
    const usual = made.reduce((sum, count) => sum + count, 0) / made.length;
    const guess = made.length > 0 ? usual * iterations + 2 * data.test.length : Math.sqrt(least * most);
    const afforded = dollars > 0 ? calls * (this.budget.dollars ?? Infinity) / dollars : Infinity;
    this.#expected = Math.min(calls + Math.min(most, Math.max(least, guess)), this.budget.calls ?? Infinity, afforded);
    this.#best = best.score;
  }
}
