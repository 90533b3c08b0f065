import { z } from "zod";
import { labelChances, LIKELIEST, type TokenChoice } from "../chances.ts";
import { type ChatRequest, DEFAULT_MAX_TOKENS, type Reply, weighedLabels } from "../model.ts";
import { withoutReasoning } from "../reasoning.ts";
import type { Usage } from "../usage.ts";
import type { Refusal } from "./failure.ts";

/** What servers disagree on. */
export interface Dialect {
  tokenField: "max_tokens" | "max_completion_tokens";
  takesTemperature: boolean;
  givesLogprobs: boolean;
}

/** The body of a chat request. Nothing is sent that was not asked for, but for a limit on the reply. */
export function chatBody(request: ChatRequest, dialect: Dialect): Record<string, unknown> {
  const { messages, tools, temperature, format, maxTokens = DEFAULT_MAX_TOKENS } = request;
  return {
    messages,
    tools,
    [dialect.tokenField]: maxTokens,
    temperature: dialect.takesTemperature ? temperature : undefined,
    response_format: format && "schema" in format
      ? { type: "json_schema", json_schema: { name: "reply", schema: format.schema } }
      : undefined,
    ...dialect.givesLogprobs && weighedLabels(request) && { logprobs: true, top_logprobs: LIKELIEST },
  };
}

/** The change of dialect that a refusal asks for, if any. */
export function adaptation(refusal: Refusal, body: object): { change: Partial<Dialect>; notice: string } | undefined {
  const sent = body as Record<string, unknown>;
  // Servers refuse these under several statuses and in many words, and the work can do without them.
  if (sent.logprobs && /log_?probs/i.test(`${refusal.param} ${refusal.message}`)) {
    return { change: { givesLogprobs: false }, notice: "logprobs, so prompts are compared by their answers alone" };
  }
  if (refusal.status !== 400 && refusal.status !== 422) return undefined;
  const unsupported = /unsupported|not support|unrecognized|unknown|deprecated|not permitted|only the default/i;
  const refuses = (field: string) =>
    sent[field] !== undefined && (refusal.param ? refusal.param === field : refusal.message.includes(field)) &&
    unsupported.test([...refusal.codes, refusal.message].join(" "));
  if (refuses("max_tokens")) {
    return { change: { tokenField: "max_completion_tokens" }, notice: "max_tokens, so max_completion_tokens is sent" };
  }
  if (refuses("temperature")) {
    return { change: { takesTemperature: false }, notice: "the temperature, so its own default is used" };
  }
}

const count = z.number().nullish().transform((n) => n ?? undefined);
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  cost: count,
  prompt_tokens_details: z.object({ cached_tokens: count }).nullish(),
  completion_tokens_details: z.object({ reasoning_tokens: count }).nullish(),
}).nullish().catch(undefined);

const toolCall = z.looseObject({ // Loose, since Gemini wants its own fields sent back.
  id: z.string().default(""),
  type: z.literal("function").default("function"),
  function: z.object({ name: z.string(), arguments: z.unknown().transform(asJson) }),
});

const logprob = z.object({ token: z.string(), logprob: z.number() });
const logprobs = z.object({ content: z.array(logprob.extend({ top_logprobs: z.array(logprob) })) })
  .transform(({ content }) =>
    content.map(({ token, top_logprobs: top }): TokenChoice => ({
      token,
      likeliest: top.map(({ token, logprob }) => [token, Math.exp(logprob)]),
    }))
  ).optional().catch(undefined);

const completion = z.object({
  model: z.string().min(1).optional().catch(undefined),
  choices: z.array(z.object({
    finish_reason: z.string().nullish().refine((reason) => reason !== "error" && reason !== "abort"),
    message: z.object({
      content: z.union([z.string(), z.array(z.object({ text: z.string().default("") }))]).nullish(),
      refusal: z.string().nullish(),
      tool_calls: z.array(toolCall).nullish(),
    }),
    logprobs,
  })).min(1),
  usage: usageSchema,
});

const embeddings = z.object({
  data: z.array(z.object({ index: z.number().default(0), embedding: z.array(z.number()) })),
  usage: usageSchema,
});

function asJson(value: unknown): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? {});
}

function readUsage(usage: z.infer<typeof usageSchema>): Usage {
  const input = usage?.prompt_tokens;
  const total = usage?.total_tokens;
  // Some servers leave reasoning out of the completion's count, and a few out of the total too.
  const counted = total && input ? Math.max(total - input, usage.completion_tokens ?? 0) : usage?.completion_tokens;
  const reasoning = usage?.completion_tokens_details?.reasoning_tokens ?? 0;
  const output = counted !== undefined && reasoning > counted ? counted + reasoning : counted;
  return { input, output, cached: usage?.prompt_tokens_details?.cached_tokens, dollars: usage?.cost };
}

/** The reply in a chat completion, or undefined if the body is none. One that is empty for no reason is none. */
export function readCompletion(body: unknown, labels?: readonly string[]): Reply | undefined {
  const { data } = completion.safeParse(body);
  if (!data) return undefined;
  const [{ finish_reason: reason, message: { content, refusal, tool_calls: toolCalls }, logprobs }] = data.choices;
  const text = Array.isArray(content) ? content.map((part) => part.text).join("") : content ?? "";
  if (!reason && !refusal && !toolCalls?.length && withoutReasoning(text).trim() === "") return undefined;
  return {
    text: refusal || withoutReasoning(text),
    ...(toolCalls?.length ? { toolCalls } : {}),
    finish: reason === "length" ? "length" : refusal || reason === "content_filter" ? "refusal" : "stop",
    usage: readUsage(data.usage),
    ...data.model && { model: data.model },
    ...labels && logprobs && { chances: labelChances(labels, logprobs) },
  };
}

/** The vectors in an embeddings response, in the order of the texts, or undefined unless there is one for each. */
export function readEmbeddings(body: unknown, texts: number): { vectors: number[][]; usage: Usage } | undefined {
  const { data } = embeddings.safeParse(body);
  if (data?.data.length !== texts) return undefined;
  const vectors = data.data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding);
  return { vectors, usage: { ...readUsage(data.usage), output: 0 } };
}
