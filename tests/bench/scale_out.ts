/**
 * Runs a study through two llama-servers behind nginx, as docs/reference/scale.md says to, and kills first one and then both.
 * It needs nginx on the PATH, and llama-server there or in LLAMA_SERVER.
 *
 *     deno run -A tests/bench/scale_out.ts
 *
 * @module
 */
import { setTimeout as sleep } from "node:timers/promises";
import { endpoint, type Model, openStudy, paretoSearch, split } from "reflectory";
import { locate } from "../../lib/models/embedded/source.ts";
import { scratch } from "../support/scripted.ts";
import { type Figure, table } from "./figure.ts";
import { freePort, labelGrammar, llamaServer, llamaServerBuild, startServer } from "./llama_server.ts";
import { tickets } from "./tickets.ts";

/** The counts of replies after which the servers are killed. */
const KILLS = [25, 60];
/** Longer than the client's retries last when it is not told to wait. */
const OUTAGE_MS = 15_000;
const SLOTS = 4, ITERATIONS = 2;

const build = await llamaServerBuild();
if (!build) throw new Error("Cannot find llama-server: put it on the PATH, or set LLAMA_SERVER");
const file = await locate("HuggingFaceTB/SmolLM2-135M-Instruct", "Q8_0").file(() => {});
const { task, examples } = await tickets();

async function scaleOut(): Promise<Figure[]> {
  using folder = scratch();
  await using running = new AsyncDisposableStack();
  const [front, ...ports] = [freePort(), freePort(), freePort()];
  const flags = ["--threads", "1", "--parallel", `${SLOTS}`, "--ctx-size", "32768"];
  const start = async (port: number) => running.use(await llamaServer(file, flags, port));
  const servers = [await start(ports[0]), await start(ports[1])];

  const page = await Deno.readTextFile(new URL("../../docs/reference/scale.md", import.meta.url));
  const config = page.match(/```nginx\n(.*?)```/s)![1].replace(/:800(\d)/g, (_, i) => `:${[front, ...ports][i]}`);
  await Deno.writeTextFile(`${folder.path}/nginx.conf`, config);
  const nginx = running.use(
    await startServer("nginx", ["-p", folder.path, "-e", "error.log", "-c", "nginx.conf"], front),
  );

  let replies = 0, waiting = 0, lost = 0, ended = false;
  const watched = (extraBody?: Record<string, unknown>): Model => {
    const baseURL = `${nginx.origin}/v1`;
    const model = endpoint({ model: "default", baseURL, apiKey: "none", concurrency: 2 * SLOTS, extraBody });
    return {
      ...model,
      async chat(request, options) {
        waiting++;
        try {
          const reply = await model.chat(request, options);
          replies++;
          return reply;
        } catch (error) {
          lost++;
          throw error;
        } finally {
          waiting--;
        }
      },
    };
  };
  async function strike(): Promise<void> {
    for (const [i, after] of KILLS.entries()) {
      while (!ended && (replies < after || waiting < SLOTS)) await sleep(20);
      if (ended) return;
      await servers[i].kill("SIGKILL");
    }
    await sleep(OUTAGE_MS);
    for (const port of ports) await start(port);
  }

  const study = await openStudy(`${folder.path}/study`, {
    optimizers: (["failures-only", "balanced-mix"] as const).map((strategy) =>
      paretoSearch({ strategy, preset: "quick", iterations: ITERATIONS, batch: 6, groupSize: 2, maxTokens: 48 })
    ),
    tasks: { tickets: { task, data: split(examples, { sizes: [12, 10, 10] }) } },
    seeds: [0, 1, 2],
    passes: 1,
    model: watched({ grammar: labelGrammar(task.labels!) }),
    reflector: watched(),
  });
  const began = performance.now();
  await Promise.all([study.finish().catch(console.error).finally(() => ended = true), strike()]);

  const runs = study.runs.map(({ run }) => run);
  const done = runs.filter((run) => run.iterations === ITERATIONS && run.verdict?.n === run.data.test.length).length;
  const journals = runs.map((run) => JSON.stringify([run.steps, run.tests])).join();
  const errors = (await Deno.readTextFile(`${folder.path}/error.log`)).split("\n");
  const accesses = await Deno.readTextFile(`${folder.path}/access.log`);
  const cutOff = (port: number) =>
    errors.filter((line) => /prematurely closed|reset by peer/.test(line) && line.includes(`:${port}/`)).length;
  const some = (measure: string, n: number) => ({ measure, value: `${n}`, target: "at least 1", met: n > 0 });
  const none = (measure: string, n: number) => ({ measure, value: `${n}`, target: "0", met: n === 0 });
  const answered = (status: string) => accesses.match(new RegExp(`"POST [^"]*" ${status} `, "g"))?.length ?? 0;
  return [
    { measure: `Replies from llama-server ${build}`, value: `${answered("200")}` },
    { measure: "Seconds", value: ((performance.now() - began) / 1000).toFixed(0) },
    some("Requests cut off by the first kill", cutOff(ports[0])),
    some("Requests cut off by the second kill", cutOff(ports[1])),
    some("Attempts refused while both were down", answered("50[23]")),
    none("Calls lost", lost),
    none("Unscored examples", journals.match(/"kind":"unscored"/g)?.length ?? 0),
    { measure: "Runs finished and tested", value: `${done}`, target: `${runs.length}`, met: done === runs.length },
  ];
}

const figures = await scaleOut();
console.log(table(figures));
if (figures.some(({ met }) => met === false)) Deno.exitCode = 1;
