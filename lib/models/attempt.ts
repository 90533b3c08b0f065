import { z } from "zod";
import { structureIn } from "../text/json.ts";
import { HandedOver } from "./dispatcher.ts";
import { classify, replyIn } from "./endpoint/failure.ts";
import { readRefusal, type Refusal } from "./endpoint/refusal.ts";
import { CapReached } from "./meter.ts";
import { ModelError, type Reply, toolCallSchema } from "./model.ts";
import { Retry } from "./retry.ts";

const count = z.number().nonnegative().nullish().transform((value) => value ?? undefined);
const replySchema = z.object({
  text: z.string().nullish(),
  toolCalls: z.array(toolCallSchema).optional(),
  finish: z.enum(["stop", "length", "refusal"]).default("stop"),
  chances: z.record(z.string(), z.number().min(0).max(1)).optional(),
  model: z.string().optional(),
  usage: z.object({ input: count, output: count, cached: count, cacheWritten: count, dollars: count }).partial()
    .prefault({}),
}).refine(
  ({ text, toolCalls, finish }) => typeof text === "string" || toolCalls || finish !== "stop",
  "It has no 'text'",
);

/**
 * One attempt of a model's own code: a whole reply, or an error that says whether to try again. It ends when the signal
 * aborts, even if that code pays the signal no heed.
 */
export async function attempt(name: string, signal: AbortSignal | undefined, send: () => unknown): Promise<Reply> {
  const { promise: aborted, reject } = Promise.withResolvers<never>();
  signal?.addEventListener("abort", reject);
  let sent: unknown;
  try {
    sent = await Promise.race([send(), aborted]);
  } catch (error) {
    signal?.throwIfAborted();
    const refusal = refusalIn(error);
    sent = refusal && replyIn(refusal);
    if (!sent) throw refusal ? classify(refusal, { server: name }) : failureOf(error);
  } finally {
    signal?.removeEventListener("abort", reject);
  }
  const { data, error } = replySchema.safeParse(typeof sent === "string" ? { text: sent } : sent);
  if (error) throw new TypeError(`The model ${name} must give a text or a reply:\n${z.prettifyError(error)}`);
  return { ...data, text: data.text ?? "" };
}

/** The SDKs of OpenAI, Anthropic and Google put the HTTP status in `status`, and the AI SDK in `statusCode`. */
export function refusalIn(error: unknown): Refusal | undefined {
  const thrown = Object(error);
  const { statusCode, status = statusCode, message = String(error), code, type } = thrown;
  if (!(status >= 400)) return undefined;
  const body = structureIn(thrown.responseBody) ?? structureIn(thrown.error) ?? structureIn(message);
  const headers = thrown.headers instanceof Headers ? thrown.headers : thrown.responseHeaders;
  return readRefusal(status, body ?? { message, code, type }, headers);
}

function failureOf(error: unknown): unknown {
  if (error instanceof Retry || error instanceof HandedOver || error instanceof CapReached) return error;
  if (error instanceof ModelError) return error.kind === "outage" ? new Retry(error) : error;
  const cause = error instanceof Error ? error : new Error(Object(error).message ?? String(error));
  return new Retry(cause, { charged: true, doubtful: true });
}
