import type * as LlamaCpp from "node-llama-cpp";
import { seeded } from "../../statistics/random.ts";
import { labelChances, LIKELIEST, type TokenChoice } from "../chances.ts";
import {
  type ChatRequest,
  DEFAULT_MAX_TOKENS,
  ModelError,
  type Reply,
  type ToolCall,
  weighedLabels,
} from "../model.ts";
import { withoutReasoning } from "../reasoning.ts";
import { foregone, grammarFor } from "./grammar.ts";
import { Prefixes } from "./prefixes.ts";
import { chatTokenizer, type EngineRequest } from "./template.ts";

/** A loaded model, which answers one request at a time. */
export interface Engine {
  tokenize(request: ChatRequest): number[];
  reply(request: EngineRequest, draw: string, signal?: AbortSignal): Promise<Reply>;
  close(): Promise<void>;
}

const BATCH = 64;

/** node-llama-cpp, an instance of its runtime, and how many threads suit this machine. */
export async function loadLlama(): Promise<{ library: typeof LlamaCpp; llama: LlamaCpp.Llama; cores: number }> {
  const specifier = "node-llama-cpp"; // Not a literal, so that Deno downloads this large package only when it is used.
  const library: typeof LlamaCpp = await import(specifier).catch((cause) => {
    throw new Error(`A model in this process needs the optional package ${specifier}: ${cause.message}`, { cause });
  });
  const { getLlama, LlamaLogLevel } = library;
  const llama = await getLlama({ build: "never", skipDownload: true, logLevel: LlamaLogLevel.error, maxThreads: 0 });
  return { library, llama, cores: Math.min(llama.cpuMathCores, navigator.hardwareConcurrency) };
}

/** Loads a GGUF file with node-llama-cpp. */
export async function loadEngine(file: string, options: { contextTokens: number; threads?: number }): Promise<Engine> {
  const { library: { LlamaGrammarEvaluationState }, llama, cores } = await loadLlama();
  const model = await llama.loadModel({ modelPath: file });
  const context = await model.createContext({
    contextSize: Math.min(options.contextTokens, model.trainContextSize),
    threads: options.threads ?? cores,
    flashAttention: true,
  });
  const sequence = context.getSequence();
  const prefixes = new Prefixes(sequence);
  const tokenize = chatTokenizer(model);

  /**
   * A token's state depends, in its last bits, on the batch that it was computed in. So a request is cut into batches
   * by its own content alone, and only whole batches are reused: then no reply depends on the requests before it.
   * These are the batches before the last message, and those from there on.
   */
  function batches(request: ChatRequest, tokens: LlamaCpp.Token[]): LlamaCpp.Token[][][] {
    const bare = tokenize({ ...request, messages: request.messages.with(-1, { role: "user", content: "" }) });
    const example = Math.max(0, tokens.findIndex((token, i) => token !== bare[i]));
    return [tokens.slice(0, example), tokens.slice(example)].map((part) =>
      Array.from({ length: Math.ceil(part.length / BATCH) }, (_, i) => part.slice(i * BATCH, (i + 1) * BATCH))
    );
  }

  /** The probabilities come with the likeliest first, and the grammar has already ruled out all but the labels. */
  function choiceOf(token: LlamaCpp.Token, probabilities: Map<LlamaCpp.Token, number>): TokenChoice {
    const textOf = (one: LlamaCpp.Token) => model.isEogToken(one) ? "" : model.detokenize([one]);
    const likeliest = probabilities.entries().take(LIKELIEST).map(([one, chance]) => [textOf(one), chance] as const);
    return { token: textOf(token), likeliest: [...likeliest] };
  }

  /** Lets the model write freely to the end of its thought. It gives that length, and what the answer is to follow. */
  async function think(last: LlamaCpp.Token[], sampling: object, most: number, signal?: AbortSignal) {
    const written: LlamaCpp.Token[] = [];
    for await (const token of sequence.evaluate(last, sampling)) {
      signal?.throwIfAborted();
      written.push(token);
      const isDone = model.detokenize(written.slice(-8), true).includes("</think>");
      if (isDone || written.length >= most) return closing(written.length, [token], "\n");
    }
    return closing(written.length, [], "\n</think>\n"); // It has ended its turn in mid-thought.
  }

  function closing(length: number, unread: LlamaCpp.Token[], text: string) {
    const added = model.tokenize(text, true);
    return { thought: length + added.length, unread: [...unread, ...added] };
  }

  async function reply(request: EngineRequest, draw: string, signal?: AbortSignal): Promise<Reply> {
    const { format, temperature = 0, maxTokens = DEFAULT_MAX_TOKENS } = request;
    const tokens = tokenize(request);
    const room = context.contextSize - 1 - tokens.length;
    if (room < 1) {
      const message = `The request has ${tokens.length} tokens, and the context holds ${context.contextSize}`;
      throw new ModelError("overflow", message);
    }
    const [stem, rest] = batches(request, tokens);
    const cached = await prefixes.read([...stem, ...rest.slice(0, -1)], stem.length, signal);
    const labels = weighedLabels(request);
    const metadata = (labels ? { probabilities: true } : {}) as { probabilities: true };
    const sampling = { temperature, seed: Math.floor(seeded(draw, tokens.join())() * 2 ** 31) };
    const most = Math.min(maxTokens, room);
    const { thought, unread } = request.thinking
      ? await think(rest.at(-1)!, sampling, most, signal)
      : { thought: 0, unread: rest.at(-1)! };
    if (thought >= most) return { text: "", finish: "length", usage: { input: tokens.length, output: most, cached } };
    const generation = sequence.evaluateWithMetadata(unread, metadata, {
      ...sampling,
      grammarEvaluationState: format &&
        new LlamaGrammarEvaluationState({ model, grammar: await grammarFor(llama, format) }),
    });
    const output: LlamaCpp.Token[] = [];
    let finish: Reply["finish"] = "stop";
    let whole: string | undefined;
    const choices: TokenChoice[] = [];
    for await (const { token, probabilities } of generation) {
      signal?.throwIfAborted();
      if (labels) choices.push(choiceOf(token, probabilities));
      output.push(token);
      if ((whole = format && foregone(model.detokenize(output), format))) break;
      if (thought + output.length >= most) {
        finish = "length";
        break;
      }
    }
    const text = whole ?? withoutReasoning(model.detokenize(output, true));
    const usage = { input: tokens.length, output: thought + output.length, cached };
    return {
      ...(request.tools ? withToolCalls(text) : { text }),
      finish,
      usage,
      ...labels && { chances: labelChances(labels, choices) },
    };
  }

  return { tokenize, reply, close: () => llama.dispose() };
}

/** Takes out the calls that a model wrote as `<tool_call>{"name": …, "arguments": …}</tool_call>`. */
export function withToolCalls(reply: string): Pick<Reply, "text" | "toolCalls"> {
  const toolCalls: ToolCall[] = [];
  const pattern = /<tool_call>\s*\{\s*"name":\s*"([^"]*)",\s*"arguments":(.*?)\}\s*<\/tool_call>/gs;
  const text = reply.replace(pattern, (_, name: string, args: string) => {
    toolCalls.push({ id: `call_${toolCalls.length}`, type: "function", function: { name, arguments: args.trim() } });
    return "";
  }).trim();
  return toolCalls.length > 0 ? { text, toolCalls } : { text };
}
