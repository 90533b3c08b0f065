// deno-lint-ignore-file no-explicit-any
// Real clients call each API through the given fetch, streamed and not, with one round of a tool.
import assert from "node:assert/strict";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createOpenAI } from "@ai-sdk/openai";
import { generateText, stepCountIs, streamText, tool } from "ai";
import OpenAI from "openai";
import { evaluate, exactMatch, program } from "reflectory";
import { z } from "zod";
import { refusal, scratch, serve } from "../support/scripted.ts";

const stream = (...events: any[]) =>
  new Response(
    events.map((data) => `${data.type ? `event: ${data.type}\n` : ""}data: ${JSON.stringify(data)}\n\n`).join(""),
    {
      headers: { "content-type": "text/event-stream" },
    },
  );

const ARGUMENTS = '{"key":"7"}';

/** Each answers "Tuesday" once the request has the tool's result, and calls the tool before that. It bills 100 and 10. */
const APIS: Record<string, (body: any, isDone: boolean) => Response> = {
  completions({ stream: isStreamed, stream_options: options }, isDone) {
    const usage = { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 40 } };
    const call = (part: object) => ({ tool_calls: [{ index: 0, id: "c", type: "function", function: part }] });
    const finish_reason = isDone ? "stop" : "tool_calls";
    if (!isStreamed) {
      const message = isDone ? { content: "Tuesday" } : call({ name: "orders", arguments: ARGUMENTS });
      return Response.json({
        choices: [{ index: 0, finish_reason, message: { role: "assistant", ...message } }],
        usage,
      });
    }
    const deltas = isDone
      ? [{ content: "Tues" }, { content: "day" }]
      : [call({ name: "orders", arguments: ARGUMENTS.slice(0, 4) }), call({ arguments: ARGUMENTS.slice(4) })];
    return stream(
      ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
      { choices: [{ index: 0, delta: {}, finish_reason }] },
      ...options?.include_usage ? [{ choices: [], usage }] : [],
    );
  },
  responses({ stream: isStreamed }, isDone) {
    const item = isDone
      ? {
        type: "message",
        id: "m",
        role: "assistant",
        content: [{ type: "output_text", text: "Tuesday", annotations: [] }],
      }
      : { type: "function_call", id: "f", call_id: "c", name: "orders", arguments: ARGUMENTS, status: "completed" };
    const usage = { input_tokens: 100, output_tokens: 10, input_tokens_details: { cached_tokens: 40 } };
    const response = { id: "r", created_at: 1, model: "m", output: [item], usage };
    return !isStreamed ? Response.json(response) : stream(
      { type: "response.created", response },
      { type: "response.output_item.added", output_index: 0, item },
      ...isDone ? [{ type: "response.output_text.delta", item_id: "m", output_index: 0, delta: "Tuesday" }] : [],
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response },
    );
  },
  messages({ stream: isStreamed }, isDone) {
    const block = isDone
      ? { type: "text", text: "Tuesday" }
      : { type: "tool_use", id: "c", name: "orders", input: { key: "7" } };
    const stop_reason = isDone ? "end_turn" : "tool_use";
    const usage = { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 10 };
    const delta = isDone
      ? { type: "text_delta", text: "Tuesday" }
      : { type: "input_json_delta", partial_json: ARGUMENTS };
    return !isStreamed ? Response.json({ type: "message", content: [block], stop_reason, usage }) : stream(
      { type: "message_start", message: { id: "m", role: "assistant", usage: { ...usage, output_tokens: 1 } } },
      { type: "content_block_start", index: 0, content_block: { ...block, ...isDone ? { text: "" } : { input: {} } } },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason }, usage: { output_tokens: 10 } },
      { type: "message_stop" },
    );
  },
};

const answering = (body: any, { url }: Request) =>
  APIS[url.split("/").at(-1)!](body, JSON.stringify(body).includes("arrives"));
const examples = [{ id: "1", input: "When does order 7 come?", target: "Tuesday" }];
const prices = { m: { input: 2, cachedInput: 1, output: 10 } };

const CLIENTS: Record<string, (settings: any) => any> = {
  "OpenAI's chat": (settings) => createOpenAI(settings).chat("m"),
  "OpenAI's responses": (settings) => createOpenAI(settings).responses("m"),
  "Anthropic's messages": (settings) => createAnthropic(settings)("m"),
};

for (const [name, modelOf] of Object.entries(CLIENTS)) {
  for (const ask of [generateText, streamText]) {
    Deno.test(`${name}, by ${ask.name}: each call is priced, traced and cached`, async () => {
      using folder = scratch();
      await using server = serve(answering);
      const task = program({
        prompts: { system: "You help.", ordersTool: "Finds an order." },
        metric: exactMatch(),
        prices,
        async run(prompt, { prompts, fetch }) {
          const orders = tool({
            description: prompts.ordersTool,
            inputSchema: z.object({ key: z.string() }),
            execute: () => "It arrives on Tuesday",
          });
          const model = modelOf({ baseURL: server.url, apiKey: "k", fetch });
          return await (await (ask as any)({
            model,
            system: prompts.system,
            prompt,
            tools: { orders },
            maxOutputTokens: 50,
            stopWhen: stepCountIs(3),
          })).text;
        },
      });
      const options = { task, examples, cache: `${folder.path}/replies.sqlite` };
      const { score, spent, outcomes } = await evaluate(options);
      assert.deepEqual([score, spent.calls, spent.tokens, Math.round(spent.dollars * 1e6)], [1, 2, 220, 2 * 260]);
      const { "call 1": first, "call 2": second } = Object(outcomes[0]).trace;
      assert.deepEqual([first.text, second.text], [
        'system: [the prompt "system"]\nuser: When does order 7 come?\nm replied: orders({"key":"7"})',
        "tool: It arrives on Tuesday\nm replied: Tuesday",
      ]);
      assert.deepEqual(first.prompts, {
        system: "the system message",
        ordersTool: "the description of the tool orders",
      });
      assert.deepEqual([(await evaluate(options)).outcomes, server.requests.length], [outcomes, 2]);
    });
  }
}

Deno.test("a chat stream is counted though the program did not ask, and one that breaks off is asked for again", async () => {
  const broken = () => stream({ choices: [{ delta: { content: "Tu" } }] });
  const strict = (body: any) => body.stream_options && refusal(422, { message: "stream_options: not permitted" });
  const cases: [(body: any, count: number) => any, number, number][] = [
    [() => {}, 1, 0],
    [(_, count) => count === 1 && broken(), 2, 1],
    [(_, count) => count === 1 && stream({ error: { message: "Overloaded" } }), 2, 0],
    [strict, 2, 1],
  ];
  for (const [trouble, calls, unmetered] of cases) {
    await using server = serve((body) => trouble(body, server.requests.length) || APIS.completions(body, true));
    const task = program({
      prompts: { system: "You help." },
      metric: exactMatch(),
      async run(_, { prompts, fetch }) {
        const client = new OpenAI({ baseURL: server.url, apiKey: "k", fetch });
        const chunks = await client.chat.completions.create({
          model: "m",
          stream: true,
          messages: [{ role: "user", content: prompts.system }],
        });
        return (await Array.fromAsync(chunks)).map((chunk) => chunk.choices[0].delta.content).join("");
      },
    });
    assert.partialDeepStrictEqual(await evaluate({ task, examples }), { score: 1, spent: { calls, unmetered } });
  }
});
