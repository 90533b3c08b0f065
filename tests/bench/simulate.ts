// Runs an optimizer on a simulated task with no journal, cache or model, so that hundreds of seeds are quick.
import { exactMatch } from "reflectory";
import type { Example, Optimizer } from "reflectory";
import { calibration, History } from "../../lib/optimizers/history.ts";
import type { Search } from "../../lib/optimizers/optimizer.ts";
import { type Candidate, emptyProposal } from "../../lib/optimizers/step.ts";
import { seeded } from "../../lib/statistics/random.ts";
import { SEED_PROMPT, type World } from "./world.ts";

/** The calls so far and the true score of the chosen prompt, after the seed's calibration and after each step. */
export type Curve = { calls: number; truth: number }[];

/** A repeated request counts once, as under the reply cache. A test holds this to a real run. */
export async function simulate(optimizer: Optimizer, task: World, seed: number, enough = Infinity): Promise<Curve> {
  const answered = new Map<string, Set<string>>(), trace = { main: { text: "", finish: "stop" as const } };
  let calls = 0;
  const evaluate = ({ prompts }: Pick<Candidate, "prompts">, examples: readonly Example[], ...labels: unknown[]) => {
    const draw = [...Object.values(prompts), ...labels].join(), known = answered.get(draw) ?? new Set();
    answered.set(draw, known);
    const outcomes = examples.map(({ id, input }) => {
      if (!known.has(id)) calls++;
      known.add(id);
      const score = Number(task.answer(`${prompts.main}\n${input}`) === "yes");
      return { kind: "scored" as const, example: id, score, trace };
    });
    const right = outcomes.filter(({ score }) => score).length;
    return Promise.resolve({ score: right / outcomes.length, n: outcomes.length, outcomes });
  };
  const search: Omit<Search, "iteration" | "history" | "memo"> = {
    ...{ train: task.data.train, calibration: task.data.calibration, placeholders: [], metric: exactMatch(), evaluate },
    nodes: { main: { kind: "tunable", needs: [], placeholders: [] } },
    inputOf: (_, { input }) => input as string,
    reflector: {
      ask({ messages }, ...labels) {
        calls++;
        const prompt = task.rewrite(messages[0].content!, [seed, "reflector", ...labels].join("/"));
        return Promise.resolve({ text: "```\n" + prompt + "\n```", finish: "stop", usage: {} });
      },
    },
    calibrate: async (candidate) => calibration(candidate.id, await evaluate(candidate, task.data.calibration)),
    all: (jobs) => Promise.all(jobs),
    notify() {},
    random: (...labels) => seeded(seed, ...labels),
  };
  const first = { id: 0, prompts: { main: SEED_PROMPT }, parents: [] }, evaluations = [await search.calibrate(first)];
  let history = new History([{ kind: "seed", iteration: 0, ...emptyProposal(0), candidates: [first], evaluations }]);
  const curve = [{ calls, truth: task.truth(SEED_PROMPT) }];
  while (history.iterations < optimizer.iterations && !history.done && calls < enough) {
    const iteration = history.iterations + 1, memo = history.steps.at(-1)!.memo;
    const proposal = await optimizer.step({ ...search, iteration, history, memo });
    history = new History([...history.steps, { kind: "search", iteration, ...proposal }]);
    curve.push({ calls, truth: task.truth(history.candidates[history.chosen].prompts.main) });
  }
  return curve;
}
