// deno-lint-ignore-file no-explicit-any
import { defineModel, endpoint, exactMatch, openRun, paretoSearch, split } from "reflectory";
import type { Reply } from "../../lib/models/model.ts";
import { seeded } from "../../lib/statistics/random.ts";

export type Script = (request: any, draw: string) => any;

/** A model whose replies a function gives, as text or as part of a reply. It records what reaches it. */
export function scripted(script: Script, more = {}) {
  const requests: any[] = [];
  const model = defineModel({
    name: "scripted",
    identity: { scripted: true },
    retries: 1,
    backoffMs: 0,
    async send(request, { draw }) {
      requests.push(request);
      const reply = await script(request, draw!);
      return { usage: { input: 20, output: 5 }, ...typeof reply === "string" ? { text: reply } : reply };
    },
  });
  return { ...model, requests, ...more };
}

/** A model that gives one reply to everything. */
export const replying = (reply: string | object) =>
  scripted(() => typeof reply === "string" ? reply : { text: "", ...reply });

/** A reply that calls one tool. */
export function calling(name: string, args: unknown): Partial<Reply> {
  return { toolCalls: [{ id: "call", type: "function", function: { name, arguments: JSON.stringify(args) } }] };
}

/** A chat completion, as a server sends it. */
export function completion(content: unknown, choice = {}, rest = {}) {
  const usage = { prompt_tokens: 20, completion_tokens: 5, total_tokens: 25 };
  return Response.json({ choices: [{ finish_reason: "stop", message: { content }, ...choice }], usage, ...rest });
}

export function refusal(status: number, error = {}, headers = {}) {
  return Response.json({ error: { message: "refused", ...error } }, { status, headers });
}

/** A loopback server. The handler gives the reply's text, or a whole response. */
export function serve(handler: (body: any, request: Request) => any) {
  const requests: any[] = [];
  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    const body = request.method === "POST" ? await request.json().catch(() => undefined) : {};
    if (!body) return new Response(null, { status: 400 }); // The client was killed in mid-request.
    requests.push(body);
    const reply = await handler(body, request);
    return reply instanceof Response ? reply : completion(reply);
  });
  const origin = `http://127.0.0.1:${server.addr.port}`, url = `${origin}/v1`;
  const model = (options = {}) =>
    endpoint({ model: "scripted", baseURL: url, apiKey: "none", backoffMs: 1, ...options });
  return { origin, url, requests, model, [Symbol.asyncDispose]: () => server.shutdown() };
}

export function scratch() {
  const path = Deno.makeTempDirSync({ prefix: "reflectory " });
  return { path, [Symbol.dispose]: () => Deno.removeSync(path, { recursive: true }) };
}

// A toy task: each of eight topics has its team, and the model knows just those that its prompt names.

export function toyExamples(n = 90) {
  return Array.from(
    { length: n },
    (_, i) => ({ id: `${i}`, input: `item ${i} on topic${i % 8}`, target: `team${i % 8}` }),
  );
}

export const toyTask = { description: "Route an item.", prompt: "Name the team. topic0=team0", metric: exactMatch() };

export const isReflection = (request: any) => request.messages[0].role === "user";
export const fence = (prompt: string) => "```\n" + prompt + "\n```";
export const parentOf = (request: any) => request.messages[0].content.match(/instruction:\n```\n([^]*?)\n```/)[1];

/** The toy's model. As a reflector, it learns the topic of the first failure that it is shown, or else guesses one. */
export function toy(request: any, draw = "") {
  const [{ content }] = request.messages;
  if (!isReflection(request)) {
    const [topic] = request.messages.at(-1).content.match(/topic\d/);
    return content.match(new RegExp(`${topic}=(team\\d)`))?.[1] ?? "unknown";
  }
  if (content.includes("Reply with its number")) return "2";
  if (content.includes("Turn each case into a rule")) {
    const [, topic] = request.messages.at(-1).content.match(/Input: .*topic(\d)/);
    return fence(`topic${topic}=team${topic}`);
  }
  const topic = content.match(/INCORRECT\)\nInput: .*topic(\d)/)?.[1] ?? Math.floor(8 * seeded(content, draw)());
  return fence(`${parentOf(request)} topic${topic}=team${topic}`);
}

export function toyRun(folder: string, options: any = {}) {
  const optimizer = paretoSearch({ iterations: 4 });
  return openRun(folder, { task: toyTask, data: split(toyExamples()), optimizer, model: scripted(toy), ...options });
}

export const journalOf = (folder: string) => Deno.readTextFileSync(`${folder}/journal.jsonl`);
