import { sum } from "simple-statistics";
import type { Example } from "../../examples/example.ts";
import { isSuccess } from "../../metrics/metric.ts";
import { isScored, paired, scoresOf } from "../../program/outcome.ts";
import { sample } from "../../statistics/random.ts";
import { calibration, compare } from "../history.ts";
import type { Search } from "../optimizer.ts";
import type { Candidate, Evaluation } from "../step.ts";
import { isRare, nodeInTurn } from "./nodes.ts";

/** A lead of under one point is not worth the rest of a calibration. */
const MARGIN = 0.01;

/** How a runner stands against its rival, on the examples that both have scores for. */
export interface Lead {
  lead: number;
  /** In standard errors, how sure it is to be a point ahead on the whole calibration set. */
  z: number;
}

/**
 * The order in which candidates meet the calibration examples. The seed's right and wrong answers are each spread
 * evenly through it, so every start of it is about as hard as the whole, and has something to fix.
 */
export function calibrationOrder(search: Search): Example[] {
  const seed = search.history.calibrations.get(0)?.outcomes.filter(isScored) ?? [];
  const right = new Map(seed.map((outcome) => [outcome.example, isSuccess(outcome)]));
  const shuffled = sample(search.calibration, Infinity, search.random("track"));
  return [...Map.groupBy(shuffled, ({ id }) => right.get(id)).values()]
    .flatMap((alike) => alike.map((example, i) => ({ example, place: (i + 0.5) / alike.length })))
    .sort((a, b) => a.place - b.place).map(({ example }) => example);
}

/** Calibrates candidates a part at a time: in one order, and in blocks that double. */
export class BlockCalibrator {
  readonly #order: Example[];
  readonly #latest = new Map<number, Evaluation>();

  constructor(private readonly search: Search) {
    this.#order = calibrationOrder(search);
  }

  /** The calibrations that it has begun or taken further. */
  get calibrations(): Evaluation[] {
    return [...this.#latest.values()].sort((a, b) => a.candidate - b.candidate);
  }

  /** How many examples have been run after each block. */
  marks(first: number): number[] {
    // A block may lack every example that a rare prompt bears on, and the others are in the cache.
    if (isRare(this.search, nodeInTurn(this.search))) return [this.#order.length];
    return first < this.#order.length ? [first, ...this.marks(2 * first)] : [this.#order.length];
  }

  /** Takes a candidate's calibration as far as a mark, asking only for what it lacks. */
  async run(candidate: Candidate, mark: number = Infinity): Promise<Evaluation> {
    const { search } = this;
    const { id } = candidate;
    const earlier = this.#latest.get(id) ?? search.history.calibrations.get(id);
    const asked = new Set(earlier?.outcomes.map(({ example }) => example));
    const rest = this.#order.slice(0, mark).filter(({ id }) => !asked.has(id));
    if (rest.length === 0 && earlier!.status !== "dropped") return earlier!;
    const outcomes = [
      ...earlier?.outcomes ?? [],
      ...rest.length ? (await search.evaluate(candidate, rest)).outcomes : [],
    ];
    this.#latest.set(id, calibration(id, scoresOf(outcomes, search.metric), this.#order.length));
    return this.#latest.get(id)!;
  }

  /** Takes a candidate out of the race. */
  drop(id: number): Evaluation {
    this.#latest.set(id, { ...this.#latest.get(id)!, status: "dropped" });
    return this.#latest.get(id)!;
  }

  /**
   * The lead is in the metric's aggregate, and its error comes from the examples' own scores. The half keeps a few
   * equal scores from looking like certainty, and the error vanishes as the examples run out.
   */
  leadOf(runner: Evaluation, rival: Evaluation): Lead {
    const leads = paired(rival.outcomes, runner.outcomes).map(([a, b]) => b.score - a.score);
    const n = leads.length;
    if (n === 0) return { lead: 0, z: 0 };
    const { parent, child } = compare(rival, runner, this.search.metric);
    const lead = child! - parent!;
    const variance = (sum(leads.map((x) => x * x)) - sum(leads) ** 2 / n + 0.5) / n;
    return { lead, z: (lead - MARGIN) / Math.sqrt(variance * (1 / n - 1 / this.#order.length)) };
  }
}
