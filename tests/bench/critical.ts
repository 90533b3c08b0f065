// A run's critical path: the time that its requests would take if the client took none and waited only where it must.
import type { Example, Optimizer, Prompts } from "reflectory";
import type { Search } from "../../lib/optimizers/optimizer.ts";
import type { Candidate } from "../../lib/optimizers/step.ts";
import { request } from "../../lib/program/layout.ts";
import { layoutUnder } from "../../lib/program/turns.ts";
import { type Call, textOf } from "./pool.ts";

/** Requests that do not depend on each other: those of one evaluation, or one reflection. */
export interface Job {
  iteration: number;
  /** The jobs of its iteration whose replies it needs. It needs all those of earlier iterations too. */
  needs: number[];
  /** Each request's text, and for a reflection its reply. Those that the cache answers are left out. */
  requests: { text: string; reply?: string }[];
}

/** The last edit of a simulated prompt, which names the rewrite that made it. */
const editIn = (text: string) => text.match(/edit_\w+/g)?.at(-1) ?? "";

/**
 * An optimizer of one prompt that lists its jobs. The first evaluation of a new prompt needs only the reflection that
 * wrote it, so waiting for that one's siblings counts against us. Any other job needs those that had ended when it
 * was asked for, since the optimizer may have decided on it from their results.
 */
export function traced(optimizer: Optimizer, jobs: Job[]): Optimizer {
  const cached = new Set<string>(), tried = new Set<string>();
  const textFor = (prompts: Prompts, example: Example) =>
    textOf(request(layoutUnder({ prompt: "" }, prompts, "main"), prompts.main, example).messages);
  const requestsOf = ({ prompts }: Pick<Candidate, "prompts">, examples: readonly Example[], labels: unknown[] = []) =>
    examples.map((example) => ({ text: textFor(prompts, example) }))
      .filter(({ text }) => cached.size < cached.add([text, ...labels].join()).size);

  function step(search: Search) {
    const { iteration, history, calibration } = search, ended: number[] = [], written = new Map<string, number>();
    if (jobs.length === 0) {
      jobs.push({ iteration: 0, needs: [], requests: requestsOf(history.candidates[0], calibration) });
    }
    const track = async <T>(work: Promise<T>, requests: Job["requests"], needs = [...ended]) => {
      const id = jobs.push({ iteration, needs, requests }) - 1;
      return await work.finally(() => ended.push(id));
    };
    const needsOf = ({ prompts }: Pick<Candidate, "prompts">) => {
      const writer = tried.has(prompts.main) ? undefined : written.get(editIn(prompts.main));
      tried.add(prompts.main);
      return writer === undefined ? undefined : [writer];
    };
    return optimizer.step({
      ...search,
      evaluate: (candidate, examples, ...labels) =>
        track(
          search.evaluate(candidate, examples, ...labels),
          requestsOf(candidate, examples, labels),
          needsOf(candidate),
        ),
      calibrate: (candidate) =>
        track(search.calibrate(candidate), requestsOf(candidate, calibration), needsOf(candidate)),
      reflector: {
        async ask(asked, ...labels) {
          const id = jobs.length, text = textOf(asked.messages);
          const reply = await track(search.reflector.ask(asked, ...labels), []);
          jobs[id].requests.push({ text, reply: reply.text });
          written.set(editIn(reply.text), id);
          return reply;
        },
      },
    });
  }
  return { ...optimizer, step };
}

/**
 * Replays jobs with the latencies in the server's log, and gives the seconds. A job's requests are ready the moment
 * that its needs are met, and each takes the first slot to be free, in the order that they became ready.
 */
export function criticalPath(jobs: Job[], log: Call[], slots: number) {
  const calls = Map.groupBy(log.toSorted((a, b) => a.started - b.started), ({ text }) => text);
  const latencies = jobs.map(({ requests }) =>
    requests.map(({ text, reply }) => {
      const same = calls.get(text) ?? [], at = same.findIndex((call) => call.reply === (reply ?? call.reply));
      if (at < 0) throw new Error(`The server has no record of this request: ${text}`);
      const [{ started, ended }] = same.splice(at, 1);
      return ended - started;
    })
  );
  const stray = [...calls.values()].flat();
  if (stray.length > 0) throw new Error(`${stray.length} requests belong to no job, such as: ${stray[0].text}`);

  const free: number[] = Array(slots).fill(0), ends: number[] = [];
  for (const waiting of Map.groupBy(jobs.keys(), (id) => jobs[id].iteration).values()) {
    const begun = Math.max(...free);
    const ready = (id: number) => Math.max(begun, ...jobs[id].needs.map((need) => ends[need] ?? Infinity));
    while (waiting.length > 0) {
      const id = waiting.sort((a, b) => ready(a) - ready(b) || a - b).shift()!, from = ready(id);
      ends[id] = latencies[id].reduce((end, latency) => {
        const slot = free.indexOf(Math.min(...free));
        return Math.max(end, free[slot] = Math.max(free[slot], from) + latency);
      }, from);
    }
  }
  return Math.max(...free) / 1000;
}
