import { TOLERANCE } from "../../metrics/metric.ts";
import type { Prompts } from "../../program/nodes.ts";
import { paired } from "../../program/outcome.ts";
import { type Random, sample, weightedChoice } from "../../statistics/random.ts";
import { digest } from "../../text/digest.ts";
import { compare, type History } from "../history.ts";
import type { Iteration } from "../iteration.ts";
import type { Search } from "../optimizer.ts";
import type { Step } from "../step.ts";
import { meanOf, survivors } from "./survivors.ts";

/** The calibration examples that a merge is tried on. */
const MERGE_TRIAL = 5;

/** A way to combine two candidates. */
interface Merger {
  pair: [number, number];
  ancestor: number;
  prompts: Prompts;
}

/** Each accepted rewrite earns a merge, until `cap` have been accepted. One is tried only straight after a rewrite. */
export function isMergeDue({ steps }: History, cap: number): boolean {
  const searches = steps.filter(({ kind }) => kind === "search");
  let earned = 0;
  let made = 0;
  for (const step of searches.filter(({ accepted }) => accepted.length > 0)) {
    if (isMerge(step)) made++;
    else if (made < cap) earned++;
  }
  const last = searches.at(-1);
  return earned > made && last!.accepted.length > 0 && !isMerge(last!);
}

function isMerge({ parents }: Step): boolean {
  return parents.length === 2;
}

/** Combines the prompts of two survivors, and says whether any two had something new to give. It asks the reflector nothing. */
export async function merge(search: Iteration): Promise<boolean> {
  const { history, iteration, step } = search;
  const random = search.random("merge", iteration);
  const [ways] = sample(mergers(search), 1, random);
  const scores = (id: number) => history.calibrations.get(id)!;
  if (!ways) return false;
  const { pair, ancestor, prompts } = weightedChoice(ways, ({ ancestor }) => meanOf(scores(ancestor)), random);
  const child = search.admit(prompts, pair);
  step.parents.push(...pair);

  const examples = telling(paired(scores(pair[0]).outcomes, scores(pair[1]).outcomes), random);
  const result = await search.evaluate(child, search.calibration.filter(({ id }) => examples.includes(id)));
  step.evaluations.push({ candidate: child.id, purpose: "trial", ...result });
  const [bar] = pair.map((id) => compare(scores(id), result, {})).sort((a, b) => b.parent! - a.parent!);
  const passed = bar.child !== null && bar.child >= bar.parent! - TOLERANCE;
  step.trials.push({ candidate: child.id, examples, ...bar, passed });
  if (passed) step.accepted.push(child.id);
  const made = `candidates ${pair.join(" and ")}, which both descend from ${ancestor}, merge into ${child.id}`;
  search.note(`${made}. It ${passed ? "holds its own" : "does worse"} against the better of them.`);
  return true;
}

/** For each pair of survivors that can be merged, the ways to do so that have not been tried. */
export function mergers({ history, random }: Pick<Search, "history" | "random">): Merger[][] {
  const { candidates, calibrations, steps } = history;
  const mean = (id: number) => meanOf(calibrations.get(id)!);
  const lineages: Set<number>[] = [];
  for (const { parents } of candidates) lineages.push(new Set(parents.flatMap((id) => [id, ...lineages[id]])));
  const tried = new Set(
    steps.filter(isMerge).flatMap(({ parents, trials }) =>
      trials.map(({ candidate }) => digest([parents, candidates[candidate].prompts]))
    ),
  );
  const pool = survivors(calibrations.values()).map(({ candidate }) => candidate);
  return pool.flatMap((x, i) =>
    pool.slice(i + 1).map((y) => {
      const shared = paired(calibrations.get(x)!.outcomes, calibrations.get(y)!.outcomes);
      if (lineages[y].has(x) || shared.length < MERGE_TRIAL) return [];
      const lead = mean(x) - mean(y);
      const a = candidates[x].prompts;
      const b = candidates[y].prompts;
      // A pair always tosses the same coin, so that it cannot be merged again just for another toss.
      const prefersFirst = (node: string) => Math.abs(lead) > TOLERANCE ? lead > 0 : random("tie", x, y, node)() < 0.5;
      return [...lineages[x].intersection(lineages[y])].flatMap((ancestor): Merger[] => {
        const prompts = combine(candidates[ancestor].prompts, a, b, prefersFirst);
        const outdone = calibrations.has(ancestor) && mean(ancestor) <= Math.min(mean(x), mean(y)) + TOLERANCE;
        return prompts && outdone && !tried.has(digest([[x, y], prompts])) ? [{ pair: [x, y], ancestor, prompts }] : [];
      });
    })
  ).filter((ways) => ways.length > 0);
}

/** Each node takes the change that was made to it. There must be a node that just one side has changed. */
function combine(base: Prompts, a: Prompts, b: Prompts, prefersFirst: (node: string) => boolean): Prompts | undefined {
  const nodes = Object.keys(base);
  const keeps = (side: Prompts, node: string) => side[node] === base[node];
  if (nodes.every((node) => keeps(a, node) === keeps(b, node))) return undefined;
  const takesFirst = (node: string) => keeps(b, node) || !keeps(a, node) && prefersFirst(node);
  return Object.fromEntries(nodes.map((node) => [node, (takesFirst(node) ? a : b)[node]]));
}

/** Up to two examples that the first parent wins, two that the second wins, and two ties; then any others. */
function telling(pairs: ReturnType<typeof paired>, random: Random): string[] {
  const shuffled = sample(pairs, pairs.length, random);
  const byWinner = Map.groupBy(
    shuffled,
    ([a, b]) => Math.abs(a.score - b.score) > TOLERANCE ? Math.sign(a.score - b.score) : 0,
  );
  const first = [1, -1, 0].flatMap((winner) => byWinner.get(winner)?.slice(0, 2) ?? []);
  return [...new Set([...first, ...shuffled])].slice(0, MERGE_TRIAL).map(([{ example }]) => example);
}
