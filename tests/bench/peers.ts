// Our default optimizer and the race beside gepa and Ax, at the same time and on the same server, each run with its own slots.
import PQueue from "p-queue";
import { mean } from "simple-statistics";
import { atMost, type Figure } from "./figure.ts";
import { OPTIMIZERS, type Point, runOurs } from "./ours.ts";
import { busySeconds, LATENCIES, type Latency, slotUse, type Terms } from "./pool.ts";
import { GEPA, pythonWith } from "./python.ts";
import { type Axis, type Course, meanEnd, type Pair, share, shareInterval } from "./reach.ts";
import { runAx, runGepa } from "./rivals.ts";
import { type Server, startServer } from "./server.ts";
import { KINDS, world } from "./world.ts";

/** Seeds for each task and latency, seeds for Ax, and the tasks that are run at once. */
const SEEDS = 12, AX_SEEDS = 2, AT_ONCE = 6;

const CLIENTS = {
  "the default": (url: string, terms: Terms) => runOurs(url, terms),
  "the race": (url: string, terms: Terms) => runOurs(url, terms, OPTIMIZERS.race()),
  "gepa": (url: string, terms: Terms) => runGepa(url, terms),
  "gepa with four proposals at once": (url: string, terms: Terms) => runGepa(url, terms, 4),
};

type Client = keyof typeof CLIENTS;

const NAMES = Object.keys(CLIENTS) as Client[];

export default async function (seeds = SEEDS): Promise<Figure[]> {
  await pythonWith([GEPA]);
  await using server = await startServer();
  // Calls do not depend on latency, so each latency has seeds of its own: the even ones, and the odd.
  const grid = Array.from(
    { length: 2 * seeds },
    (_, seed) => KINDS.map((kind) => ({ kind, seed, latency: LATENCIES[seed % 2] })),
  ).flat();
  const [runs, ax] = await Promise.all([
    new PQueue({ concurrency: AT_ONCE }).addAll(grid.map((terms) => async () => {
      const made = await Promise.all(NAMES.map((name) => measure(server, terms, CLIENTS[name])));
      return { ...terms, by: (name: Client) => made[NAMES.indexOf(name)] };
    })),
    measureAx(server, grid.filter(({ seed, latency }) => latency === "even" && seed < 2 * AX_SEEDS)),
  ]);

  const under = (latency: Latency) => runs.filter((run) => run.latency === latency);
  const courses = (some: typeof runs, name: Client) => some.map(({ by }) => by(name).course);
  const shares = (ours: Client, theirs: Client) => {
    const pairs = (some: typeof runs) =>
      some.map(({ kind, by }) => ({ kind, ours: by(ours).course, theirs: by(theirs).course }));
    return [
      against(`Calls of ${ours}, to reach ${theirs}`, pairs(runs), "calls"),
      ...LATENCIES.map((latency) => against(`  Wall time, ${latency} latency`, pairs(under(latency)), "seconds")),
    ];
  };
  const ends = (latency: Latency, name: Client): Figure => {
    const of = (key: "use" | "idle") => percent(mean(under(latency).map(({ by }) => by(name)[key])));
    return {
      measure: `To its end, ${latency} latency: ${name}`,
      value: `${summary(courses(under(latency), name))}; slots ${of("use")} used, server idle ${of("idle")}`,
    };
  };
  const ofAx = runs.filter((run) => ax.some(({ terms }) => terms.kind === run.kind && terms.seed === run.seed));
  return [
    ...NAMES.slice(0, 2).flatMap((ours) => NAMES.slice(2).flatMap((theirs) => shares(ours, theirs))),
    ...KINDS.map((kind) => {
      const own = runs.filter((run) => run.kind === kind);
      const value = NAMES.map((name) => percent(meanEnd(courses(own, name), "truth"))).join(", ");
      return { measure: `Final scores on "${kind}", in the order below`, value };
    }),
    ...LATENCIES.flatMap((latency) => NAMES.map((name) => ends(latency, name))),
    { measure: "Ax to its end, even latency", value: summary(ax.map(({ course }) => course)) },
    ...NAMES.map((name) => ({ measure: `On Ax's seeds: ${name}`, value: summary(courses(ofAx, name)) })),
  ];
}

/** One run on a fresh pool. The client's count of its calls must be the server's. */
async function measure(server: Server, terms: Terms, client: (url: string, terms: Terms) => Promise<Point[]>) {
  const { url, close } = await server.open(terms), points = await client(url, terms), log = await close();
  const { calls, seconds } = points.at(-1)!;
  if (calls !== log.length) throw new Error(`${client.name} counted ${calls} calls, and the server ${log.length}`);
  return { course: scored(terms, points), use: slotUse(log, seconds), idle: 1 - busySeconds(log) / seconds };
}

async function measureAx(server: Server, grid: Terms[]) {
  const runs = await Promise.all(grid.map(async (terms) => ({ terms, ...await server.open(terms) })));
  const results = await runAx(runs);
  return Promise.all(runs.map(async ({ terms, close }, i) => {
    return { terms, course: scored(terms, [{ ...results[i], calls: (await close()).length }]) };
  }));
}

function scored({ kind, seed }: Terms, points: Point[]): Course {
  const { truth } = world(kind, seed);
  return points.map(({ calls, seconds, prompt }) => ({ calls, seconds, truth: truth(prompt) }));
}

function against(measure: string, pairs: Pair[], axis: Axis) {
  const value = share(pairs, axis), shown = (share: number) => isFinite(share) ? share.toFixed(2) : "never";
  return atMost(measure, value, 0.33, `${shown(value)} (${shareInterval(pairs, axis).map(shown).join(" to ")})`);
}

function summary(courses: Course[]) {
  const [truth, calls, seconds] = (["truth", "calls", "seconds"] as const).map((key) => meanEnd(courses, key));
  return `${courses.length} runs: ${percent(truth)}, ${calls.toFixed(0)} calls, ${seconds.toFixed(1)} s`;
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
