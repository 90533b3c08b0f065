import { z } from "zod";
import type { ReplyCache } from "./cache.ts";
import type { Meter } from "./meter.ts";
import { mostInput, type Price, type Tokens, type Usage } from "./usage.ts";

/** A tool call, as the chat API writes it. `arguments` is the model's text, and may not be valid JSON. */
export interface ToolCall {
  id: string;
  type: "function";
  function: { name: string; arguments: string };
}

/** Checks a tool call. */
export const toolCallSchema: z.ZodType<ToolCall> = z.looseObject({
  id: z.string(),
  type: z.literal("function"),
  function: z.object({ name: z.string(), arguments: z.string() }),
});

/** A call that the server could not read, and so gave no name. It matches no tool. */
export function malformedCall(written: string): ToolCall {
  return { id: "malformed", type: "function", function: { name: "(malformed call)", arguments: written } };
}

/** A message, as the chat API takes it. */
export interface Message {
  role: "system" | "user" | "assistant" | "tool";
  content: string | null;
  tool_calls?: ToolCall[];
  tool_call_id?: string;
}

/** A tool that the model may call, as the chat API takes it. */
export interface Tool {
  type: "function";
  function: { name: string; description?: string; parameters?: Record<string, unknown> };
}

/**
 * The shape of a reply. The embedded model is held to any of them, an endpoint only to a schema. A `preface` opens one
 * line of text before the fence. `chances` asks for each label's probability, where the model can tell.
 */
export type ReplyFormat =
  | { labels: readonly string[]; several?: boolean; chances?: true }
  | { schema: Record<string, unknown> }
  | { fenced: true; preface?: string };

/** One chat request. */
export interface ChatRequest {
  messages: Message[];
  temperature?: number;
  maxTokens?: number;
  /**
   * Says that the user has set no limit on the reply, and gives one to try first. It is raised if the reply is cut off.
   * It has no effect beside a `maxTokens` that differs from it, and is no part of the cache's key.
   */
  firstLimit?: number;
  tools?: Tool[];
  format?: ReplyFormat;
}

/** A model's reply, without its reasoning. */
export interface Reply {
  text: string;
  toolCalls?: ToolCall[];
  finish: "stop" | "length" | "refusal";
  /** Each label's probability, if that was asked for. A label that is left out has next to none. */
  chances?: Readonly<Record<string, number>>;
  /** The model that the server says it came from. One name may stand for several models in time. */
  model?: string;
  usage: Usage;
}

/** The circumstances of one call. */
export interface CallOptions {
  /** Names the sample: the same request under the same draw is the same reply. */
  draw?: string;
  cache?: ReplyCache;
  meter?: Meter;
  /** Abandons the call, even in flight. */
  signal?: AbortSignal;
  /** Keeps the call from being sent, but lets one in flight finish, since it is paid for. */
  halt?: AbortSignal;
  /** Sends the call in the order that it was made. Otherwise it goes with any that share its prompt. */
  inOrder?: boolean;
  /** Hears of anything that the user should know. What is `passing`, such as a wait, has no bearing on the result. */
  notify?: (message: string, options?: { passing?: boolean }) => void;
  /** Hears that one of the library's models has taken the call over, with its cache and its meter. */
  onDispatch?: () => void;
}

/** A chat model. `defineModel()`, `endpoint()` and `embedded()` make them. */
export interface Model {
  readonly name: string;
  /** All that decides the replies besides the request. It keys the cache and is stored, so it should hold no secret. */
  readonly identity: Readonly<Record<string, unknown>>;
  readonly price?: Price;
  /** Room for a request and its reply, where known. */
  readonly contextTokens?: number;
  /** How many requests it takes at once. */
  readonly concurrency?: number;
  chat(request: ChatRequest, options?: CallOptions): Promise<Reply>;
}

/** A language model of the AI SDK, from its version 5 on. */
export interface SdkModel {
  readonly specificationVersion: string;
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** What may be given wherever a model is asked for. */
export type AnyModel = Model | SdkModel;

/** Whether a value is one of those. */
export function isModel(value: unknown): value is AnyModel {
  return typeof Object(value).chat === "function" || typeof Object(value).doGenerate === "function";
}

/** Checks a model. */
export const modelSchema: z.ZodType<AnyModel> = z.custom<AnyModel>(isModel, "must be a model");

/** What is stored of a model. */
export type ModelRecord = Pick<Model, "name" | "identity">;

/** Checks that record. */
export const modelRecordSchema: z.ZodType<ModelRecord> = z.object({
  name: z.string(),
  identity: z.record(z.string(), z.unknown()),
});

/** A model that turns texts into vectors. `endpoint()` and `embedder()` make them. */
export interface Embedder extends Pick<Model, "name" | "identity"> {
  /** One vector for each text, in order. */
  embed(texts: readonly string[], options?: CallOptions): Promise<number[][]>;
}

/**
 * A call that gave no reply. An `outage` may pass, and is retried. A `rejected` request, or an `overflow` of
 * the context, would fail again while others succeed. After a `fatal` one, such as a bad key, no request can succeed.
 */
export class ModelError extends Error {
  override name = "ModelError";
  constructor(readonly kind: "outage" | "rejected" | "overflow" | "fatal", message: string, options?: ErrorOptions) {
    super(message, options);
  }
}

/** Whether an error costs only the one call, so that the work can go on without it. */
export function isLostCall(error: unknown): error is ModelError {
  return error instanceof ModelError && error.kind !== "fatal";
}

/** The labels whose chances a request asks for, if any. */
export function weighedLabels({ format }: ChatRequest): readonly string[] | undefined {
  return format && "labels" in format && format.chances ? format.labels : undefined;
}

/** The limit for a reply of which nothing is known. */
export const DEFAULT_MAX_TOKENS = 4096;

/** The same request, with its limit marked as the library's own choice. */
export function withOwnLimit(request: ChatRequest): ChatRequest {
  return { ...request, firstLimit: request.maxTokens };
}

/** The most that a request can use, if it is sent as it is. */
export function plainBound(request: ChatRequest): Tokens {
  return { input: mostInput(request), output: request.maxTokens ?? DEFAULT_MAX_TOKENS };
}

/** A cautious guess at the tokens in a text: English runs at about four bytes a token. */
export function roughTokens(text: string): number {
  return Math.ceil(new TextEncoder().encode(text).length / 3.5);
}
