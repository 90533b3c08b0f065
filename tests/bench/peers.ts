// Our default optimizer beside gepa and Ax, at the same time and on the same server, each run with its own slots.
import PQueue from "p-queue";
import { mean } from "simple-statistics";
import { atMost, type Figure } from "./figure.ts";
import { type Point, runOurs } from "./ours.ts";
import { busySeconds, LATENCIES, type Latency, slotUse, type Terms } from "./pool.ts";
import { GEPA, pythonWith } from "./python.ts";
import { type Axis, type Course, meanEnd, type Pair, reach, share, shareInterval } from "./reach.ts";
import { runAx, runGepa } from "./rivals.ts";
import { type Server, startServer } from "./server.ts";
import { KINDS, world } from "./world.ts";

/** Seeds for each task and latency, seeds for Ax, and pairs of runs at once. */
const SEEDS = 12, AX_SEEDS = 2, AT_ONCE = 10;

export default async function (seeds = SEEDS): Promise<Figure[]> {
  await pythonWith([GEPA]);
  await using server = await startServer();
  // Calls do not depend on latency, so each latency has seeds of its own: the even ones, and the odd.
  const grid = Array.from(
    { length: 2 * seeds },
    (_, seed) => KINDS.map((kind) => ({ kind, seed, latency: LATENCIES[seed % 2] })),
  ).flat();
  const [pairs, ax] = await Promise.all([
    new PQueue({ concurrency: AT_ONCE }).addAll(grid.map((terms) => async () => {
      const [ours, theirs] = await Promise.all([runOurs, runGepa].map((client) => measure(server, terms, client)));
      return { ...terms, ours: ours.course, theirs: theirs.course, loads: { ours, theirs } };
    })),
    measureAx(server, grid.filter(({ seed, latency }) => latency === "even" && seed < 2 * AX_SEEDS)),
  ]);

  const under = (latency: Latency) => pairs.filter((pair) => pair.latency === latency);
  const ends = (latency: Latency, side: "ours" | "theirs"): Figure => {
    const runs = under(latency).map(({ loads }) => loads[side]),
      of = (key: "use" | "idle") => percent(mean(runs.map((run) => run[key])));
    return {
      measure: `${side === "ours" ? "Our default" : "gepa"} to its end, ${latency} latency`,
      value: `${summary(runs.map(({ course }) => course))}; slots ${of("use")} used, server idle ${of("idle")}`,
    };
  };
  const beside = ax.map(({ terms: { kind, seed }, course }) => ({
    ...pairs.find((pair) => pair.kind === kind && pair.seed === seed)!,
    ax: course,
  }));
  const gepa = pairs.map(({ theirs }) => theirs);
  return [
    against("Calls to reach gepa's score, over gepa's", pairs, "calls"),
    ...LATENCIES.map((latency) =>
      against(`Wall time to reach it, over gepa's: ${latency} latency`, under(latency), "seconds")
    ),
    ...KINDS.map((kind) => {
      const own = pairs.filter((pair) => pair.kind === kind),
        { measure, value } = against(`Calls, on "${kind}" alone`, own, "calls");
      const [ours, theirs] = (["ours", "theirs"] as const).map((side) =>
        percent(meanEnd(own.map((pair) => pair[side]), "truth"))
      );
      return { measure, value: `${value}; ends at ${ours}, gepa at ${theirs}` };
    }),
    {
      measure: "Calls for gepa to first reach its own final score",
      value: `${reach(gepa, "calls", meanEnd(gepa, "truth"))}`,
    },
    ...LATENCIES.flatMap((latency) => [ends(latency, "theirs"), ends(latency, "ours")]),
    { measure: "Ax to its end, even latency", value: summary(beside.map(({ ax }) => ax)) },
    { measure: "gepa on Ax's seeds", value: summary(beside.map(({ theirs }) => theirs)) },
    { measure: "Our default on Ax's seeds", value: summary(beside.map(({ ours }) => ours)) },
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
  return atMost(measure, value, 0.5, `${shown(value)} (${shareInterval(pairs, axis).map(shown).join(" to ")})`);
}

function summary(courses: Course[]) {
  const [truth, calls, seconds] = (["truth", "calls", "seconds"] as const).map((key) => meanEnd(courses, key));
  return `${courses.length} runs: ${percent(truth)}, ${calls.toFixed(0)} calls, ${seconds.toFixed(1)} s`;
}

const percent = (share: number) => `${(100 * share).toFixed(1)}%`;
