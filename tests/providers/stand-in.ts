// deno-lint-ignore-file no-explicit-any
import { serve } from "../support/scripted.ts";
import { think } from "./jobs.ts";

export const tokensIn = (value: unknown) => Math.ceil(JSON.stringify(value).length / 4);

/** What a server's rules can see of a request. */
export interface Asked {
  body: any;
  headers: Headers;
  input: number;
  limit: number;
  /** Every call in its earlier turns. */
  calls: any[];
}

/** How a server departs from a plain one. */
export interface Habits {
  /** The tokens that it thinks for, which count against the limit. */
  thought?(body: any): number;
  /** The first of these that gives a response has the last word. */
  rules?: ((asked: Asked) => Response | false | undefined | "" | 0)[];
  /** Changes a completion before it is sent. */
  reply?(completion: any, asked: Asked): unknown;
}

/** A loopback server of the chat API, which counts tokens and cuts a reply at its limit. */
export function standIn({ thought = () => 0, rules = [], reply = () => {} }: Habits = {}) {
  return serve(async (body, { headers }) => {
    if (!body.messages) return new Response(null, { status: 404 }); // A gateway may ask for the list of models.
    const { messages, tools, response_format: format } = body, limit = body.max_completion_tokens ?? body.max_tokens;
    const calls = messages.flatMap((message: any) => message.tool_calls ?? []);
    const asked = { body, headers, input: tokensIn(messages), limit, calls };
    for (const rule of rules) {
      const refusal = rule(asked);
      if (refusal) return refusal;
    }
    const { text, call } = await think(messages, { json: Boolean(format), tools: Boolean(tools) });
    const reasoning = Math.min(limit, thought(body));
    const needed = thought(body) + tokensIn(call ?? text);
    const isCut = needed > limit;
    const made = call && !isCut && { name: call.name, arguments: JSON.stringify(call.input) };
    const message = {
      content: text.slice(0, 4 * (limit - reasoning)),
      ...made && { tool_calls: [{ id: "abcDEF123", type: "function", function: made }] },
    };
    const usage = {
      prompt_tokens: asked.input,
      completion_tokens: Math.min(limit, needed),
      completion_tokens_details: { reasoning_tokens: reasoning },
    };
    const completion = {
      choices: [{ finish_reason: isCut ? "length" : made ? "tool_calls" : "stop", message }],
      usage,
    };
    return Response.json(reply(completion, asked) ?? completion);
  });
}

/** Lets some requests through in each stretch of time, and gives any other the milliseconds that are left of it. */
export function allowance(requests: number, ms: number): () => number {
  let [until, used] = [0, 0];
  return () => {
    if (performance.now() >= until) [until, used] = [performance.now() + ms, 0];
    return ++used > requests ? Math.ceil(until - performance.now()) || 1 : 0;
  };
}

/** Is true on the first of every so many times. */
export function every(times: number): () => boolean {
  let count = 0;
  return () => count++ % times === 0;
}
