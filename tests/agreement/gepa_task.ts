// The scripted task of gepa_reference.py. Each of 36 topics belongs to a node, and an item is right if that node's
// prompt names its topic. The reflector adds the topics that were missed, and half the time forgets another.
import assert from "node:assert/strict";
import { crc32 } from "node:zlib";
import { type Example, gepa } from "reflectory";
import { calibration, History } from "../../lib/optimizers/history.ts";
import type { Search } from "../../lib/optimizers/optimizer.ts";
import { type Candidate, emptyProposal, type Step } from "../../lib/optimizers/step.ts";
import type { Prompts } from "../../lib/program/nodes.ts";
import type { Scores } from "../../lib/program/outcome.ts";
import { seeded } from "../../lib/statistics/random.ts";

const TOPICS = 36, TRAIN = 50, CALIBRATION = 36, BUDGET = 900;

const range = (length: number, from = 0) => Array.from({ length }, (_, i) => from + i);
const items = (length: number, from: number) => range(length, from).map((i) => ({ id: `${i}`, input: `${i}` }));

export const data = { calibration: items(CALIBRATION, 0), train: items(TRAIN, CALIBRATION), test: items(5, 1000) };

export const optimizerFor = (merge: boolean) => gepa({ budget: BUDGET, merges: merge ? 5 : 0 });

export function seedPrompts(nodes: number): Prompts {
  const known = (n: number) => range(TOPICS / 3).filter((t) => t % nodes === n).map((t) => `t${t}`).join(" ");
  return Object.fromEntries(range(nodes).map((n) => [`n${n}`, known(n)]));
}

export function grade(prompts: Prompts, { id }: Example) {
  const topic = Number(id) % TOPICS, owner = `n${topic % Object.keys(prompts).length}`;
  return prompts[owner].split(" ").includes(`t${topic}`)
    ? { score: 1, feedback: "Right." }
    : { score: 0, feedback: `Missed t${topic}` };
}

export function reflect(message: string): string {
  const prompt = message.match(/```\n(.*?)\n```/s)![1],
    missed = [...message.matchAll(/Missed (t\d+)/g)].map(([, topic]) => topic);
  const known = prompt.split(" "), luck = crc32([prompt, ...missed].join(" "));
  if (luck % 2 === 0) known.splice(luck / 2 % known.length, 1);
  return "```\n" + [...new Set([...known, ...missed])].join(" ") + "\n```";
}

export function scoresOf(prompts: Prompts, examples: readonly Example[]): Scores {
  const trace = Object.fromEntries(Object.keys(prompts).map((node) => [node, { text: "", finish: "stop" as const }]));
  const outcomes = examples.map((example) => ({
    kind: "scored" as const,
    example: example.id,
    ...grade(prompts, example),
    trace,
  }));
  return { score: outcomes.reduce((sum, { score }) => sum + score, 0) / outcomes.length, n: outcomes.length, outcomes };
}

export const calibrate = ({ id, prompts }: Candidate) => calibration(id, scoresOf(prompts, data.calibration));

export function seedStep(nodes: number): Step {
  const seed = { id: 0, prompts: seedPrompts(nodes), parents: [] };
  return { kind: "seed", iteration: 0, ...emptyProposal(0), candidates: [seed], evaluations: [calibrate(seed)] };
}

/** A whole run of gepa(), with no journal or cache, so that many seeds are quick. A test holds it to a real run. */
export async function runOurs(nodes: number, merge: boolean, seed: number): Promise<History> {
  const optimizer = optimizerFor(merge), node = { kind: "tunable" as const, needs: [], placeholders: [] };
  const search: Omit<Search, "iteration" | "history"> = {
    ...{ train: data.train, calibration: data.calibration, memo: undefined, placeholders: [] },
    nodes: Object.fromEntries(Object.keys(seedPrompts(nodes)).map((name) => [name, node])),
    inputOf: (_, { id }) => id,
    metric: { name: "topics", score: () => assert.fail("GEPA scores through evaluate()") },
    reflector: {
      ask: ({ messages }) => Promise.resolve({ text: reflect(messages[0].content!), finish: "stop", usage: {} }),
    },
    evaluate: ({ prompts }, examples) => Promise.resolve(scoresOf(prompts, examples)),
    calibrate: (candidate) => Promise.resolve(calibrate(candidate)),
    all: (jobs) => Promise.all(jobs),
    notify() {},
    random: (...labels) => seeded(seed, ...labels),
  };
  let history = new History([seedStep(nodes)]);
  while (!history.done) {
    const iteration = history.iterations + 1, proposal = await optimizer.step({ ...search, iteration, history });
    history = new History([...history.steps, { kind: "search", iteration, ...proposal }]);
  }
  return history;
}

/** The calibrations of candidates that have these rows of scores. */
export function calibrationsOf(rows: number[][]) {
  return rows.map((row, id) => {
    const outcomes = row.map((score, i) => ({ kind: "scored" as const, example: `${i}`, score, trace: {} }));
    return calibration(id, { score: null, n: row.length, outcomes });
  });
}
