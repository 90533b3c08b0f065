import { sum } from "simple-statistics";
import { z } from "zod";
import type { Example } from "../examples/example.ts";
import { checkOptions } from "../text/options.ts";
import { aggregate, type Metric, TOLERANCE } from "./metric.ts";
import { shapedTarget } from "./target.ts";

/** How a group's answers divide among a question's options. */
export interface Distribution {
  shares: number[];
  /** Each option's place on the scale: by default 1, 2, 3 and so on. A negative one is off the scale. */
  ordinal?: number[];
}

const shares = z.array(z.number().nonnegative()).min(2);
const distribution = z.union([
  shares.transform((shares): Distribution => ({ shares })),
  z.object({ shares, ordinal: z.array(z.number()).optional() }),
]).refine((target) => (target.ordinal ?? target.shares).length === target.shares.length, "needs an ordinal a share")
  .refine((target) => sum(target.shares) > 0, "needs a share above 0");

/**
 * One less the Wasserstein distance between the reply's list of shares and the target's, on a scale of length 1, as
 * in SubPOP. The distance is the display value, in the ordinals' own units if `scaled` is false. `counts.rankMatch`
 * is the score of `rankMatch()`. A target is a list of shares, or `{ shares, ordinal }`.
 */
export function wasserstein(options: { scaled?: boolean } = {}): Metric {
  checkOptions("wasserstein()", options, ["scaled"]);
  const { scaled = true } = options;
  return {
    name: "1 - Wasserstein distance",
    settings: { scaled },
    score(output, example) {
      const target = distributionOf(example);
      const scale = scaleOf(target);
      if (!scale) throw new RangeError(`Example ${example.id} has no scale: its ordinals or its shares leave none`);
      const length = scale.at(-1)!.at - scale[0].at;
      const unit = scaled ? 1 : length;
      const given = readShares(output, target.shares.length);
      if (!given || scale.every(({ option }) => given[option] === 0)) {
        const fault = given ? "The reply gives no share to any option on the scale." : unreadable(target);
        return { score: 0, feedback: `${fault} ${truth(target)}`, display: unit, counts: { rankMatch: 0 } };
      }
      const [p, q] = [given, target.shares].map((all) => normalized(scale.map(({ option }) => all[option])));
      let surplus = 0;
      const moved = scale.slice(1).map(({ at }, i) => {
        surplus += p[i] - q[i];
        return Math.abs(surplus) * (at - scale[i].at);
      });
      const distance = Math.min(1, sum(moved) / length);
      const feedback = distance <= TOLERANCE
        ? "Right."
        : `The distance is ${(distance * unit).toFixed(3)}. ${truth(target)} ${worstOption(given, target)}`;
      const counts = { rankMatch: Number(sameOrder(given, target.shares)) };
      return { score: 1 - distance, feedback, display: distance * unit, counts };
    },
    // A metric with an aggregate is asked about a reply that was cut off, which then counts at the greatest distance.
    aggregate: (scores) => aggregate({}, scores),
  };
}

/** 1 if the reply's list of shares puts all the options in the target's order, ties included. */
export function rankMatch(): Metric {
  return {
    name: "rank match",
    settings: {},
    score(output, example) {
      const target = distributionOf(example);
      const given = readShares(output, target.shares.length);
      if (given && sameOrder(given, target.shares)) return { score: 1, feedback: "Right." };
      const fault = given ? "The options are not in the right order of size." : unreadable(target);
      return { score: 0, feedback: `${fault} ${truth(target)}` };
    },
  };
}

/** The options that lie on the scale, in its order. There is none if it has no length, or nobody chose them. */
export function scaleOf({ shares, ordinal }: Distribution): { option: number; at: number }[] | undefined {
  const scale = shares.map((_, option) => ({ option, at: ordinal?.[option] ?? option + 1 }))
    .filter(({ at }) => at >= 0).sort((a, b) => a.at - b.at);
  return scale.some(({ option }) => shares[option] > 0) && scale[0].at < scale.at(-1)!.at ? scale : undefined;
}

function distributionOf(example: Example): Distribution {
  return shapedTarget(example, distribution, "a list of shares, or { shares, ordinal }");
}

/** The reply's last list of numbers, as fractions or as percentages. */
function readShares(reply: string, count: number): number[] | undefined {
  const list = reply.match(/\[[\s.]*\d[\d\s.,%eE+-]*\]/g)?.at(-1);
  const numbers = list?.slice(1, -1).split(",").map((item) => Number(item.replace("%", "").trim() || NaN)) ?? [];
  const total = sum(numbers);
  const valid = numbers.every((number) => number >= 0) && total > 0 && total < Infinity;
  return valid && numbers.length === count ? normalized(numbers) : undefined;
}

function normalized(numbers: number[]): number[] {
  const total = sum(numbers);
  return numbers.map((number) => number / total);
}

function sameOrder(p: number[], q: number[]): boolean {
  return p.every((_, i) => p.every((_, j) => Math.sign(p[i] - p[j]) === Math.sign(q[i] - q[j])));
}

function unreadable({ shares }: Distribution): string {
  return `The reply must end with a list of ${shares.length} shares in square brackets, none of them negative.`;
}

function truth({ shares }: Distribution): string {
  return `The real shares are [${normalized(shares).map((share) => share.toFixed(2)).join(", ")}].`;
}

function worstOption(given: number[], { shares }: Distribution): string {
  const errors = normalized(shares).map((share, i) => given[i] - share);
  const worst = errors.reduce((worst, error, i) => Math.abs(error) > Math.abs(errors[worst]) ? i : worst, 0);
  return `Option ${worst + 1} is furthest off, with too ${errors[worst] > 0 ? "much" : "little"}.`;
}
