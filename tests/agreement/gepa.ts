// Compares gepa() with the output of gepa_reference.py: deno run -A tests/agreement/gepa.ts [FILE]
import { mean, sampleVariance } from "simple-statistics";
import { evaluationsIn, type GepaBudget } from "../../lib/optimizers/gepa/budget.ts";
import { isMergeDue, mergers } from "../../lib/optimizers/gepa/merge.ts";
import { nextNode } from "../../lib/optimizers/gepa/mutate.ts";
import { survivors } from "../../lib/optimizers/gepa/survivors.ts";
import { History } from "../../lib/optimizers/history.ts";
import { emptyProposal, evaluationsOf, type Step } from "../../lib/optimizers/step.ts";
import type { Prompts } from "../../lib/program/nodes.ts";
import { calibrate, calibrationsOf, runOurs, seedStep } from "./gepa_task.ts";

interface Iteration {
  cost: number;
  parents: number[];
  node?: string;
  merged?: Prompts;
  accepted?: number;
}

interface Trajectory {
  score: number;
  iterations: Iteration[];
}

interface Condition {
  nodes: number;
  merge: boolean;
  runs: (Trajectory & { candidates: Prompts[] })[];
}

interface Reference {
  conditions: Condition[];
  survivors: { rows: number[][]; kept: number[] }[];
  budgets: { name: GepaBudget; nodes: number; calibration: number; evaluations: number }[];
}

export function readReference(file: string | URL = new URL("../fixtures/gepa.json", import.meta.url)): Reference {
  return JSON.parse(Deno.readTextFileSync(file));
}

function kindOf({ parents, node, accepted }: Iteration): string {
  if (parents.length === 1 && node === undefined) return "skipped";
  return `${accepted === undefined ? "rejected" : "accepted"} ${parents.length === 2 ? "merge" : "rewrite"}`;
}

/** The costs that were seen for each kind of iteration. */
export function costs(runs: Trajectory[]): Record<string, number[]> {
  const kinds = Map.groupBy(runs.flatMap(({ iterations }) => iterations), kindOf);
  return Object.fromEntries([...kinds].map(([kind, all]) => [kind, [...new Set(all.map(({ cost }) => cost))]]).sort());
}

/** Our runs of a condition, as many as gepa made. */
export function ours({ nodes, merge, runs }: Condition): Promise<Trajectory[]> {
  return Promise.all(runs.map(async (_, seed) => {
    const { steps, calibrations, chosen } = await runOurs(nodes, merge, seed);
    const iterations = steps.slice(1).map((step) => ({
      cost: evaluationsOf([step]),
      parents: step.parents,
      node: step.reflections[0]?.node,
      accepted: step.accepted[0],
    }));
    return { score: calibrations.get(chosen)!.score!, iterations };
  }));
}

const MEASURES: Record<string, (run: Trajectory) => number> = {
  "final score": ({ score }) => score,
  "iterations": ({ iterations }) => iterations.length,
  "accepted merges": ({ iterations }) => iterations.filter((one) => kindOf(one) === "accepted merge").length,
};

/** The two means of each measure, and the standard error of their difference. */
export function differences(theirs: Trajectory[], ours: Trajectory[]) {
  return Object.entries(MEASURES).map(([measure, of]) => {
    const [a, b] = [theirs.map(of), ours.map(of)];
    return {
      measure,
      theirs: mean(a),
      ours: mean(b),
      error: Math.sqrt(sampleVariance(a) / a.length + sampleVariance(b) / b.length),
    };
  });
}

/** For each rule that involves no chance, whether ours agrees with gepa in each case. */
export function rules(reference: Reference): Record<string, boolean[]> {
  const checks = reference.conditions.flatMap((condition) =>
    condition.runs.flatMap((run) => [...replay(condition, run)])
  );
  return {
    "budgets": reference.budgets.map(({ name, nodes, calibration, evaluations }) =>
      evaluationsIn(name, nodes, calibration) === evaluations
    ),
    "survivors of random scores": reference.survivors.map(({ rows, kept }) =>
      String(survivors(calibrationsOf(rows)).map(({ candidate }) => candidate)) === String(kept)
    ),
    ...Object.fromEntries(
      [...Map.groupBy(checks, ([rule]) => rule)].map(([rule, all]) => [rule, all.map(([, agrees]) => agrees)]),
    ),
  };
}

/** Walks through one of gepa's runs, and asks before each iteration what our rules would allow. */
function* replay({ nodes, merge }: Condition, run: Condition["runs"][number]): Generator<[string, boolean]> {
  const steps: Step[] = [seedStep(nodes)], ids = [0]; // gepa numbers only the candidates that it accepts.
  for (const { parents: numbers, node, merged, accepted } of run.iterations) {
    const parents = numbers.map((number) => ids[number]);
    const history = new History(steps),
      step: Step = { kind: "search", iteration: steps.length, ...emptyProposal(0, parents) };
    const pool = survivors(history.calibrations.values()).map(({ candidate }) => candidate);
    yield ["the parents are survivors", parents.every((id) => pool.includes(id))];
    if (node) {
      yield ["the node that is rewritten", nextNode(history, parents[0]) === node];
      step.reflections.push({ purpose: "rewrite", node, evidence: [], messages: [] });
    }
    // Where the parents tie, a coin settles each node that both have changed, so either side of it is allowed.
    const [heads, tails] = [0, 0.9].map((toss) => mergers({ history, random: () => () => toss }).flat());
    const open = heads.some((way) => tails.some(({ pair }) => String(pair) === String(way.pair)));
    if (merge) yield ["whether a merge is tried", (isMergeDue(history, 5) && open) === Boolean(merged)];
    if (merged) {
      const ways = [...heads, ...tails].filter(({ pair }) => String(pair) === String(parents));
      yield [
        "the merged prompts",
        Object.entries(merged).every(([node, text]) => ways.some(({ prompts }) => prompts[node] === text)),
      ];
    }
    const prompts = merged ?? run.candidates[accepted!], child = { id: history.candidates.length, prompts, parents };
    if (prompts) step.candidates.push(child);
    if (merged) {
      step.trials.push({
        candidate: child.id,
        examples: [],
        parent: null,
        child: null,
        passed: accepted !== undefined,
      });
    }
    if (accepted !== undefined) {
      ids[accepted] = child.id;
      Object.assign(step, { evaluations: [calibrate(child)], accepted: [child.id] });
    }
    steps.push(step);
  }
}

if (import.meta.main) {
  const reference = readReference(Deno.args[0]);
  for (const condition of reference.conditions) {
    const { nodes, merge, runs } = condition, own = await ours(condition);
    console.log(`${nodes} nodes, merge ${merge ? "on" : "off"}, ${runs.length} seeds`);
    console.table({ gepa: costs(runs), ours: costs(own) });
    console.table(differences(runs, own));
  }
  for (const [rule, cases] of Object.entries(rules(reference))) {
    console.log(`${rule}: ${cases.filter(Boolean).length} of ${cases.length}`);
  }
}
