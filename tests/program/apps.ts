// deno-lint-ignore-file no-explicit-any
// Programs, and the server that they call.
import OpenAI from "openai";
import { exactMatch, openRun, program, split } from "reflectory";
import { serve } from "../support/scripted.ts";
import { topicExamples, topicModel, topicReflector } from "../support/topics.ts";

export const KEY = "sk-a-key-that-must-stay-secret";
export const examples = topicExamples(8, 60);

/** A server that knows a topic from a rule or a demonstration. `first` may answer in its place. */
export function topicServer(first: (body: any) => unknown = () => {}) {
  const model = topicModel();
  return serve(async (body) => await first(body) ?? (await model.chat({ messages: body.messages })).text);
}

/** One call through the openai package. */
export async function askWith(url: string, fetch: any, system: string, user: string, model = "m"): Promise<string> {
  const client = new OpenAI({ baseURL: url, apiKey: KEY, fetch });
  const messages = [{ role: "system" as const, content: system }, { role: "user" as const, content: user }];
  return (await client.chat.completions.create({ model, messages })).choices[0].message.content!;
}

/** A program of one prompt. `around` is given its one call to make. */
export function oneCall(
  url: string,
  around = (ask: () => Promise<string>, _input: string, _given: any): unknown => ask(),
  more = {},
) {
  return program({
    prompts: { system: "Name the team." },
    metric: exactMatch(),
    run: (input, given) => around(() => askWith(url, given.fetch, given.prompts.system, input), input, given),
    ...more,
  });
}

export function appRun(folder: string, task: any, more = {}) {
  return openRun(folder, { task, data: split(examples), reflector: topicReflector(), ...more });
}
