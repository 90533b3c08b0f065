// The calls that the race takes to match 20 iterations of failures-only, on the simulated tasks.
import { jointSearch, type Optimizer, paretoSearch, raceSearch, racing } from "reflectory";
import { mean, sampleStandardDeviation } from "simple-statistics";
import { paired } from "../../lib/program/outcome.ts";
import { bootstrapInterval } from "../../lib/statistics/intervals.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { atMost, type Figure } from "./figure.ts";
import { type Curve, simulate } from "./simulate.ts";
import { type Kind, KINDS, world } from "./world.ts";

const SEEDS = 200, GRID = 10, ENOUGH = 2400;

/** One seed's true score at every tenth call. */
export const onGrid = (curve: Curve) =>
  Array.from({ length: ENOUGH / GRID }, (_, i) => (curve.findLast(({ calls }) => calls <= i * GRID) ?? curve[0]).truth);

/** The calls at which the mean of our curves first reaches their mean final score, over their mean calls. */
export function shareOfCalls(seeds: readonly { ours: number[]; theirs: Curve[number] }[]) {
  const goal = seeds.reduce((sum, { theirs }) => sum + theirs.truth, 0);
  const at = seeds[0].ours.findIndex((_, i) => seeds.reduce((sum, { ours }) => sum + ours[i], 0) >= goal);
  return at < 0 ? Infinity : at * GRID / mean(seeds.map(({ theirs }) => theirs.calls));
}

/** The race, with each iteration's evidence chosen by Thompson sampling on how far its children have led so far. */
function bandit(): Optimizer {
  const arms = (["failures-only", "balanced-mix", "no-examples+val"] as const).map((strategy) =>
    raceSearch({ strategy })
  );
  return {
    ...arms[0],
    async step(search) {
      const { steps, calibrations } = search.history, random = search.random("arm", search.iteration);
      const draws = arms.map((_, arm) => {
        const leads = steps.filter(({ measures }) => measures?.arm === arm).flatMap(({ accepted, parents: [parent] }) =>
          accepted.flatMap((child) => paired(calibrations.get(parent)!.outcomes, calibrations.get(child)!.outcomes))
        ).map(([before, after]) => after.score - before.score);
        const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random()), n = leads.length + 60;
        return leads.reduce((a, b) => a + b, arm === 0 ? 2 : 0) / n + 0.3 * normal / Math.sqrt(n);
      });
      const arm = draws.indexOf(Math.max(...draws));
      return { ...await arms[arm].step(search), measures: { arm } };
    },
  };
}

async function curves(optimizer: Optimizer, kind: Kind, enough?: number) {
  const all = [];
  for (let seed = 0; seed < SEEDS; seed++) all.push(await simulate(optimizer, world(kind, seed), seed, enough));
  return all;
}

function ending(measure: string, ends: Curve): Figure {
  const truths = ends.map(({ truth }) => 100 * truth), error = sampleStandardDeviation(truths) / Math.sqrt(ends.length);
  const calls = Math.round(mean(ends.map(({ calls }) => calls)));
  return { measure, value: `${mean(truths).toFixed(1)}% ± ${error.toFixed(1)} in ${calls} calls` };
}

export default async function (): Promise<Figure[]> {
  const figures: Figure[] = [], last = (curve: Curve) => curve.at(-1)!, race = raceSearch();
  for (const kind of KINDS) {
    const plain = (await curves(paretoSearch(), kind)).map(last);
    const raced = await curves({ ...race, iterations: 100 }, kind, ENOUGH);
    const seeds = raced.map((curve, i) => ({ ours: onGrid(curve), theirs: plain[i] })), share = shareOfCalls(seeds);
    const interval = bootstrapInterval(seeds, shareOfCalls, 0.95, seeded("calls"));
    const shown = `${share.toFixed(2)} (${interval?.low.toFixed(2)} to ${interval?.high.toFixed(2)})`;
    figures.push(
      atMost(`${kind}: the race's share of failures-only's calls`, share, 0.5, shown),
      ending(`${kind}: failures-only, 20 iterations`, plain),
      ending(`${kind}: the same with racing()`, (await curves(racing(paretoSearch()), kind)).map(last)),
      ending(`${kind}: the race`, raced.map((curve) => curve[race.iterations] ?? last(curve))),
      ending(`${kind}: the race, choosing its evidence`, (await curves(bandit(), kind)).map(last)),
      ending(`${kind}: the default`, (await curves(jointSearch(), kind)).map(last)),
    );
  }
  return figures;
}
