import { z } from "zod";
import { labelChances, LIKELIEST, type TokenChoice } from "../chances.ts";
import { type ChatRequest, DEFAULT_MAX_TOKENS, malformedCall, type Reply, weighedLabels } from "../model.ts";
import { FINISHES } from "../providers.ts";
import { withoutMarkedReasoning, withoutReasoning } from "../reasoning.ts";
import type { Usage } from "../usage.ts";
import type { Body } from "./adaptations.ts";

/** The body of a chat request. Nothing is sent that was not asked for, but for a limit on the reply. */
export function chatBody(request: ChatRequest, tokenField: string): Body {
  const { messages, tools, temperature, format, maxTokens = DEFAULT_MAX_TOKENS } = request;
  return {
    messages,
    tools,
    [tokenField]: maxTokens,
    temperature,
    response_format: format && "schema" in format
      ? { type: "json_schema", json_schema: { name: "reply", schema: format.schema } }
      : undefined,
    ...weighedLabels(request) && { logprobs: true, top_logprobs: LIKELIEST },
  };
}

/** A model that is told not to think may still write the two tags, in this many characters. */
const EMPTY_THOUGHT = 30;

const count = z.number().nullish().transform((n) => n ?? undefined);
const usageSchema = z.object({
  prompt_tokens: count,
  completion_tokens: count,
  total_tokens: count,
  cost: count,
  is_byok: z.boolean().nullish(),
  cost_details: z.object({ upstream_inference_cost: count }).nullish(),
  prompt_tokens_details: z.object({ cached_tokens: count, cache_write_tokens: count }).nullish(),
  cache_creation_input_tokens: count, // LiteLLM's name for it.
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
  system_fingerprint: z.unknown().optional(),
  choices: z.array(z.object({
    finish_reason: z.string().nullish().transform((reason) => reason ?? "").refine((reason) =>
      !FINISHES.failed.test(reason)
    ),
    message: z.object({
      content: z.union([z.string(), z.array(z.object({ text: z.string().default("") }))]).nullish(),
      refusal: z.string().nullish(),
      tool_calls: z.array(toolCall).nullish(),
      reasoning: z.unknown().optional(),
      reasoning_content: z.unknown().optional(),
    }).nullish(),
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

/** What the `usage` of a completion comes to. */
export function readUsage(given: unknown): Usage {
  return usageOf(usageSchema.parse(given));
}

function usageOf(usage: z.infer<typeof usageSchema>): Usage {
  const input = usage?.prompt_tokens;
  const total = usage?.total_tokens;
  // Some servers leave reasoning out of the completion's count, and a few out of the total too.
  const counted = total && input ? Math.max(total - input, usage.completion_tokens ?? 0) : usage?.completion_tokens;
  const reasoning = usage?.completion_tokens_details?.reasoning_tokens ?? 0;
  const output = counted !== undefined && reasoning > counted ? counted + reasoning : counted;
  const cached = usage?.prompt_tokens_details?.cached_tokens;
  const cacheWritten = usage?.prompt_tokens_details?.cache_write_tokens || usage?.cache_creation_input_tokens;
  return { input, output, cached, ...cacheWritten && { cacheWritten }, dollars: costOf(usage) };
}

/** With the user's own key, OpenRouter's cost is only its fee. Without one, the upstream cost repeats it. */
function costOf(usage: z.infer<typeof usageSchema>): number | undefined {
  const { cost, is_byok: isOwnKey, cost_details: details } = usage ?? {};
  const upstream = details?.upstream_inference_cost;
  if (isOwnKey ?? (cost !== undefined && upstream !== undefined && upstream > cost)) {
    return upstream === undefined ? undefined : (cost ?? 0) + upstream;
  }
  return cost;
}

/** A reply, with what its envelope shows of the model and the server. */
export interface Completion extends Reply {
  hasThought?: boolean;
  isOllama?: boolean;
}

/** The reply in a chat completion, or undefined if the body is none. One that is empty for no reason is none. */
export function readCompletion(body: unknown, labels?: readonly string[]): Completion | undefined {
  const { data } = completion.safeParse(body);
  if (!data) return undefined;
  const [{ finish_reason: reason, message, logprobs }] = data.choices;
  const { content, refusal, reasoning, reasoning_content: thought } = message ?? {};
  const whole = Array.isArray(content) ? content.map((part) => part.text).join("") : content ?? "";
  const text = withoutReasoning(whole);
  const toolCalls = FINISHES.malformed.test(reason) ? [malformedCall("")] : message?.tool_calls;
  const finish = FINISHES.cut.test(reason) ? "length" : refusal || FINISHES.refused.test(reason) ? "refusal" : "stop";
  if (finish === "stop" && !toolCalls?.length && (!message || (!reason && text === ""))) return undefined;
  const inText = withoutMarkedReasoning(whole).length < whole.length - EMPTY_THOUGHT;
  return {
    text: refusal || text,
    ...(toolCalls?.length ? { toolCalls } : {}),
    finish,
    usage: usageOf(data.usage),
    ...data.model && { model: data.model },
    ...labels && logprobs && { chances: labelChances(labels, logprobs) },
    hasThought: Boolean(thought || reasoning || inText || data.usage?.completion_tokens_details?.reasoning_tokens),
    isOllama: data.system_fingerprint === "fp_ollama",
  };
}

/** The vectors in an embeddings response, in the order of the texts, or undefined unless there is one for each. */
export function readEmbeddings(body: unknown, texts: number): { vectors: number[][]; usage: Usage } | undefined {
  const { data } = embeddings.safeParse(body);
  if (data?.data.length !== texts) return undefined;
  const vectors = data.data.toSorted((a, b) => a.index - b.index).map((item) => item.embedding);
  return { vectors, usage: { ...usageOf(data.usage), output: 0 } };
}
