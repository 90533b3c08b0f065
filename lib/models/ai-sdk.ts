import { z } from "zod";
import { digest } from "../text/digest.ts";
import { NEAREST } from "../text/options.ts";
import { callOf } from "./ai-sdk/call.ts";
import { sdkFailure } from "./ai-sdk/failure.ts";
import { readResult } from "./ai-sdk/result.ts";
import { refusalIn } from "./attempt.ts";
import { modelOf, type ModelSettings, type SendOptions, settingsShape } from "./define.ts";
import { Adapter } from "./endpoint/adapter.ts";
import { budgetIn } from "./endpoint/bound.ts";
import { chatBody } from "./endpoint/wire.ts";
import { type ChatRequest, DEFAULT_MAX_TOKENS, type Model, ModelError, plainBound, type SdkModel } from "./model.ts";
import { effortOf, type Thinking } from "./providers.ts";
import { Retry } from "./retry.ts";
import { checkThought, thinkingSchema } from "./thinking.ts";

/** Settings of `aiSdk()`. */
export interface AiSdkOptions extends ModelSettings {
  /** By default, the model's id. Give one to tell apart two servers that have the same provider and id. */
  name?: string;
  /** Switches the model's thinking off or on, or sets its effort. It needs a provider of the SDK's version 7. */
  thinking?: Thinking;
  /** As the SDK's `generateText()` takes them. */
  providerOptions?: Record<string, Record<string, unknown>>;
  /** How long one attempt may take: ten minutes by default. */
  timeoutMs?: number;
}

const optionsSchema = z.strictObject({
  name: z.string().min(1).optional(),
  thinking: thinkingSchema,
  providerOptions: z.record(z.string(), z.record(z.string(), z.unknown())).optional(),
  timeoutMs: z.int().positive().default(600_000),
  ...settingsShape,
});

/**
 * A language model of the AI SDK, with a price or other settings. With none, it can be given as it is.
 *
 * ```ts
 * import { aiSdk, type SdkModel } from "reflectory";
 *
 * const priced = (model: SdkModel) => aiSdk(model, { price: { input: 1, output: 5 }, thinking: false });
 * ```
 */
export function aiSdk(model: SdkModel, options: AiSdkOptions = {}): Model {
  const { data, error } = optionsSchema.safeParse(options, NEAREST);
  if (error) throw new RangeError(`Cannot set up the AI SDK's model:\n${z.prettifyError(error)}`);
  const { name: own, thinking, providerOptions, timeoutMs, ...settings } = data;
  checkVersion(model, thinking);
  const { provider, modelId } = model;
  const name = own ?? modelId;
  const identity = { provider, modelId, name: own, thinking, options: providerOptions && digest(providerOptions) };
  const adapter = new Adapter();
  const effort = thinking === undefined ? undefined : effortOf(thinking);

  async function send(request: ChatRequest, call: SendOptions) {
    const body = { ...chatBody(request, "max_tokens"), reasoning_effort: effort };
    const sent = adapter.adapted(body);
    const timeout = AbortSignal.timeout(timeoutMs);
    const abortSignal = AbortSignal.any([timeout, call.signal ?? []].flat());
    let result: unknown;
    try {
      result = await model.doGenerate({ ...callOf(sent, providerOptions), abortSignal } as never);
    } catch (error) {
      const refusal = refusalIn(error);
      if (refusal && adapter.learn(refusal, body, sent, (notice) => call.notify?.(`${name} ${notice}.`))) {
        throw new Retry(new ModelError("rejected", refusal.message), { mended: true });
      }
      throw refusal ? error : sdkFailure(name, error, timeout.aborted ? timeoutMs : undefined);
    }
    const { reply, hasThought, ignored } = readResult(name, result);
    for (const setting of ignored) call.notify?.(`${name} ignores the setting ${setting}.`);
    checkThought(name, thinking, hasThought, call);
    return reply;
  }

  // Some providers add their budget for thinking to the limit.
  const bound = (request: ChatRequest) => {
    const { input, output } = plainBound(request);
    return { input, output: (thinking ? 2 * output + 1024 : output) + budgetIn(providerOptions) };
  };
  const firstLimit = ({ firstLimit = DEFAULT_MAX_TOKENS }: ChatRequest) => firstLimit;
  return modelOf({ ...settings, name, identity, bound, send }, firstLimit);
}

function checkVersion(model: SdkModel, thinking?: Thinking): void {
  if (typeof model?.doGenerate !== "function") {
    throw new TypeError(
      'aiSdk() needs a language model of the AI SDK. For an id such as "openai/gpt-5", use gateway(id).',
    );
  }
  const version = Number(model.specificationVersion.slice(1));
  if (!(version >= 2)) throw new TypeError(`${model.modelId} is from version 4 of the AI SDK: use 5 or later`);
  if (thinking !== undefined && version < 4) {
    throw new TypeError(
      `'thinking' needs a provider of the AI SDK's version 7: give ${model.modelId} 'providerOptions'`,
    );
  }
}
