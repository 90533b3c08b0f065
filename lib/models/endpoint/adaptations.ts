// The ways in which servers want a request changed. Each is taken up when a refusal asks for it, and not before.
import { digest } from "../../text/digest.ts";
import { isRecord } from "../../text/json.ts";
import type { Message, ToolCall } from "../model.ts";
import { THINKING_FIELDS } from "../providers.ts";

/** A chat request as it is sent. */
export interface Body extends Record<string, unknown> {
  messages: Message[];
  response_format?: { type: string; json_schema?: { name: string; schema: object; strict?: boolean } };
}

/** One such change. */
export interface Adaptation {
  /** All of these are in the refusal's parameter, codes or message. */
  when: readonly RegExp[];
  /** It need not have the status 400 or 422. */
  anyStatus?: boolean;
  /** It holds only for requests that have the same value in this field. */
  scope?: string;
  /** The changed body, or nothing if it does not apply. */
  change(body: Body): Body | undefined;
  /** What the user is told of the changed body, after the model's name. */
  notice?(changed: Body): string | undefined;
}

const UNKNOWN =
  /unsupported.?param|unrecognized|unknown (name|param|field)|not permitted|is unsupported|not support param|not enabled/i;
const UNSUPPORTED = RegExp(`${UNKNOWN.source}|unsupported|not support|unknown|deprecated|only the default`, "i");

const SCHEMA = /response_format|schema/i;
const THINKING = /reasoning|thinking/i;
const thinkingFields = Object.keys(THINKING_FIELDS);

function without(body: Body, ...fields: string[]): Body {
  return { ...body, ...Object.fromEntries(fields.map((field) => [field, undefined])) };
}

function withMessages(body: Body, change: (message: Message) => Message): Body {
  return { ...body, messages: body.messages.map(change) };
}

function withCalls(message: Message, change: (call: ToolCall) => object): Message {
  return { ...message, tool_calls: message.tool_calls?.map((call) => ({ ...call, ...change(call) })) };
}

function unswitched(body: Body): string | undefined {
  return thinkingFields.some((field) => body[field]) ? undefined : "takes no switch for thinking, so its default holds";
}

/** Asks for a little thought in place of less. */
function raiseEffort(from: string, to: string): Adaptation {
  return {
    when: [THINKING],
    change(body) {
      if (body.reasoning_effort !== from && Object(body.reasoning).effort !== from) return undefined;
      const field = body.reasoning_effort ? { reasoning_effort: to } : { reasoning: { effort: to } };
      return { ...without(body, ...thinkingFields), ...field };
    },
    notice: () => "cannot have its thinking switched off, so it is asked for the least that it takes",
  };
}

/** A schema whose objects take no properties but those that they list. */
function closed(schema: unknown): unknown {
  if (Array.isArray(schema)) return schema.map(closed);
  if (!isRecord(schema)) return schema;
  const inner = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
  return schema.type === "object" && schema.properties ? { additionalProperties: false, ...inner } : inner;
}

/** In the order in which they are tried, and made. */
export const ADAPTATIONS: readonly Adaptation[] = [
  { // Servers refuse these under several statuses and in many words, and the work can do without them.
    when: [/log_?probs/i],
    anyStatus: true,
    change: (body) => without(body, "logprobs", "top_logprobs"),
    notice: () => "refuses logprobs, so prompts are compared by their answers alone",
  },
  { // OpenAI's reasoning models.
    when: [/max_tokens/, UNSUPPORTED],
    change: (body) => ({ max_completion_tokens: body.max_tokens, ...without(body, "max_tokens") }),
    notice: () => "refuses max_tokens, so max_completion_tokens is sent",
  },
  { // The same, and Anthropic's while they think.
    when: [/temperature/, RegExp(`${UNSUPPORTED.source}|may only be set`, "i")],
    change: (body) => without(body, "temperature"),
    notice: () => "refuses the temperature, so its own default is used",
  },
  { // Gemini 3, for a call that it did not write. This value is Google's own way round the check.
    when: [/thought_signature/],
    change: (body) =>
      withMessages(body, (message) =>
        withCalls(message, (call) => ({
          extra_content: Object(call).extra_content ??
            { google: { thought_signature: "skip_thought_signature_validator" } },
        }))),
  },
  { // DeepSeek, for a turn that it did not write.
    when: [/reasoning_content/, /passed back|missing/i],
    change: (body) =>
      withMessages(body, (message) => message.role === "assistant" ? { reasoning_content: " ", ...message } : message),
  },
  { // Mistral.
    when: [/call id/i, /length of 9/],
    change(body) {
      const short = (id?: string) => id === undefined || /^[a-z\d]{9}$/i.test(id) ? id : digest(id).slice(0, 9);
      return withMessages(body, (message) => ({
        ...withCalls(message, ({ id }) => ({ id: short(id) })),
        tool_call_id: short(message.tool_call_id),
      }));
    },
  },
  { // Anthropic.
    when: [SCHEMA, /strict|additionalProperties/],
    scope: "response_format",
    change(body) {
      const given = body.response_format?.json_schema;
      const json_schema = given && { ...given, schema: closed(given.schema) as object, strict: true };
      return json_schema && { ...body, response_format: { type: "json_schema", json_schema } };
    },
  },
  { // DeepSeek takes no schema, and others take only some.
    when: [SCHEMA],
    scope: "response_format",
    change(body) {
      const schema = body.response_format?.json_schema?.schema;
      if (!schema) return undefined;
      const demand = `Reply with JSON alone, by this schema: ${JSON.stringify(schema)}`;
      const [first, ...rest] = body.messages;
      const messages: Message[] = first.role === "system"
        ? [{ ...first, content: `${first.content}\n\n${demand}` }, ...rest]
        : [{ role: "system", content: demand }, first, ...rest];
      return { ...body, messages, response_format: { type: "json_object" } };
    },
    notice: () => "refuses a schema, so it is added to the system message, as your application must then do too",
  },
  {
    when: [/response_format|json_object/],
    scope: "response_format",
    change: (body) => body.response_format?.json_schema ? undefined : without(body, "response_format"),
  },
  { // Anthropic's later models take no budget.
    when: [/thinking/, /adaptive/],
    change: (body) => Object(body.thinking).budget_tokens && { ...body, thinking: { type: "adaptive" } },
  },
  ...thinkingFields.map((field): Adaptation => ({
    when: [RegExp(`\\b${field}\\b(?! effort)`), UNKNOWN],
    change: (body) => without(body, field),
    notice: unswitched,
  })),
  { // GPT-5.6 on the chat API.
    when: [/tools with reasoning_effort/],
    change: (body) => body.tools ? { ...body, reasoning_effort: "none" } : undefined,
    notice: () => 'refuses tools while it thinks, so requests with tools have reasoning_effort "none"',
  },
  raiseEffort("none", "minimal"),
  raiseEffort("minimal", "low"),
  {
    when: [THINKING, RegExp(`${UNSUPPORTED.source}|must be one of`, "i")],
    change: (body) => without(body, ...thinkingFields),
    notice: unswitched,
  },
];
