// A contest on the loopback address: its rows, its metric, and its model behind the chat API.
import { CapReached, type Input, type Metric } from "reflectory";
import { inputText } from "../../../lib/examples/example.ts";
import { ModelError } from "../../../lib/models/model.ts";
import type { Contest } from "../entrant.ts";
import { chatCompletions } from "./chat.ts";

/** Serves a contest until it is disposed of. Every route takes JSON by POST. */
export function serveContest(contest: Contest): { url: string } & AsyncDisposable {
  const { task, train, calibration, terms } = contest;
  const { prompt, labels, severalLabels, schema, template = "{input}" } = task;
  /** An input as text, and as the user's message that our own library would send. */
  const shown = (input: Input) => {
    const text = inputText(input);
    return { text, message: template.replace("{input}", () => text) };
  };
  const rows = (examples: Contest["train"]) =>
    examples.map(({ id, input, target }) => ({ id, target, ...shown(input) }));

  const routes: Record<string, (body: never) => unknown> = {
    "/contest": () => ({
      task: { prompt, labels, severalLabels, schema },
      train: rows(train),
      calibration: rows(calibration),
      terms,
    }),
    "/score": ({ id, reply }: { id: string; reply: string }) => {
      const row = [...train, ...calibration].find((row) => row.id === id);
      if (!row) throw new RangeError(`Only a training or calibration row can be scored: received ${id}`);
      return (task.metric as Metric).score(reply, row);
    },
    "/end-search": () => contest.endSearch().map(shown),
    "/v1/chat/completions": chatCompletions(contest),
  };

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const { pathname } = new URL(request.url);
    try {
      if (!Object.hasOwn(routes, pathname)) throw new RangeError(`There is no route ${pathname}`);
      return Response.json(await routes[pathname](await request.json() as never));
    } catch (error) {
      return Response.json({ error: { message: (error as Error).message } }, { status: statusOf(error) });
    }
  });
  return { url: `http://127.0.0.1:${server.addr.port}`, [Symbol.asyncDispose]: () => server.shutdown() };
}

function statusOf(error: unknown): number {
  if (error instanceof CapReached) return 402;
  if (error instanceof ModelError) return error.kind === "overflow" ? 413 : 500;
  return 400;
}
