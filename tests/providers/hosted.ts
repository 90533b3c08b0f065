// deno-lint-ignore-file no-explicit-any
// Stand-ins for the hosted APIs, and for vLLM. Each refuses what its sources say, in the words that a client goes by.
// A rate limit's minute is shortened to a tenth of a second.
import { refusal } from "../support/scripted.ts";
import { allowance, every, type Habits } from "./stand-in.ts";

const unknownIn = (body: any, ...fields: string[]) => fields.find((field) => field in body);
const invalid = (message: string, more = {}) => refusal(400, { type: "invalid_request_error", message, ...more });

/** openai/openai-openapi; BerriAI/litellm#34569 for tools; spiceai/spiceai#7126 for the limit as a 400. */
export function openAI(): Habits {
  const wait = allowance(40, 100);
  const thought = (body: any) => body.reasoning_effort === "none" ? 0 : 3000;
  return {
    thought,
    rules: [
      ({ body }) => {
        const param = unknownIn(body, "chat_template_kwargs", "thinking");
        return param && invalid(`Unknown parameter: '${param}'.`, { param, code: "unknown_parameter" });
      },
      ({ body }) => {
        const param = unknownIn(body, "max_tokens", "logprobs");
        return param && invalid(`Unsupported parameter: '${param}'`, { param, code: "unsupported_parameter" });
      },
      ({ body }) =>
        (body.temperature ?? 1) !== 1 &&
        invalid("Unsupported value", { param: "temperature", code: "unsupported_value" }),
      ({ body }) =>
        body.tools && body.reasoning_effort !== "none" &&
        invalid("Function tools with reasoning_effort are not supported", { param: "reasoning_effort" }),
      ({ body, limit }) =>
        limit < 500 && thought(body) > 0 && invalid("Could not finish the message because max_tokens"),
      () => {
        const ms = wait();
        return ms && refusal(429, { code: "rate_limit_exceeded", message: `Please try again in ${ms}ms.` });
      },
    ],
  };
}

/** MicrosoftDocs/azure-ai-docs: reasoning.md and quota.md. */
export function azure(): Habits {
  const wait = allowance(40, 100);
  return {
    thought: () => 600,
    rules: [
      ({ body }) =>
        "max_tokens" in body && invalid("'max_tokens' is not supported with this model", { param: "max_tokens" }),
      () => {
        const ms = wait();
        return ms && refusal(429, { code: "429" }, { "retry-after-ms": `${ms}` });
      },
    ],
  };
}

/** Its page on the OpenAI SDK; chrisvel/tududi#1383 for `strict`; sipeed/picoclaw#2939 for the temperature. */
export function anthropic(): Habits {
  const isOverloaded = every(25);
  return {
    thought: (body) => body.thinking?.type === "enabled" ? 900 : 0,
    rules: [
      () => isOverloaded() && refusal(529, { type: "overloaded_error" }),
      ({ body }) => "temperature" in body && invalid("`temperature` is deprecated for this model."),
      ({ body, limit }) =>
        body.thinking?.budget_tokens >= limit && invalid("`max_tokens` must be greater than `thinking.budget_tokens`"),
      ({ body: { response_format: format } }) =>
        format && format.json_schema?.strict !== true && invalid("response_format.json_schema.strict: Field required"),
      ({ body: { response_format: format } }) =>
        format && format.json_schema.schema.additionalProperties !== false &&
        invalid("schema: For 'object' type, 'additionalProperties' must be explicitly set to false"),
    ],
  };
}

export function geminiRefusal(code: number, message: string, details: object[] = []) {
  return Response.json([{ error: { code, message, details } }], { status: code });
}

/** openai/openai-agents-python#2137 for signatures; google-gemini/gemini-cli#8437 for the body of a 429. */
export function gemini(): Habits {
  const wait = allowance(40, 100);
  return {
    thought: () => 1200,
    rules: [
      ({ body }) => {
        const name = unknownIn(body, "logprobs", "chat_template_kwargs", "thinking");
        return name && geminiRefusal(400, `Invalid JSON payload received. Unknown name "${name}": Cannot find field.`);
      },
      ({ body }) => body.reasoning_effort === "none" && geminiRefusal(400, "This model only works in thinking mode."),
      ({ calls }) =>
        calls.some((call) => !call.extra_content?.google?.thought_signature) &&
        geminiRefusal(400, "Function call is missing a thought_signature in functionCall parts."),
      () => {
        const ms = wait();
        const violations = [{ quotaId: "GenerateRequestsPerMinutePerProjectPerModel-FreeTier" }];
        return ms &&
          geminiRefusal(429, "You exceeded your current quota", [{ violations }, { retryDelay: `${ms / 1000}s` }]);
      },
    ],
    reply({ usage }) { // Only the total has the thought.
      usage.total_tokens = usage.prompt_tokens + usage.completion_tokens;
      usage.completion_tokens -= usage.completion_tokens_details.reasoning_tokens;
      delete usage.completion_tokens_details;
    },
  };
}

/** OpenRouterTeam/docs: errors-and-debugging.mdx and usage-accounting.mdx. */
export function openRouter(): Habits {
  const [wait, isInFlight, hasFailed] = [allowance(40, 100), every(31), every(17)];
  return {
    thought: (body) => (body.reasoning?.effort ?? body.reasoning_effort) === "none" ? 0 : 700,
    rules: [
      () =>
        isInFlight() &&
        refusal(402, { metadata: { limit_source: "openrouter_in_flight_budget" } }, { "retry-after": "0" }),
      () => {
        const ms = wait();
        const headers = { "X-RateLimit-Remaining": "0", "X-RateLimit-Reset": `${Date.now() + ms}` };
        return ms && refusal(429, { code: 429, metadata: { headers } });
      },
    ],
    reply(completion) {
      if (hasFailed()) return { error: { code: 502, message: "Provider returned error" } };
      Object.assign(completion.usage, {
        cost: 0.00005,
        is_byok: true,
        cost_details: { upstream_inference_cost: 0.001 },
      });
    },
  };
}

/** vanna-ai/vanna-flask#11 for a request over the minute's tokens; agno-agi/agno#4090 for its calls. */
export function groq(): Habits {
  return {
    thought: () => 400,
    rules: [
      ({ body }) => body.logprobs && invalid("`logprobs` is not supported with this model", { param: "logprobs" }),
      ({ body }) => {
        const name = unknownIn(body, "chat_template_kwargs", "thinking");
        return name && invalid(`property '${name}' is unsupported`);
      },
      ({ body }) =>
        ["none", "minimal"].includes(body.reasoning_effort) &&
        invalid("`reasoning_effort` must be one of `low`, `medium`, or `high`"),
      ({ input, limit }) =>
        input + limit > 3000 && refusal(413, {
          code: "rate_limit_exceeded",
          message: `Request too large for model on tokens per minute (TPM): Limit 3000, Requested ${input + limit}`,
        }),
    ],
  };
}

/** api-docs.deepseek.com: thinking mode and the finish reasons; qwersyk/Newelle#404. */
export function deepSeek(): Habits {
  const isShort = every(13);
  const thought = (body: any) => body.thinking?.type === "disabled" ? 0 : 5000;
  return {
    thought,
    rules: [
      ({ limit }) => limit > 8192 && invalid("Invalid max_tokens value, the valid range of max_tokens is [1, 8192]"),
      ({ body }) => body.response_format?.json_schema && invalid("This response_format type is unavailable now"),
      ({ body }) =>
        thought(body) && body.messages.some((turn: any) => turn.tool_calls && !turn.reasoning_content) &&
        invalid("The `reasoning_content` in the thinking mode must be passed back to the API."),
    ],
    reply({ choices }) {
      if (isShort()) choices[0] = { finish_reason: "insufficient_system_resource", message: { content: "gr" } };
    },
  };
}

/** mistralai/mistral-common's validator for ids; nearai/ironclaw#1241. Its errors have no envelope. */
export function mistral(): Habits {
  const error = (status: number, message: unknown) => Response.json({ object: "error", message }, { status });
  return {
    rules: [
      ({ body }) => {
        const field = unknownIn(body, "logprobs", "chat_template_kwargs", "thinking", "max_completion_tokens");
        return field && error(422, { detail: [{ loc: ["body", field], msg: "Extra inputs are not permitted" }] });
      },
      ({ body, calls }) => {
        const ids = [...calls.map(({ id }) => id), ...body.messages.flatMap((turn: any) => turn.tool_call_id ?? [])];
        const id = ids.find((id) => !/^[a-zA-Z0-9]{9}$/.test(id));
        if (id) return error(400, `Tool call id was ${id} but must be a-z, A-Z, 0-9, with a length of 9.`);
        return new Set(ids).size !== calls.length && error(400, "Unexpected tool call id in tool results");
      },
    ],
  };
}

/** Its error codes, as reported: a full context is a 403 with no figures, or a 400 with them. */
export function together(): Habits {
  const isBare = every(2);
  return {
    rules: [({ input, limit }) =>
      input + limit > 2048 &&
      (isBare()
        ? refusal(403, { message: "Input token count + max_tokens must be less than the context length" })
        : invalid(`\`inputs\` tokens + \`max_new_tokens\` must be <= 2048. Given: ${input} \`inputs\` tokens`))],
  };
}

/** vllm-project/vllm, renderers/params.py, on a context of 4,096. It stops counting at one token too many. */
export function vLLM(): Habits {
  return {
    thought: (body) => body.chat_template_kwargs?.enable_thinking === false ? 0 : 800,
    rules: [({ input, limit }) =>
      input + limit > 4096 && refusal(400, {
        type: "BadRequestError",
        message: `This model's maximum context length is 4096 tokens. However, you requested ${limit} output tokens ` +
          `and your prompt contains at least ${4097 - limit} input tokens`,
      })],
  };
}

export const HOSTED = { openAI, azure, anthropic, gemini, openRouter, groq, deepSeek, mistral, together, vLLM };
