// One of our runs against the server, as a user makes it: through endpoint(), with a journal and a cache on disk.
import process from "node:process";
import { endpoint, exactMatch, jointSearch, openRun, type Optimizer, paretoSearch, raceSearch } from "reflectory";
import { scratch } from "../support/scripted.ts";
import { resultOf, start } from "./child.ts";
import { type Job, traced } from "./critical.ts";
import { SLOTS, type Terms } from "./pool.ts";
import { SEED_PROMPT, world } from "./world.ts";

/** What any client has spent and chosen, after the seed's calibration or after an iteration. */
export interface Point {
  calls: number;
  seconds: number;
  prompt: string;
}

export const OPTIMIZERS = {
  "default": (iterations?: number) => jointSearch({ iterations }),
  "race": (iterations?: number) => raceSearch({ iterations }),
  "failures-only": (iterations?: number) => paretoSearch({ iterations }),
};

export const TASK = { prompt: SEED_PROMPT, metric: exactMatch() };

/** The task's model and the reflector of a pool. */
export function models(url: string) {
  const [model, reflector] = ["task", "reflector"].map((model) =>
    endpoint({ model, baseURL: url, apiKey: "none", concurrency: SLOTS })
  );
  return { model, reflector };
}

/** The clock starts before the run is opened. `cpu` is the whole process's, in seconds. */
export async function runOurs(url: string, { kind, seed, sizes }: Terms, optimizer?: Optimizer) {
  using folder = scratch();
  const { data } = world(kind, seed, sizes), points: (Point & { cpu: number })[] = [];
  const since = performance.now(), before = process.cpuUsage(), prompts: string[] = [];
  const run = await openRun(folder.path, {
    task: TASK,
    data,
    seed,
    optimizer,
    ...models(url),
  });
  const mark = (chosen: number) => {
    const { user, system } = process.cpuUsage(before), seconds = (performance.now() - since) / 1000;
    points.push({ calls: run.spent.calls, seconds, prompt: prompts[chosen], cpu: (user + system) / 1e6 });
  };
  run.on((event) => {
    if (event.kind !== "step") return;
    prompts.push(...event.step.candidates.map(({ prompts }) => prompts.main));
    mark(event.step.chosen);
  });
  await run.finish();
  mark(run.best.id);
  return points;
}

interface Order {
  url: string;
  terms: Terms;
  optimizer: keyof typeof OPTIMIZERS;
  /** How many times its usual iterations it makes. */
  longer?: number;
  trace?: boolean;
}

/** The same in a fresh process, which also gives its peak memory and, if asked, the optimizer's jobs. */
export function runAlone(order: Order) {
  type Result = { points: Awaited<ReturnType<typeof runOurs>>; jobs: Job[]; megabytes: number };
  return resultOf<Result>("Our run", start(import.meta.url, [JSON.stringify(order)]));
}

if (import.meta.main) {
  const { url, terms, optimizer: name, longer = 1, trace }: Order = JSON.parse(Deno.args[0]);
  const optimizer = OPTIMIZERS[name](longer * OPTIMIZERS[name]().iterations), jobs: Job[] = [];
  const points = await runOurs(url, terms, trace ? traced(optimizer, jobs) : optimizer);
  console.log(JSON.stringify({ points, jobs, megabytes: process.resourceUsage().maxRSS * 1024 / 1e6 }));
}
