// All that is particular to a provider. Only a key's variable and the switch for thinking go by the address: the rest
// goes by what a server says, so that it holds behind a gateway too.

/** How much a model is to think before it answers: not at all, or with this effort. `true` is "medium". */
export type Thinking = boolean | "low" | "medium" | "high";

/** The same, as the chat API names it. */
export type Effort = "none" | Exclude<Thinking, boolean>;

const BUDGETS = { low: 1024, medium: 4096, high: 16_384 };

/** The fields of a request by which servers switch thinking. */
export const THINKING_FIELDS = {
  reasoning_effort: (effort: Effort): unknown => effort,
  reasoning: (effort: Effort): unknown => ({ effort }),
  thinking: (effort: Effort): unknown =>
    effort === "none" ? { type: "disabled" } : { type: "enabled", budget_tokens: BUDGETS[effort] },
  chat_template_kwargs: (effort: Effort): unknown => ({
    enable_thinking: effort !== "none",
    thinking: effort !== "none",
  }),
};

/** A hosted API. */
export interface Provider {
  host: RegExp;
  /** The variable that its own clients take their key from. */
  key: string;
  thinking: readonly (keyof typeof THINKING_FIELDS)[];
}

/** Azure, whose hosts are named after the customer's resource. */
export const AZURE: Provider = {
  host: /\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)$/,
  key: "AZURE_OPENAI_API_KEY",
  thinking: ["reasoning_effort"],
};

/** Any other server may be a gateway to any of them. It is sent each field, and any that it refuses is left out. */
const OTHER: Provider = {
  host: /^/,
  key: "OPENAI_API_KEY",
  thinking: ["reasoning_effort", "chat_template_kwargs", "thinking"],
};

const PROVIDERS: readonly Provider[] = [
  { host: /^(\w+\.)?api\.openai\.com$/, key: "OPENAI_API_KEY", thinking: ["reasoning_effort"] },
  AZURE,
  { host: /^api\.anthropic\.com$/, key: "ANTHROPIC_API_KEY", thinking: ["thinking"] },
  { host: /^generativelanguage\.googleapis\.com$/, key: "GEMINI_API_KEY", thinking: ["reasoning_effort"] },
  { host: /^(\w+\.)?openrouter\.ai$/, key: "OPENROUTER_API_KEY", thinking: ["reasoning"] },
  { host: /^api\.groq\.com$/, key: "GROQ_API_KEY", thinking: ["reasoning_effort"] },
  { host: /^api\.deepseek\.com$/, key: "DEEPSEEK_API_KEY", thinking: ["thinking"] },
  { host: /^api\.mistral\.ai$/, key: "MISTRAL_API_KEY", thinking: ["reasoning_effort"] },
  { ...OTHER, host: /^api\.together\.(xyz|ai)$/, key: "TOGETHER_API_KEY" },
  OTHER,
];

/** The provider at a host. */
export function providerAt(host: string): Provider {
  return PROVIDERS.find((provider) => provider.host.test(host))!;
}

/** A setting of thinking as an effort. */
export function effortOf(thinking: Thinking): Effort {
  return thinking === true ? "medium" : thinking || "none";
}

/** What a refusal can mean, whatever its status. */
export type Meaning =
  | "no credit"
  | "daily quota"
  | "bad key"
  | "no such model"
  | "blocked"
  | "cut off"
  | "malformed call"
  | "malformed JSON"
  | "overflow";

/** How to tell it: by one of its codes, or by its words. The first that fits counts. */
export const SIGNS: readonly { means: Meaning; code?: RegExp; words?: RegExp }[] = [
  { means: "malformed call", code: /^tool_use_failed$/ }, // Groq
  { means: "malformed JSON", code: /^json_validate_failed$/ }, // Groq
  { means: "blocked", code: /content_filter|content_policy|invalid_prompt|cyber_policy|refusal|moderation/ },
  { means: "blocked", words: /^Request blocked\b/ }, // OpenRouter's guardrails
  { means: "blocked", words: /ContentPolicyViolationError/ }, // LiteLLM
  { means: "no credit", code: /^(insufficient_quota|credit_balance_exhausted|budget_exceeded)$/ }, // OpenAI, LiteLLM
  { means: "no credit", code: /_(usage|spend)_limit_exceeded$/ }, // OpenAI
  { means: "no credit", words: /credit balance is too low|reached your specified .*usage limits/i }, // Anthropic
  { means: "daily quota", code: /PerDay/, words: /Quota exceeded for metric.*, limit: 0\b/ }, // Gemini
  { means: "bad key", code: /^API_KEY_INVALID$/, words: /API key not valid|pass a valid API key/i }, // Gemini
  { means: "no such model", code: /^invalid_model$/ }, // Mistral
  { means: "no such model", words: /Model Not Exist|is not a valid model ID|Invalid model name/i }, // DeepSeek, gateways
  { means: "cut off", code: /^max_tokens_exceeded$/, words: /Could not finish the message/ }, // OpenRouter, OpenAI
  { means: "overflow", code: /context_length|context_size|^request_too_large$|^string_too_long$/ },
  { means: "overflow", words: /context.?(length|window|size|limit)|(prompt|input) is too long/i },
  { means: "overflow", words: /Request too large/ }, // OpenAI and Groq, for one request over the tokens of a minute
  { means: "overflow", words: /input token count.* exceeds/i }, // Gemini
  { means: "overflow", words: /tokens\W+and\W+max_new_tokens|tokens \+ `max_new_tokens`/ }, // Together
  { means: "overflow", words: /longer than the maximum model length/ }, // vLLM
];

/** How servers name the highest limit on a reply that they take. */
export const HIGHEST_LIMIT: readonly RegExp[] = [
  /supports at most (\d+) completion tokens/, // OpenAI
  /max_tokens: \d+ > (\d+)/, // Anthropic
  /range of max_tokens is \[\d+, (\d+)\]/, // DeepSeek
  /max_(?:completion_)?tokens\W* must be (?:less than or equal to|at most|<=)\W*(\d+)/, // Groq
  /maximum tokens you requested exceeds the model limit of (\d+)/, // Bedrock
];

/** How they name the `room` for a request and its limit together, with the request's `input` or their `total`. */
export const ROOM: readonly RegExp[] = [
  /context length is (?<room>\d+) tokens.* (?:has|contains) (?<input>\d+) input tokens/, // vLLM
  /context length is (?<room>\d+) tokens.* requested (?:about )?(?<total>\d+) tokens/, // Older vLLM, OpenAI, OpenRouter
  /context length is (?<room>\d+) tokens.* requested \d+ output tokens/, // vLLM, when it stopped counting
  /max_new_tokens` must be <= (?<room>\d+)\. Given: (?<input>\d+) `inputs`/, // Together
  /exceed context limit: (?<input>\d+) \+ \d+ > (?<room>\d+)/, // Anthropic
  /Request too large.* Limit (?<room>\d+), Requested (?<total>\d+)/, // OpenAI, Groq
];

/** Finish reasons besides "stop", "length" and "tool_calls". */
export const FINISHES = {
  /** The server gave up part of the way: OpenRouter, vLLM and DeepSeek. */
  failed: /^(error|abort|aborted|insufficient_system_resource)$/,
  /** Gemini adds its reason after a colon. */
  refused: /^(content_filter|refusal)/,
  /** Mistral has a name of its own for a full context. */
  cut: /^(length|model_length|max_tokens)$/,
  /** Gemini. */
  malformed: /MALFORMED_FUNCTION_CALL/i,
};
