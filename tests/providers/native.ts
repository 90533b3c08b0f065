// deno-lint-ignore-file no-explicit-any
// Stand-ins for the native APIs, in the shapes that the AI SDK's own provider packages send and check.
import { createAmazonBedrock } from "@ai-sdk/amazon-bedrock";
import { createAnthropic } from "@ai-sdk/anthropic";
import { createGoogle } from "@ai-sdk/google";
import { createOpenAI } from "@ai-sdk/openai";
import { createAnthropic as createOlderAnthropic } from "anthropic-of-sdk-5";
import { serve } from "../support/scripted.ts";
import { think } from "./jobs.ts";
import { tokensIn } from "./stand-in.ts";

/** Each reply thinks for this many tokens, unless told not to, and finds ten of its input in the cache. */
export const THOUGHT = 600;

interface Api {
  make(baseURL: string): any;
  read(body: any): { system?: any; turns: any[]; limit: number; tools?: any[]; json?: unknown; off?: boolean };
  write(made: { text: string; call?: any; isCut: boolean; input: number; output: number; thought: number }): object;
  error(status: number, message: string): object;
}

const textOf = (content: any): string =>
  typeof content === "string" ? content : content.map((part: any) => part.text ?? "").join("");

const messages: Omit<Api, "make"> = {
  read: (body) => ({
    ...body,
    turns: body.messages,
    limit: body.max_tokens,
    json: body.output_config?.format ?? body.output_format,
    off: body.thinking?.type === "disabled",
  }),
  write: ({ text, call, isCut, input, output }) => ({
    type: "message",
    model: "served",
    content: call ? [{ type: "tool_use", id: "toolu_1", ...call }] : [{ type: "text", text }],
    stop_reason: isCut ? "max_tokens" : call ? "tool_use" : "end_turn",
    usage: { input_tokens: input - 10, cache_read_input_tokens: 10, output_tokens: output },
  }),
  error: (_, message) => ({ type: "error", error: { type: "invalid_request_error", message } }),
};

export const NATIVE: Record<string, Api> = {
  anthropic: { ...messages, make: (baseURL) => createAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-4-5") },
  "anthropic, from SDK 5": {
    ...messages,
    make: (baseURL) => createOlderAnthropic({ baseURL, apiKey: "k" })("claude-sonnet-4-5"),
  },
  google: {
    make: (baseURL) => createGoogle({ baseURL, apiKey: "k" })("gemini-2.5-flash"),
    read: ({ systemInstruction, contents, tools, generationConfig: config }) => ({
      system: systemInstruction?.parts,
      turns: contents.map(({ role, parts }: any) => ({ role: role === "model" ? "assistant" : role, content: parts })),
      limit: config.maxOutputTokens,
      tools,
      json: config.responseMimeType,
      off: config.thinkingConfig?.thinkingBudget === 0,
    }),
    write: ({ text, call, isCut, input, output, thought }) => ({
      candidates: [{
        content: { role: "model", parts: [call ? { functionCall: { name: call.name, args: call.input } } : { text }] },
        finishReason: isCut ? "MAX_TOKENS" : "STOP",
      }],
      usageMetadata: {
        promptTokenCount: input,
        cachedContentTokenCount: 10,
        candidatesTokenCount: output - thought,
        thoughtsTokenCount: thought,
      },
    }),
    error: (code, message) => ({ error: { code, message, status: "FAILED" } }),
  },
  bedrock: {
    make: (baseURL) => createAmazonBedrock({ baseURL, apiKey: "k", region: "us-east-1" })("amazon.nova-pro-v1:0"),
    read: ({ system, messages, inferenceConfig, toolConfig }) => ({
      system,
      turns: messages,
      limit: inferenceConfig.maxTokens,
      tools: toolConfig?.tools.map(({ toolSpec }: any) => toolSpec),
    }),
    write: ({ text, call, isCut, input, output }) => ({
      output: {
        message: { role: "assistant", content: [call ? { toolUse: { toolUseId: "t1", ...call } } : { text }] },
      },
      stopReason: isCut ? "max_tokens" : call ? "tool_use" : "end_turn",
      usage: { inputTokens: input - 10, cacheReadInputTokens: 10, outputTokens: output, totalTokens: input + output },
    }),
    error: (_, message) => ({ message }),
  },
  "openai's responses": {
    make: (baseURL) => createOpenAI({ baseURL, apiKey: "k" })("gpt-5.2"),
    read: ({ input, tools, text, max_output_tokens: limit, reasoning }) => ({
      turns: input.filter(({ role }: any) => role).map((turn: any) => ({
        ...turn,
        role: turn.role.replace("developer", "system"),
      })),
      limit,
      tools,
      json: text?.format,
      off: reasoning?.effort === "none",
    }),
    write: ({ text, call, isCut, input, output }) => ({
      id: "r",
      created_at: 1,
      model: "served",
      output: [
        call
          ? { type: "function_call", id: "f", call_id: "c", name: call.name, arguments: JSON.stringify(call.input) }
          : { type: "message", id: "m", role: "assistant", content: [{ type: "output_text", text, annotations: [] }] },
      ],
      incomplete_details: isCut ? { reason: "max_output_tokens" } : null,
      usage: { input_tokens: input, input_tokens_details: { cached_tokens: 10 }, output_tokens: output },
    }),
    error: (_, message) => ({ error: { message } }),
  },
};

/** A loopback server of a native API, and the SDK's model for it. `refuse` may give a status, a message and headers. */
export function native(name: string, refuse: () => [number, string, Record<string, string>?] | false = () => false) {
  const api = NATIVE[name], billed = { tokens: 0 };
  const server = serve(async (body) => {
    const [status, message, headers] = refuse() || [];
    if (status) return Response.json(api.error(status, message!), { status, headers });
    const { system, turns, limit, tools, json, off } = api.read(body);
    const all = [...system?.length ? [{ role: "system", content: system }] : [], ...turns];
    const asked = all.map(({ role, content }) => ({ role, content: textOf(content) }));
    const isJsonTool = tools?.[0].name === "json"; // The SDK asks some models for JSON through a tool.
    let { text, call } = await think(asked, {
      json: Boolean(json) || isJsonTool,
      tools: Boolean(tools) && !isJsonTool,
    });
    if (isJsonTool) call = { name: "json", input: JSON.parse(text) };
    const thought = off ? 0 : THOUGHT, needed = thought + tokensIn(call ?? text), isCut = needed > limit;
    const counts = { input: 20 + tokensIn(asked), output: Math.min(limit, needed), thought: Math.min(limit, thought) };
    billed.tokens += counts.input + counts.output;
    return Response.json(api.write({ text: isCut ? "" : text, call: isCut ? undefined : call, isCut, ...counts }));
  });
  return { ...server, billed, sdk: api.make(server.url) };
}
