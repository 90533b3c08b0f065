import { z } from "zod";
import { structureIn } from "../../text/json.ts";
import { waitAsked } from "./wait.ts";

/** A server's refusal, whichever envelope it came in. */
export interface Refusal {
  status: number;
  message: string;
  /** The error's `type`, `code` and the like. */
  codes: string[];
  param?: string;
  waitMs?: number;
  /** What the model wrote, where the server refuses that and not the request. */
  generated?: string;
}

const text = z.string().optional().catch(undefined);

const errorSchema = z.object({
  message: z.unknown().optional(),
  detail: z.unknown().optional(),
  type: text,
  code: z.unknown().optional(),
  param: text,
  failed_generation: text,
  // OpenRouter's.
  metadata: z.object({
    error_type: text,
    raw: text,
    reasons: z.unknown().optional(),
    patterns: z.unknown().optional(),
    headers: z.record(z.string().regex(/^[\w-]+$/), z.coerce.string().regex(/^[ -~]*$/)).optional().catch(undefined),
  }).optional().catch(undefined),
  // Gemini's.
  details: z.array(z.object({
    reason: text,
    retryDelay: text,
    violations: z.array(z.object({ quotaId: text })).optional().catch(undefined),
  })).optional().catch(undefined),
});

/** Reads an error body. One that came inside a 200 takes its status from its code, or else counts as a 500. */
export function readRefusal(
  given: number,
  body: unknown,
  headers?: HeadersInit,
  redact: (text: string) => string = String,
): Refusal {
  const inner = unwrapped(body);
  const error = errorSchema.safeParse(inner).data ?? errorSchema.parse({ message: inner });
  const { metadata, details = [] } = error;
  const status = given >= 400 ? given : Number(error.code) >= 400 ? Number(error.code) : 500;
  const own = wordsOf(error.message ?? error.detail ?? inner);
  const upstream = metadata?.raw && readRefusal(status, structureIn(metadata.raw) ?? metadata.raw).message;
  const message = redact([own, upstream].filter(Boolean).join(": ")).slice(0, 2000);
  const codes = [
    error.type,
    error.code,
    metadata?.error_type,
    (metadata?.reasons ?? metadata?.patterns) && "moderation",
    ...details.flatMap(({ reason, violations = [] }) => [reason, ...violations.map(({ quotaId }) => quotaId)]),
  ];
  const delay = details.find(({ retryDelay }) => retryDelay)?.retryDelay;
  const said = new Headers([...new Headers(headers), ...Object.entries(metadata?.headers ?? {})]);
  return {
    status,
    message,
    codes: codes.filter((code) => typeof code === "string"),
    param: error.param,
    waitMs: waitAsked(status, said, message, delay),
    generated: error.failed_generation,
  };
}

/** Gemini wraps the envelope in an array, and Mistral and old vLLM have none. */
function unwrapped(body: unknown): unknown {
  const [outer] = [body].flat() as ({ error?: unknown } | undefined)[];
  return outer?.error ?? outer;
}

/** A validator's list of faults, without the parts of the request that it quotes. */
const faultsSchema = z.array(z.object({ loc: z.array(z.unknown()).default([]), msg: z.string() })).min(1);

function wordsOf(message: unknown): string {
  if (typeof message === "string") return message;
  const { data: faults } = faultsSchema.safeParse(Object(message).detail ?? message);
  return faults?.map(({ loc, msg }) => `${loc.join(".")}: ${msg}`).join("; ") ?? JSON.stringify(message) ??
    "no message";
}
