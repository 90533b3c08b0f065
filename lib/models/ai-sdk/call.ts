import { isRecord, structureIn } from "../../text/json.ts";
import type { Body } from "../endpoint/adaptations.ts";
import type { Message, Tool, ToolCall } from "../model.ts";

type ProviderOptions = Record<string, Record<string, unknown>>;

/** A body of the chat API, as the options of a model's `doGenerate()`. They are alike in versions 2 to 4. */
export function callOf(body: Body, given: ProviderOptions = {}): object {
  const { messages, temperature, response_format: format } = body;
  const tools = (body.tools as Tool[] | undefined)?.map(({ function: { name, description, parameters } }) => {
    return { type: "function", name, description, inputSchema: parameters ?? { type: "object", properties: {} } };
  });
  const names = new Map(
    messages.flatMap(({ tool_calls }) => tool_calls ?? []).map((call) => [call.id, call.function.name]),
  );
  // OpenAI's provider would ask for its strict mode, which refuses a schema that has an optional field.
  const strictJsonSchema = format?.json_schema?.strict ?? false;
  return {
    prompt: messages.map((message) => turnOf(message, names)),
    maxOutputTokens: body.max_tokens ?? body.max_completion_tokens,
    temperature,
    tools,
    toolChoice: tools && { type: "auto" },
    responseFormat: format && { type: "json", schema: format.json_schema?.schema, name: format.json_schema?.name },
    reasoning: body.reasoning_effort,
    providerOptions: { ...given, openai: { strictJsonSchema, ...given.openai } },
  };
}

function turnOf(
  { role, content, tool_calls: calls, tool_call_id: id = "" }: Message,
  names: Map<string, string>,
): object {
  const text = content ?? "";
  if (role === "system") return { role, content: text };
  if (role === "tool") {
    const output = { type: "text", value: text };
    return { role, content: [{ type: "tool-result", toolCallId: id, toolName: names.get(id) ?? "", output }] };
  }
  return { role, content: [...text || !calls?.length ? [{ type: "text", text }] : [], ...(calls ?? []).map(partOf)] };
}

/** A call keeps what its provider wants back with it, such as Gemini's signature. */
function partOf({ id, function: { name, arguments: written }, ...rest }: ToolCall): object {
  const { providerMetadata, extra_content: extra } = Object(rest);
  const thoughtSignature = extra?.google?.thought_signature;
  return {
    type: "tool-call",
    toolCallId: id,
    toolName: name,
    input: isRecord(written) ? written : structureIn(written) ?? {},
    providerOptions: providerMetadata ?? (thoughtSignature && { google: { thoughtSignature } }),
  };
}
