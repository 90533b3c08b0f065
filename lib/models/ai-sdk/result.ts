import { z } from "zod";
import { malformedCall, ModelError, type Reply, type ToolCall } from "../model.ts";
import { FINISHES } from "../providers.ts";
import { withoutReasoning } from "../reasoning.ts";
import type { Usage } from "../usage.ts";
import { Retry } from "../retry.ts";

const count = z.number().optional().catch(undefined);

/** Version 2 has flat counts, and in it some providers leave reasoning out of the output's. */
const usageSchema = z.union([
  z.object({
    inputTokens: z.object({ total: count, cacheRead: count, cacheWrite: count }),
    outputTokens: z.object({ total: count, reasoning: count }),
  }).transform(({ inputTokens: { total: input, cacheRead: cached, cacheWrite: cacheWritten }, outputTokens }) => {
    return { input, output: outputTokens.total, cached, cacheWritten, reasoning: outputTokens.reasoning };
  }),
  z.object({
    inputTokens: count,
    outputTokens: count,
    totalTokens: count,
    cachedInputTokens: count,
    reasoningTokens: count,
  })
    .transform(({ inputTokens: input, outputTokens: own, totalTokens: total, cachedInputTokens, reasoningTokens }) => {
      const output = total && input ? Math.max(total - input, own ?? 0) : own;
      return { input, output, cached: cachedInputTokens, reasoning: reasoningTokens };
    }),
]);

const resultSchema = z.object({
  content: z.array(z.object({
    type: z.string(),
    text: z.string().default(""),
    toolCallId: z.string().default(""),
    toolName: z.string().default(""),
    input: z.string().default("").catch(""),
    providerExecuted: z.boolean().optional(),
    providerMetadata: z.unknown().optional(),
  })),
  finishReason: z.union([
    z.string().transform((unified) => ({ unified, raw: undefined })),
    z.object({ unified: z.string(), raw: z.string().nullish() }),
  ]),
  usage: usageSchema,
  response: z.object({ modelId: z.string().min(1).optional() }).optional().catch(undefined),
  providerMetadata: z.object({ gateway: z.object({ cost: z.coerce.number() }) }).optional().catch(undefined),
  warnings: z.array(z.object({ feature: z.string().optional(), setting: z.string().optional() })).catch([]),
});

/** What a model's `doGenerate()` gave: the reply, whether the model thought, and the settings that it did not take. */
export function readResult(name: string, result: unknown): { reply: Reply; hasThought: boolean; ignored: string[] } {
  const { data, error } = resultSchema.safeParse(result);
  if (error) throw new ModelError("fatal", `Cannot read the AI SDK's result for ${name}:\n${z.prettifyError(error)}`);
  const { content, finishReason: { unified, raw }, usage: { reasoning, ...counts }, response } = data;
  const usage: Usage = { ...counts, dollars: data.providerMetadata?.gateway.cost };
  const parts = Object.groupBy(content, ({ type, providerExecuted }) => providerExecuted ? "own" : type);
  const text = withoutReasoning((parts.text ?? []).map((part) => part.text).join(""));
  const isMalformed = FINISHES.malformed.test(raw ?? "");
  const toolCalls = isMalformed ? [malformedCall("")] : parts["tool-call"]?.map((part): ToolCall => {
    const { toolCallId: id, toolName: name, input, providerMetadata } = part;
    return {
      id,
      type: "function",
      function: { name, arguments: input },
      ...providerMetadata ? { providerMetadata } : {},
    };
  });
  const finish = unified === "length" ? "length" : unified === "content-filter" ? "refusal" : "stop";
  const isEmpty = text === "" && !toolCalls && (unified === "other" || unified === "unknown");
  if (!isMalformed && (unified === "error" || FINISHES.failed.test(raw ?? "") || isEmpty)) {
    throw new Retry(new ModelError("outage", `${name} gave up on its reply: ${raw ?? unified}`), { charged: usage });
  }
  return {
    reply: { text, ...toolCalls && { toolCalls }, finish, usage, ...response?.modelId && { model: response.modelId } },
    hasThought: Boolean(reasoning || parts.reasoning),
    ignored: data.warnings.flatMap(({ feature, setting }) => feature ?? setting ?? []),
  };
}
