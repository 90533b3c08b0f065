import { Retry } from "../dispatcher.ts";
import { ModelError } from "../model.ts";

/** A server's refusal, whichever envelope it came in. */
export interface Refusal {
  status: number;
  message: string;
  /** The error's `type`, `code` and the like. */
  codes: string[];
  param?: string;
  waitMs?: number;
}

const BILLING = /^(insufficient_quota|credit_balance_exhausted|budget_exceeded)$|_(usage|spend)_limit_exceeded$/;
const FILTERED = /content_filter|content_policy|invalid_prompt|cyber_policy|refusal|moderation/;
/** vLLM, Ollama, LiteLLM and Anthropic have no code for this. */
const TOO_LONG = /context.?(length|window)|prompt is too long/i;

/** Reads an error body. One that came inside a 200 takes its status from its code, or else counts as a 500. */
export function readRefusal(
  status: number,
  body: unknown,
  headers?: Headers,
  redact: (text: string) => string = String,
): Refusal {
  const [outer] = [body].flat() as ({ error?: unknown } | undefined)[]; // Gemini wraps it in an array.
  const inner = outer?.error ?? outer; // Old vLLM has no wrapper.
  const error = (typeof inner === "object" && inner !== null ? inner : { message: inner }) as {
    message?: unknown;
    type?: unknown;
    code?: unknown;
    param?: string;
    metadata?: { error_type?: string; reasons?: unknown };
  };
  const codes = [error.type, error.code, error.metadata?.error_type, error.metadata?.reasons && "moderation"];
  return {
    status: status >= 400 ? status : Number(error.code) >= 400 ? Number(error.code) : 500,
    message: redact(String(error.message ?? JSON.stringify(inner) ?? "no message")).slice(0, 500),
    codes: codes.filter((code) => typeof code === "string"),
    param: error.param,
    waitMs: headers && retryAfter(headers),
  };
}

function retryAfter(headers: Headers): number | undefined {
  const after = headers.get("retry-after") ?? "";
  return [parseFloat(headers.get("retry-after-ms") ?? ""), Number(after || NaN) * 1000, Date.parse(after) - Date.now()]
    .filter(Number.isFinite).map((ms) => Math.max(0, ms))[0];
}

/** What a refusal means for the work. It goes by status and code, since servers word things differently. */
export function classify({ status, message, codes, waitMs }: Refusal, server: string): ModelError | Retry {
  const said = `${server} answered ${status}: ${message}`;
  const has = (pattern: RegExp) => codes.some((code) => pattern.test(code));
  if (status === 402 || has(BILLING)) {
    return new ModelError("fatal", `${said}\nThe account is out of credit. Add some, and the work resumes from here.`);
  }
  if (has(FILTERED)) return new ModelError("rejected", said);
  if (has(/context_length|context_size/) || (status === 400 && TOO_LONG.test(message))) {
    return new ModelError("overflow", said);
  }
  if (status === 401 || status === 403) {
    return new ModelError("fatal", `${said}\nCheck the key: OPENAI_API_KEY, or the 'apiKey' of endpoint().`);
  }
  if (status === 404 || status === 405) {
    return new ModelError("fatal", `${said}\nCheck the model's name and the base URL, which usually ends in /v1.`);
  }
  if (status < 500 && ![408, 409, 429].includes(status)) return new ModelError("rejected", said);
  return new Retry(new ModelError("outage", said), { busy: [429, 503, 529].includes(status), waitMs });
}
